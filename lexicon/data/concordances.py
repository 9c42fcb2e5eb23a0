from lexicon.data.builds import open_build
from lexicon.data.candidates import require_candidates
from lexicon.models import LanguagePair
from mlcore.corpus.concordance import Line

LINES_SHOWN = 10


def lines_for(pair: LanguagePair, source: str, target: str, limit: int = LINES_SHOWN) -> list[Line]:
    """The best segments that hold both terms; none where the project has no corpus."""
    build = open_build(pair)
    if not build or not build.concordance:
        return []
    # A dictionary form may stand in no sentence.
    return build.concordance.lines(source, target, limit) or require_candidates(pair).lines_of(source, target, limit)
