"""The concepts of two projects that share a term, and whether they surely mean the same."""

from collections.abc import Iterator
from typing import NamedTuple

from lexicon.formats.language_codes import language_name
from lexicon.models import Project
from lexicon.termbase.entries import Entry, entries_by_id
from lexicon.termbase.joins import Joiner
from lexicon.termbase.records import records_by_id
from lexicon.termbase.rows import DEPRECATED
from mlcore.languages.keys import letters_key

FIELDS = {"definition": "definitions", "subject": "subjects", "part_of_speech": "parts of speech"}


class Namesake:
    """A concept, as it is compared and shown."""

    def __init__(self, entry: Entry) -> None:
        self.entry, self.concept, self.source = entry, entry.concept, entry.project.source

    @property
    def terms(self) -> list[tuple[str, list[str]]]:
        """Those in use by language, the source first."""
        codes = sorted(self.entry.languages(), key=lambda code: code != self.source)
        heads = {
            code: sorted(self.entry.heads(code), key=lambda row: row is not self.entry.leading(code)) for code in codes
        }
        return [(code, [row.term.text for row in rows if row.status != DEPRECATED]) for code, rows in heads.items()]

    @property
    def definition(self) -> str:
        return self.concept.definition or self.entry.field(f"definition:{self.source}")


class Match(NamedTuple):
    own: Namesake
    other: Namesake
    doubt: str
    """Why a person has to say whether they are one. Empty if they surely are."""

    @property
    def name(self) -> str:
        """Names it in a form."""
        return f"{self.own.concept.pk}-{self.other.concept.pk}"


def _differences(own: Namesake, other: Namesake) -> Iterator[str]:
    for code in sorted(set(own.entry.languages()) & set(other.entry.languages())):
        statuses = [{row.term.key: row.status == DEPRECATED for row in each.entry.heads(code)} for each in (own, other)]
        first, second = own.entry.leading(code), other.entry.leading(code)
        if first and second and first.term.key != second.term.key:
            yield f"They prefer different terms in {language_name(code)}."
        elif first and second and first.do_not_translate != second.do_not_translate:
            yield "Only one of them is not to be translated."
        elif any(statuses[1].get(key, is_banned) != is_banned for key, is_banned in statuses[0].items()):
            yield f"One deprecates a term in {language_name(code)} that the other uses."
    for name, label in (FIELDS | {f"definition:{code}": "definitions" for code in own.concept.languages}).items():
        texts = [each.definition if name == "definition" else each.entry.field(name) for each in (own, other)]
        if all(texts) and letters_key(texts[0]) != letters_key(texts[1]):
            yield f"Their {label} differ."


def find_namesakes(project: Project, other: Project) -> list[Match]:
    """Those that an export of both would join or report. A fold lasts, so any difference between two is a doubt."""
    joiner, rows = Joiner(), {}
    for each in (project, other):
        records = records_by_id(each, proposed=True)
        rows[each] = {record.id: pk for pk, record in records.items()}
        joiner.add(each, records.values())
    links = {(entry.id, alias): True for entry in joiner.joined for alias in entry.aliases}
    links |= {(own, name): False for name, near in joiner.questions for own in near if own in rows[project]}
    ours, theirs = (
        {pk: Namesake(entry) for pk, entry in entries_by_id(each, {rows[each][link[at]] for link in links}).items()}
        for at, each in enumerate((project, other))
    )
    matches = []
    for (own_id, other_id), is_sure in links.items():
        both = ours[rows[project][own_id]], theirs[rows[other][other_id]]
        reasons = " ".join(dict.fromkeys(_differences(*both)))
        matches.append(Match(*both, reasons or ("" if is_sure else "The term stands in several concepts.")))
    return matches
