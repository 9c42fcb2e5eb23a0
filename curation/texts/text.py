"""A text with the terms that were found in it, and the file that holds both."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from lexicon.formats.messages import Passage, read_text
from lexicon.formats.records import ReadOptions, Report
from lexicon.models.terms import MAX_TERM_LENGTH
from mlcore.errors import InputError
from mlcore.languages import get_language
from mlcore.progress import Progress, part_of, silent
from mlcore.terms import Form, Mark
from mlcore.terms.texts import MAX_CHARACTERS, Place, TextTerm, text_terms

TEXTS_KEPT_OPEN = 3


@dataclass(frozen=True, eq=False)
class Text:
    passages: list[Passage]
    terms: list[TextTerm]
    """Best first."""

    def at(self, place: Place) -> str:
        return self.passages[place.passage].text[place.start : place.end]


def read_new_text(paths: Sequence[Path], language: str, report: Report, progress: Progress = silent) -> Text:
    passages, size = [], 0
    for done, path in enumerate(paths):
        progress("Reading the text", 0.3 * done / len(paths))
        own = Report()
        for passage in read_text(path, ReadOptions(language, ""), own):
            passages.append(passage._replace(text=passage.text.replace("\0", "")))
            if (size := size + len(passage.text)) > MAX_CHARACTERS:
                raise InputError(f"A text can have {MAX_CHARACTERS:,} characters, about two million words. Divide it.")
        for note in own.notes:
            report.note(note)
    terms = text_terms(get_language(language), [each.text for each in passages], progress=part_of(progress, 0.3, 1))
    return Text(passages, [term for term in terms if max(len(term.term), len(term.source)) <= MAX_TERM_LENGTH])


def save_text(text: Text, path: Path) -> None:
    draft = path.with_suffix(".part")
    content = {"passages": text.passages, "terms": [term._asdict() for term in text.terms]}
    draft.write_bytes(gzip.compress(json.dumps(content).encode(), compresslevel=3))
    draft.replace(path)


@lru_cache(maxsize=TEXTS_KEPT_OPEN)
def load_text(path: Path) -> Text:
    content = json.loads(gzip.decompress(path.read_bytes()))
    for term in content["terms"]:
        term["marks"], term["forms"] = Mark(term["marks"]), list(map(Form._make, term["forms"]))
        term["uses"], term["example"] = list(map(Place._make, term["uses"])), Place._make(term["example"])
        term["definition"] = term["definition"] and Place._make(term["definition"])
    return Text(list(map(Passage._make, content["passages"])), [TextTerm(**term) for term in content["terms"]])
