"""The terms of a text that has no translation. It needs no build."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlcore.corpus.arrays import starts_of
from mlcore.corpus.sentences import sentence_spans
from mlcore.errors import InputError
from mlcore.languages import Language
from mlcore.languages.forms import citation
from mlcore.progress import Progress, silent
from mlcore.terms.abbreviations import spelled_out
from mlcore.terms.counts import count_terms
from mlcore.terms.definitions import defining
from mlcore.terms.entries import Form, Mark
from mlcore.terms.passages import Passage
from mlcore.terms.phrases import Phrases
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


def _scores(termhood: Termhood) -> np.ndarray:
    belongs = (0.3 + 0.7 / (1 + np.exp(-2.5 * (termhood.keyness - 1.7)))) * termhood.spread**0.2
    seen = np.log1p(termhood.frequencies) * np.where(termhood.frequencies < 2, 0.1, 1)
    return belongs * termhood.look * seen / (seen + 5)


def text_terms(
    language: Language, passages: Sequence[str], limit: int = 5000, progress: Progress = silent
) -> list[TextTerm]:
    """The best terms of some paragraphs or strings, best first."""
    if sum(map(len, passages)) > MAX_CHARACTERS:
        raise InputError(f"A text can have {MAX_CHARACTERS:,} characters, about two million words. Divide it.")
    progress(STAGE, 0)
    places = [Place(n, *span) for n, text in enumerate(passages) for span in sentence_spans(text)]
    sentences = [passages[n][start:end] for n, start, end in places]
    phrases = Phrases.of(Passage.of_texts(language, sentences))
    if not len(phrases):
        return []
    rows = count_terms(phrases, spelled_out(phrases), phrases.passage, 0, None)
    complete(rows, phrases.passage)
    termhood = Termhood(rows, phrases.passage)
    scores = _scores(termhood)
    by_term, starts = np.argsort(phrases.terms, kind="stable"), starts_of(np.bincount(phrases.terms))
    spans, terms = phrases.passage.spans, []
    for term in np.argsort(-scores, kind="stable")[:limit].tolist():
        uses = by_term[starts[term] : starts[term + 1]]
        found = list(
            zip(
                phrases.segments[uses].tolist(),
                spans[phrases.begins[uses], 0].tolist(),
                spans[phrases.ends[uses] - 1, 1].tolist(),
                strict=True,
            )
        )
        forms = Counter(language.tidy(sentences[n][a:b]) for n, a, b in found)
        surety, defined = max((defining(language, sentences[n], a, b), -n) for n, a, b in found)
        example = (
            -defined
            if surety
            else min((n for n, _, _ in found), key=lambda n: abs(len(sentences[n]) - READABLE_CHARACTERS))
        )
        cited = citation(language, forms, phrases.passage.usage)
        terms.append(
            TextTerm(
                term=forms.most_common(1)[0][0],
                source=cited.text,
                as_written=not cited.sure,
                frequency=len(found),
                score=float(scores[term]),
                word_count=int(rows["written_words"][term]),
                marks=Mark.ABBREVIATION if termhood.abbreviated[term] else Mark(0),
                forms=[Form(*each) for each in forms.most_common()],
                full_form="",
                uses=[Place(places[n].passage, places[n].start + a, places[n].start + b) for n, a, b in found],
                example=places[example],
                definition=places[example] if surety else None,
            )
        )
    return terms
