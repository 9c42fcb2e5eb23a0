"""The term candidates of a project's current build."""

from lexicon.data.builds import make_candidates, open_build, opened_candidates, require_build
from lexicon.models import Project
from mlcore.terms import TermCandidates


def require_candidates(project: Project) -> TermCandidates:
    build, opened = require_build(project), opened_candidates.get(project.pk)
    if opened is None or opened.build is not build:
        opened = opened_candidates[project.pk] = make_candidates(project, build)
    return opened


def open_candidates(project: Project) -> TermCandidates | None:
    """None before the first build."""
    return require_candidates(project) if open_build(project) else None
