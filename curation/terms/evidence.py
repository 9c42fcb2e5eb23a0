"""What one language's memory shows of a source term: its translations, their dictionary forms, and sentences."""

from lexicon.data.candidates import open_candidates
from lexicon.data.concordances import LINES_SHOWN, lines_for
from lexicon.models import LanguagePair
from lexicon.termbase.spellings import checked_term
from mlcore.corpus.concordance import Line
from mlcore.languages.forms import dictionary_form
from mlcore.phrases.graph import SIDES
from mlcore.records import Side
from mlcore.terms import Suggestion, suggest, suggestion_lines

NOTHING = Suggestion(0, [], False)
LINES_SEARCHED = 30
LINES_BEFORE_OTHER_TRANSLATIONS = 4
LONGEST_EXAMPLE = 2000


def suggestion_for(pair: LanguagePair, term: str) -> Suggestion:
    candidates = open_candidates(pair)
    return NOTHING if candidates is None else suggest(candidates, [term])[0]


def place_of(pair: LanguagePair, suggestion: Suggestion, target: str) -> int | None:
    """Which of the suggested translations this is, in whatever inflection."""
    texts = [each.text for each in suggestion.translations]
    if target in texts:
        return texts.index(target)
    key = pair.language("target").entry_key
    for place, translation in enumerate(suggestion.translations):
        if key(target) in map(key, (translation.text, *(form.text for form in translation.forms))):
            return place
    return None


def in_dictionary_form(pair: LanguagePair, term: str, side: Side, words: str) -> str:
    """Words selected in one of a term's sentences, as a glossary would list them."""
    candidates, words = open_candidates(pair), checked_term(words)
    if candidates is None:
        return dictionary_form(pair.language(side), {words: 1})
    if side == "source" and (number := candidates.find(words)) is not None:
        return candidates.entry(number).source
    if side == "target" and (place := place_of(pair, suggestion := suggestion_for(pair, term), words)) is not None:
        return suggestion.translations[place].text
    return dictionary_form(pair.language(side), {words: 1}, candidates.usage[SIDES.index(side)])


def lines_of(pair: LanguagePair, term: str, target: str) -> list[Line]:
    """Sentences with this translation, then with each of the others: a wrong one is mended from those."""
    if (candidates := open_candidates(pair)) is None:
        return []
    suggestion, found = suggestion_for(pair, term), dict[int, Line]()
    if (place := place_of(pair, suggestion, target)) is not None:
        lines = suggestion_lines(candidates, term, place, LINES_BEFORE_OTHER_TRANSLATIONS)
    else:
        lines = lines_for(pair, term, target, LINES_BEFORE_OTHER_TRANSLATIONS) if target else []
    for other in range(min(len(suggestion.translations), LINES_SHOWN)):
        lines += suggestion_lines(candidates, term, other, 1)
    for line in (*lines, *suggestion_lines(candidates, term, limit=LINES_SHOWN)):
        found.setdefault(line.index, line)
    return list(found.values())[:LINES_SHOWN]


def example_for(pair: LanguagePair, term: str, target: str) -> tuple[str, str]:
    """The best sentence with the term, and its translation if that holds `target`. Either may be empty."""
    if (candidates := open_candidates(pair)) is None:
        return "", ""
    if target and (place := place_of(pair, suggestion_for(pair, term), target)) is not None:
        lines = suggestion_lines(candidates, term, place, 1)
    elif not target:
        lines = [line._replace(target="") for line in suggestion_lines(candidates, term, limit=1)]
    elif not (lines := lines_for(pair, term, target, 1)):
        key, uses = pair.language("target").entry_key, suggestion_lines(candidates, term, limit=LINES_SEARCHED)
        lines = [line for line in uses if key(target) in key(line.target)] or [u._replace(target="") for u in uses]
    if not lines or max(len(lines[0].source), len(lines[0].target)) > LONGEST_EXAMPLE:
        return "", ""
    return lines[0].source.replace("\0", ""), lines[0].target.replace("\0", "")


def uses_of(pair: LanguagePair, term: str, target: str) -> int | None:
    """How often the memory translates the term so."""
    place = place_of(pair, suggestion := suggestion_for(pair, term), target)
    return None if place is None else suggestion.translations[place].count
