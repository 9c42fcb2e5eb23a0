"""The terms of a text that has no translation. It needs no build."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlcore.corpus.arrays import starts_of
from mlcore.corpus.sentences import SENTENCE_ENDS, sentence_spans
from mlcore.errors import InputError
from mlcore.languages import Language
from mlcore.languages.forms import Citation, citation
from mlcore.progress import Progress, silent
from mlcore.terms.abbreviations import spelled_out
from mlcore.terms.counts import count_terms
from mlcore.terms.definitions import defining
from mlcore.terms.entries import Form, Mark
from mlcore.terms.marks import linked_entries, marks_of, proper_names
from mlcore.terms.passages import Passage
from mlcore.terms.phrases import Phrases
from mlcore.terms.ranking import text_scores
from mlcore.terms.termhood import Termhood, complete

STAGE = "Finding the terms"
MAX_CHARACTERS = 14_000_000
"""About two million words."""
READABLE_CHARACTERS = 110


class Place(NamedTuple):
    passage: int
    start: int
    end: int


class TextTerm(NamedTuple):
    term: str
    """The commonest spelling."""
    source: str
    """The dictionary form."""
    frequency: int
    score: float
    word_count: int
    marks: Mark
    forms: list[Form]
    full_form: str
    uses: list[Place]
    example: Place
    """A sentence: the definition, if there is one."""
    definition: Place | None
    as_written: bool
    """Whether `source` may be inflected, as nothing proves its dictionary form."""


class _Text:
    """A sentence that is repeated, as a page's header is, counts once towards the ranking."""

    def __init__(self, language: Language, passages: Sequence[str]) -> None:
        places = defaultdict[str, list[Place]](list)
        for number, text in enumerate(passages):
            for start, end in sentence_spans(text):
                places[text[start:end]].append(Place(number, start, end))
        self.language, self.sentences, self.places = language, list(places), list(places.values())
        self.phrases = phrases = Phrases.of(Passage.of_texts(language, self.sentences))
        self._by_term, self._starts = np.argsort(phrases.terms, kind="stable"), starts_of(np.bincount(phrases.terms))

    def uses(self, terms: Sequence[int]) -> list[list[int]]:
        """Rows of a sentence's number and two offsets in it."""
        phrases = self.phrases
        uses = np.sort(np.concatenate([self._by_term[self._starts[n] : self._starts[n + 1]] for n in terms]))
        spans = phrases.passage.character_spans(phrases.begins[uses], phrases.lengths[uses])
        return np.column_stack([phrases.segments[uses], spans]).tolist()

    def spellings(self, uses: list[list[int]]) -> Counter[str]:
        spellings = Counter[str]()
        for (n, written), count in Counter((n, self.sentences[n][a:b]) for n, a, b in uses).items():
            spellings[self.language.tidy(written)] += count * len(self.places[n])
        return spellings

    def cited(self, term: int) -> Citation:
        return citation(self.language, self.spellings(self.uses([term])), self.phrases.passage.usage)

    def example(self, uses: list[list[int]]) -> tuple[Place, bool]:
        """The surest definition, or else a sentence of a readable length; and whether it is a definition."""

        def merit(n: int, start: int, end: int) -> tuple[int, bool, int]:
            sentence = self.sentences[n]
            surety = defining(self.language, sentence, start, end)
            # A writer defines a term where it is introduced.
            return surety, sentence[-1] in SENTENCE_ENDS, -n if surety else -abs(len(sentence) - READABLE_CHARACTERS)

        best = max(uses, key=lambda use: merit(*use))
        return self.places[best[0]][0], merit(*best)[0] > 0


def text_terms(
    language: Language, passages: Sequence[str], limit: int = 5000, progress: Progress = silent
) -> list[TextTerm]:
    """The best terms of some paragraphs or strings, best first."""
    if sum(map(len, passages)) > MAX_CHARACTERS:
        raise InputError(f"A text can have {MAX_CHARACTERS:,} characters, about two million words. Divide it.")
    progress(STAGE, 0)
    text = _Text(language, passages)
    if not len(phrases := text.phrases):
        return []
    progress(STAGE, 0.3)
    rows = count_terms(phrases, spelled_out(phrases), phrases.passage, 0, None)
    complete(rows, phrases.passage)
    termhood = Termhood(rows, phrases.passage)
    marks, full_forms = marks_of(termhood), linked_entries([termhood], termhood.frequencies)
    scores = text_scores(termhood, proper_names([termhood], marks, lambda n: phrases.written(phrases.examples[[n]])))
    progress(STAGE, 0.6)

    # The forms of a word that no dictionary lists may have different keys, and yet the same dictionary form.
    entries: dict[str, tuple[Citation, list[int]]] = {}
    for term in np.argsort(-scores, kind="stable")[: 2 * limit].tolist():
        if len(entries) == limit:
            break
        cited = text.cited(term)
        entries.setdefault(language.key(cited.text), (cited, []))[1].append(term)
    terms = []
    for cited, numbers in entries.values():
        uses, best = text.uses(numbers), numbers[0]
        forms, (example, defines) = text.spellings(uses), text.example(uses)
        terms.append(
            TextTerm(
                term=forms.most_common(1)[0][0],
                source=cited.text,
                as_written=not cited.sure,
                frequency=forms.total(),
                score=float(scores[best]),
                word_count=int(rows["written_words"][best]),
                marks=Mark(int(marks[best])),
                forms=[Form(*each) for each in forms.most_common()],
                full_form="" if full_forms[best] < 0 else text.cited(full_forms[best]).text,
                uses=sorted(Place(k, at + a, at + b) for n, a, b in uses for k, at, _ in text.places[n]),
                example=example,
                definition=example if defines else None,
            )
        )
    return terms
