from lexicon.data.builds import open_build
from lexicon.data.candidates import require_candidates
from lexicon.models import LanguagePair
from mlcore.corpus.concordance import Line
from mlcore.terms import suggest, suggestion_lines

LINES_SHOWN = 10


def lines_for(pair: LanguagePair, source: str, target: str, limit: int = LINES_SHOWN) -> list[Line]:
    """The best segments that hold both terms; none where the project has no corpus."""
    build = open_build(pair)
    if not build or not build.concordance:
        return []
    if found := build.concordance.lines(source, target, limit):
        return found
    # A dictionary form may stand in no sentence.
    candidates, key = require_candidates(pair), pair.language("target").entry_key
    keys = [key(translation.text) for translation in suggest(candidates, [source])[0].translations]
    return suggestion_lines(candidates, source, keys.index(key(target)), limit) if key(target) in keys else []
