"""What a person is shown to judge a word pair by."""

from typing import Any

from curation.models import Item
from lexicon.data.builds import open_build
from lexicon.data.concordances import lines_for
from lexicon.models import LanguagePair
from mlcore.languages import Language
from mlcore.phrases.graph import TermPair

COMPLETIONS_OFFERED = 6
TRANSLATIONS_SEARCHED = 30


def _extends(language: Language, longer: str, word: str) -> bool:
    key = language.key(longer)
    return key != word and word in (language.words(key) if language.spaced else key)


def completions(pair: LanguagePair, item: Item) -> list[TermPair]:
    """The corpus's most frequent term pairs that hold both words and are longer on one side or on both."""
    build = open_build(pair)
    if not build:
        return []
    graph, (source, target) = build.graph, item.pair_key
    found = graph.longer_pairs(source, target, COMPLETIONS_OFFERED)
    for each in graph.translations(source, "source", TRANSLATIONS_SEARCHED):
        found += [each] if _extends(build.target, each.target, target) else []
    for each in graph.translations(target, "target", TRANSLATIONS_SEARCHED):
        found += [each] if _extends(build.source, each.source, source) else []
    return sorted((each for each in found if each.frequency), key=lambda each: -each.frequency)[:COMPLETIONS_OFFERED]


def evidence_for(pair: LanguagePair, item: Item) -> dict[str, Any]:
    """The context of word_pairs/asked.html, word_pairs/answer_fields.html and parts/concordance.html."""
    source, target = item.source.text, item.target.text
    return {
        "item": item,
        "source_hint": pair.language("source").sure_part_of_speech(source),
        "target_hint": pair.language("target").sure_part_of_speech(target),
        "completions": completions(pair, item),
        "lines": lines_for(pair, source, target),
    }
