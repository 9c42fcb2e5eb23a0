"""A text's terms together with the term base's terms that stand in it, which the check's matcher finds."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from curation.texts.text import Text
from lexicon.check.project_terms import Occurrence, find_terms
from lexicon.formats.messages import Passage
from lexicon.models import Project
from mlcore.corpus.sentences import sentence_spans
from mlcore.languages import get_language
from mlcore.languages.keys import compact_key, unaccented
from mlcore.terms import Entry, Form, Mark
from mlcore.terms.texts import Place, TextTerm

BETWEEN_PASSAGES = " .\n"
CHARACTERS_AT_ONCE = 50_000
NO_MARKS = Mark(0)


def occurrences(project: Project, passages: Sequence[Passage]) -> Iterator[tuple[Place, Occurrence]]:
    starts = [0, *accumulate(len(each.text) + len(BETWEEN_PASSAGES) for each in passages)]
    first = 0
    while first < len(passages):
        last = min(len(passages), bisect_right(starts, starts[first] + CHARACTERS_AT_ONCE))
        joined = BETWEEN_PASSAGES.join(each.text for each in passages[first:last])
        for found in find_terms(project, joined, proposed=True):
            number = bisect_right(starts, starts[first] + found.start) - 1
            shift = starts[number] - starts[first]
            if found.end - shift <= len(passages[number].text):
                yield Place(number, found.start - shift, found.end - shift), found
        first = last


def sentence_around(passages: Sequence[Passage], use: Place) -> Place:
    spans = [
        (start, end) for start, end in sentence_spans(passages[use.passage].text) if start < use.end and use.start < end
    ]
    return Place(use.passage, spans[0][0], spans[-1][1]) if spans else use


class TextTerms:
    """It answers as `SourceTerms` does, so that one listing serves both. Terms are numbered from 0, best first."""

    def __init__(self, project: Project, text: Text, listed: Collection[str], decided: Collection[str]) -> None:
        """`listed` are the term base's source terms, and `decided` those on which someone has decided."""
        self._passages, self._language = text.passages, get_language(project.source)
        self._searched = set(listed)
        hits: dict[str, dict[Place, bool]] = defaultdict(dict)
        for place, found in occurrences(project, text.passages) if listed else ():
            hits[found.term][place] = found.nested
        owners = {use: term for term in text.terms for use in term.uses} if hits else {}
        same, self._added = {}, set[str]()
        for name, places in hits.items():
            shared = Counter(owners[place].term for place in places if place in owners)
            if shared:
                same[name] = [spelling for spelling, _ in shared.most_common()]
            elif name in self._searched and not all(places.values()):
                self._added.add(name)
        added = [self._term(name, list(hits[name])) for name in sorted(self._added)]
        self.terms = _merged(text.terms, added)
        self._numbers = {
            spelling: n for n, term in reversed(list(enumerate(self.terms))) for spelling in (term.source, term.term)
        }
        # What the matcher does not find is not in the text, even if it looks like a word there: AIDS and aid.
        self._numbers |= dict.fromkeys(self._searched - hits.keys() - set(decided), -1)
        by_spelling = {term.term: number for number, term in enumerate(self.terms)}
        self._numbers |= {name: by_spelling[spellings[0]] for name, spellings in same.items()}

    def _term(self, name: str, uses: list[Place]) -> TextTerm:
        forms = Counter(self._passages[use.passage].text[use.start : use.end] for use in uses)
        return TextTerm(
            term=name,
            source=name,
            frequency=len(uses),
            score=0,
            word_count=len(self._language.words(name)),
            marks=NO_MARKS,
            forms=[Form(*each) for each in forms.most_common()],
            full_form="",
            uses=uses,
            example=sentence_around(self._passages, uses[0]),
            definition=None,
            as_written=False,
        )

    def serves(self, listed: set[str]) -> bool:
        """Keeping one of the text's own terms calls for no new search."""
        return self._added <= listed and all(self._numbers.get(name, -1) >= 0 for name in listed - self._searched)

    def __len__(self) -> int:
        return len(self.terms)

    def entry(self, number: int) -> Entry:
        term = self.terms[number]
        shared = {name: getattr(term, name) for name in Entry._fields if name in TextTerm._fields}
        return Entry(
            number=number, target="", translations=[], abbreviation="", source_as_written=term.as_written, **shared
        )

    @cached_property
    def _by_key(self) -> dict[str, int]:
        return {self._language.entry_key(term.term): n for n, term in reversed(list(enumerate(self.terms)))}

    def find_all(self, names: Iterable[str]) -> np.ndarray:
        """The number of any inflection or spelling of each term, or -1."""
        known, key = self._numbers, self._language.entry_key
        return np.array([known[name] if name in known else self._by_key.get(key(name), -1) for name in names], np.int64)

    @cached_property
    def sources(self) -> pa.Array:
        return pa.array([term.source for term in self.terms], pa.string())

    @cached_property
    def file_names(self) -> list[str]:
        return sorted({passage.file for passage in self._passages})

    @cached_property
    def _searchable(self) -> list[str]:
        return ["\n".join(map(compact_key, (term.source, *(form.text for form in term.forms)))) for term in self.terms]

    def select(
        self,
        text: str = "",
        *,
        min_frequency: int | None = None,
        max_frequency: int | None = None,
        min_words: int | None = None,
        max_words: int | None = None,
        marks: Mark = NO_MARKS,
        file: str = "",
    ) -> np.ndarray:
        def is_within(value: int, least: int | None, most: int | None) -> bool:
            return (least or 0) <= value and (most is None or value <= most)

        part = compact_key(text)
        chosen = [
            is_within(term.frequency, min_frequency, max_frequency)
            and is_within(term.word_count, min_words, max_words)
            and (not marks or marks in term.marks)
            and (not part or part in self._searchable[number])
            and (not file or any(self._passages[use.passage].file == file for use in term.uses))
            for number, term in enumerate(self.terms)
        ]
        return np.array(chosen, bool)

    def sort(self, numbers: np.ndarray, by: str, descending: bool = False) -> np.ndarray:
        """By frequency, words or source. Equals keep their order."""

        def value(number: int) -> int | str:
            term = self.terms[number]
            return {"frequency": term.frequency, "words": term.word_count}.get(by) or unaccented(
                compact_key(term.source)
            )

        return np.array(sorted(numbers.tolist(), key=value, reverse=descending), np.int64)

    def contained_in(self, numbers: np.ndarray) -> np.ndarray:
        """The shorter terms that these contain."""
        parts = set()
        for term in (self.terms[number] for number in numbers.tolist()):
            spans = self._language.spans(term.term)
            parts |= {term.term[start:end] for n, (start, _) in enumerate(spans) for _, end in spans[n:]} - {term.term}
        found = self.find_all(parts)
        return found[found >= 0]


def _merged(found: Sequence[TextTerm], added: Sequence[TextTerm]) -> list[TextTerm]:
    """A term that only the term base knows comes before the first of the others that is no more frequent."""
    rarest_so_far = [-frequency for frequency in accumulate((term.frequency for term in found), min)]
    places = [(bisect_right(rarest_so_far, -term.frequency - 1), 0, term) for term in added]
    ranked = [*places, *((place, 1, term) for place, term in enumerate(found))]
    return [term for *_, term in sorted(ranked, key=lambda each: each[:2])]


_matched: WeakKeyDictionary[Text, TextTerms] = WeakKeyDictionary()


def terms_of(project: Project, text: Text, listed: set[str], decided: Collection[str]) -> TextTerms:
    """The text is searched again only when the term base has gained or lost a term that could matter."""
    terms = _matched.get(text)
    if terms is None or not terms.serves(listed):
        terms = _matched[text] = TextTerms(project, text, listed, decided)
    return terms
