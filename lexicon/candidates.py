"""The term candidates of a project's current build."""

from lexicon.builds import open_build, require_build
from lexicon.candidate_making import make_candidates
from lexicon.models import Project
from mlcore.terms import TermCandidates

_opened: dict[int, TermCandidates] = {}


def require_candidates(project: Project) -> TermCandidates:
    build, opened = require_build(project), _opened.get(project.pk)
    if opened is None or opened.build is not build:
        opened = _opened[project.pk] = make_candidates(project, build)
    return opened


def open_candidates(project: Project) -> TermCandidates | None:
    """None before the first build."""
    return require_candidates(project) if open_build(project) else None
