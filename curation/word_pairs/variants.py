"""From entries of the induced lexicon to the items that people judge."""

from collections import Counter
from collections.abc import Collection, Sequence

from curation.models import Item
from curation.models.sets import ItemQuerySet
from curation.word_pairs.ranked import open_selection, require_selection
from lexicon.data.builds import open_build
from lexicon.models import LanguagePair
from lexicon.termbase.spellings import checked_term, term_ids
from mlcore.bitext import WordPair
from mlcore.records import Side

SPELLINGS_SAMPLED = 20


def lexicon_variant(pair: LanguagePair, plateau: int, filters: Collection[str] = ()) -> list[WordPair]:
    """The pairs on or above a plateau that pass the filters, named as in `ranked.FILTERS`; most specific first.

    Raises InputError if nothing has been induced, or if a filter lacks its dictionary or general corpus.
    """
    ranked = require_selection(pair).ranked
    return [ranked.lexicon.entries[number] for number in ranked.select(ranked.cut_off(plateau), filters).tolist()]


def spelling(pair: LanguagePair, side: Side, word: str) -> str:
    """How the corpus writes a word. A capital is kept only if it is never left off, since titles add their own."""
    build = open_build(pair)
    if not build or not build.concordance:
        return word
    text, seen = build.concordance.text(side), Counter[str]()
    begins, ends = text.occurrences(word, SPELLINGS_SAMPLED)
    for begin, end, segment in zip(begins.tolist(), ends.tolist(), text.segments_at(begins).tolist(), strict=True):
        seen[text.texts[segment][text.spans.item(begin, 0) : text.spans.item(end - 1, 1)]] += 1
    usual = [written for written, _ in seen.most_common() if text.language.key(written) == text.language.key(word)]
    return next((written for written in usual if written.islower()), usual[0] if usual else word)


def items_among(pair: LanguagePair, entries: Sequence[WordPair]) -> ItemQuerySet:
    """The rows that exist for a page of entries, and perhaps some that pair the same words otherwise."""
    sources = pair.project.terms.filter(language=pair.source, key__in={entry.source for entry in entries})
    return pair.items.filter(candidate_set=None, source__in=sources, target__key__in={e.target for e in entries})


def item_for(pair: LanguagePair, source: str, target: str) -> Item:
    """The row that judgments on this word pair hang on, made when it is first needed. It is matched by key."""
    source, target = checked_term(source), checked_term(target)
    if item := Item.objects.filter(candidate_set=None).matching(pair, source, target).with_terms().first():
        return item
    selection, links = open_selection(pair), None
    if selection is not None and (number := selection.ranked.numbers.get(pair.pair_key(source, target))) is not None:
        links = selection.ranked.lexicon.entries[number].links
    source, target = spelling(pair, "source", source), spelling(pair, "target", target)
    return Item.objects.get_or_create(
        project=pair.project,
        pair=pair,
        candidate_set=None,
        source_id=term_ids(pair.project, pair.source, [source])[source],
        target_id=term_ids(pair.project, pair.target, [target])[target],
        defaults={"frequency": links},
    )[0]
