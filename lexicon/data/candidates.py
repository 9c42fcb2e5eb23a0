"""The term candidates of a language pair's current build."""

from lexicon.data.builds import make_candidates, open_build, opened_candidates, require_build
from lexicon.models import LanguagePair
from mlcore.terms import TermCandidates


def require_candidates(pair: LanguagePair) -> TermCandidates:
    build, opened = require_build(pair), opened_candidates.get(pair.pk)
    if opened is None or opened.build is not build:
        opened = opened_candidates[pair.pk] = make_candidates(pair, build)
    return opened


def open_candidates(pair: LanguagePair) -> TermCandidates | None:
    """None before the first build."""
    return require_candidates(pair) if open_build(pair) else None
