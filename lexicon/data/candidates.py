"""The term candidates of a language pair's current build, and of all a project's together."""

from lexicon.data.builds import make_candidates, open_build, opened_candidates, opened_source_terms, require_build
from lexicon.models import LanguagePair, Project
from mlcore.terms import SourceTerms, TermCandidates, combine


def require_candidates(pair: LanguagePair) -> TermCandidates:
    build, opened = require_build(pair), opened_candidates.get(pair.pk)
    if opened is None or opened.build is not build:
        opened = opened_candidates[pair.pk] = make_candidates(pair, build)
    return opened


def open_candidates(pair: LanguagePair) -> TermCandidates | None:
    """None before the first build."""
    return require_candidates(pair) if open_build(pair) else None


def built_pairs(project: Project) -> list[LanguagePair]:
    return [pair for pair in project.active_pairs if pair.current_build_id]


def require_source_terms(project: Project) -> SourceTerms:
    """One ranking of the candidates of `built_pairs`, in whose order its builds are."""
    builds = [require_candidates(pair) for pair in built_pairs(project) or project.active_pairs[:1]]
    opened = opened_source_terms.get(project.pk)
    if opened is None or opened.builds != builds:
        opened = opened_source_terms[project.pk] = combine(builds)
    return opened


def open_source_terms(project: Project) -> SourceTerms | None:
    """None before the first build of any language."""
    return require_source_terms(project) if built_pairs(project) else None
