"""A sample project, made from the translation catalogues that Termloom's own dependencies ship."""

import tempfile
import zipfile
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

from curation.judgments.term_decisions import decide_terms, decisions
from curation.terms.choices import Choice, completed
from curation.terms.seeding import seed_when_due
from lexicon.data.builds import build_is_due, require_build
from lexicon.data.resources import create_import, stage_resource
from lexicon.jobs.queue import create_job
from lexicon.jobs.running import follow_job
from lexicon.models import Membership, Project, Resource, Role, User
from lexicon.projects.configuration import create_project
from mlcore.progress import Progress

SLUG = "demo-software"
VISITOR = "demo"
REGIONS = {"ja": "JP", "fr": "FR"}
PROPOSALS = 100
"""Enough to try the Seeds screen on; ranking more would only slow the first start."""
# Kept from the start, so that every step has something to show: the translators named each in several ways.
KEPT = {
    "action": "操作", "search": "検索", "font size": "フォントサイズ", "user preferences": "ユーザー設定",
    "settings": "設定", "content": "コンテンツ", "filter": "フィルター", "toolbar items": "ツールバーアイテム",
    "Extension Manager": "拡張機能マネージャ", "default": "デフォルト", "permission": "パーミッション",
    "viewer": "ビューア",
}  # fmt: skip


def catalogues(language: str, region: str) -> Iterator[tuple[str, Path]]:
    """Each gettext catalogue for the language, with a name that says where it is from."""
    for package in ("django", "rest_framework", f"jupyterlab_language_pack_{language}_{region}"):
        spec = find_spec(package)
        root = Path(spec.origin).parent if spec and spec.origin else None
        for path in sorted(root.rglob("LC_MESSAGES/*.mo")) if root else ():
            if root and path.parents[1].name in (language, f"{language}_{region}"):
                yield "-".join([package.split("_")[0], *path.relative_to(root).parts[:-4], path.name]), path


def _import_catalogues(project: Project, progress: Progress) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "django-and-jupyterlab.zip"
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for language, region in REGIONS.items():
                for member, catalogue in catalogues(language, region):
                    archive.write(catalogue, f"{language}/{member}")
        follow_job(create_import(stage_resource(project, Resource.Kind.CORPUS, {"main": path})), progress)


def _visitor() -> User:
    """An account with no password, so only the printed link leads in."""
    visitor = User.objects.filter(username=VISITOR).first()
    # It may create projects only while the data folder is nobody else's.
    return visitor or User.objects.create_user(VISITOR, is_superuser=not User.objects.filter(is_active=True).exists())


def _keep_terms(project: Project, visitor: User) -> None:
    graph = require_build(project.pair("ja")).graph
    # Another release of the catalogues may lack some of them.
    choices = [Choice(term, "keep", translations={"ja": text}) for term, text in KEPT.items() if graph.pair(term, text)]
    decide_terms(project, visitor, completed(project, ["ja"], choices))


def prepare(progress: Progress, say: Callable[[str], None]) -> User:
    """Make the sample project as far as its first terms, and return the account that owns it.

    The rest is left to the worker. Once someone has worked in the project, it stays as they left it.
    """
    visitor = _visitor()
    project = Project.objects.filter(slug=SLUG).first() or create_project(
        SLUG, "en", *REGIONS, name="Demo", build_settings={"max_proposals": PROPOSALS}
    )
    Membership.objects.get_or_create(project=project, user=visitor, defaults={"role": Role.ADMIN})
    if (
        decisions(project).exists()
        or project.concepts.exists()
        or (project.source, *project.targets) != ("en", *REGIONS)
    ):
        return visitor
    say("Building the sample project. This happens once.")
    if not project.resources.ready().exists():
        _import_catalogues(project, progress)
    if build_is_due(project.pair("ja")) or not project.sets.exists():
        follow_job(create_job(project.pair("ja"), "build"), progress)
        project.refresh_from_db()
    for kind in ("build", "induce"):
        create_job(project.pair("fr"), kind)
    _keep_terms(project, visitor)
    seed_when_due(project)
    return visitor
