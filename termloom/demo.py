"""Sample projects, made from the translation catalogues that Termloom's own dependencies ship."""

import tempfile
import zipfile
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

from curation.judgments.term_decisions import decide_terms, decisions
from curation.terms.choices import Choice, completed
from curation.terms.seeding import JOB_KIND
from curation.word_pairs.ranked import open_selection
from lexicon.data.builds import build_is_due, require_build
from lexicon.data.resources import create_import, stage_resource
from lexicon.jobs.queue import create_job
from lexicon.jobs.running import follow_job
from lexicon.models import Membership, Project, Resource, Role, User
from lexicon.projects.configuration import create_project
from mlcore.progress import Progress

SYNONYM_PROJECT = "demo-ja-en"
WORD_PAIR_PROJECT = "demo-fr-en"
VISITOR = "demo"
PROPOSALS = 100
"""Enough to try the Seeds screen on; ranking more would only slow the first start."""
# Kept from the start, so that every step has something to show: the translators named each in several ways.
SEEDS = [
    ("操作", "action"), ("検索", "search"), ("フォントサイズ", "font size"), ("ユーザー設定", "User Preferences"),
    ("設定", "settings"), ("コンテンツ", "content"), ("フィルター", "filter"), ("ツールバーアイテム", "toolbar items"),
    ("拡張機能マネージャ", "Extension Manager"), ("デフォルト", "default"), ("パーミッション", "permission"),
    ("ビューア", "viewer"),
]  # fmt: skip


def catalogues(language: str, region: str) -> Iterator[tuple[str, Path]]:
    """Each gettext catalogue for the language, with a name that says where it is from."""
    for package in ("django", "rest_framework", f"jupyterlab_language_pack_{language}_{region}"):
        spec = find_spec(package)
        root = Path(spec.origin).parent if spec and spec.origin else None
        for path in sorted(root.rglob("LC_MESSAGES/*.mo")) if root else ():
            if root and path.parents[1].name in (language, f"{language}_{region}"):
                yield "-".join([package.split("_")[0], *path.relative_to(root).parts[:-4], path.name]), path


def _project(slug: str, name: str, language: str, region: str, visitor: User, progress: Progress) -> Project:
    project = Project.objects.filter(slug=slug).first() or create_project(
        slug, language, "en", name=name, build_settings={"max_proposals": PROPOSALS}
    )
    Membership.objects.get_or_create(project=project, user=visitor, defaults={"role": Role.ADMIN})
    if not project.current_build and not project.resources.ready().exists():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / f"django-and-jupyterlab-{language}.zip"
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for member, catalogue in catalogues(language, region):
                    archive.write(catalogue, member)
            follow_job(create_import(stage_resource(project, Resource.Kind.CORPUS, {"main": path})), progress)
    if build_is_due(project.pair()) or not project.sets.exists():
        follow_job(create_job(project.pair(), "build"), progress)
        project.refresh_from_db()
    return project


def _visitor() -> User:
    """An account with no password, so only the printed link leads in."""
    visitor = User.objects.filter(username=VISITOR).first()
    # It may create projects only while the data folder is nobody else's.
    return visitor or User.objects.create_user(VISITOR, is_superuser=not User.objects.filter(is_active=True).exists())


def _keep_terms(project: Project, visitor: User, progress: Progress) -> None:
    graph = require_build(project.pair()).graph
    # Another release of the catalogues may lack some of them.
    for source, target in (seed for seed in SEEDS if graph.pair(*seed)):
        decide_terms(project, visitor, completed(project, ["en"], [Choice(source, "keep", source, {"en": target})]))
    follow_job(create_job(project, JOB_KIND), progress)


def prepare(progress: Progress, say: Callable[[str], None]) -> User:
    """Make whatever is missing of the sample projects, and return the account that owns them."""
    visitor = _visitor()
    if not Project.objects.filter(slug=WORD_PAIR_PROJECT, pairs__word_pair_list__isnull=False).exists():
        say("Building the sample projects. This happens once.")
    project = _project(SYNONYM_PROJECT, "Japanese demo", "ja", "JP", visitor, progress)
    if not (decisions(project).exists() or project.sets.filter(decisions__isnull=False).exists()):
        _keep_terms(project, visitor, progress)
    project = _project(WORD_PAIR_PROJECT, "French demo", "fr", "FR", visitor, progress)
    if open_selection(project.pair()) is None:
        follow_job(create_job(project.pair(), "induce"), progress)
    return visitor
