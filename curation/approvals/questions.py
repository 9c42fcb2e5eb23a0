"""What one decision is about: a term of a concept, or a definition that is proposed for it."""

import hashlib
import re
from collections.abc import Collection
from typing import Any, NamedTuple

from lexicon.database.batches import batches
from lexicon.models import ConceptTerm, Project
from lexicon.termbase.entries import Entry, entries_by_id
from lexicon.termbase.rows import DEPRECATED, TermRow

NAME = re.compile(r"t(?P<term>[0-9]{1,18})|d(?P<concept>[0-9]{1,18})x(?P<key>[0-9a-f]{12})")


def term_name(term_id: int | str | None) -> str:
    return f"t{term_id}"


def definition_name(concept_id: int, key: str) -> str:
    return f"d{concept_id}x{key}"


def name_in(stamp: str) -> str:
    return stamp.partition("-")[0].lower()


class Question(NamedTuple):
    entry: Entry
    row: TermRow | None
    key: str = ""
    """Of the proposed definition, where there is no `row`."""

    @property
    def name(self) -> str:
        return term_name(self.row.pk) if self.row else definition_name(self.entry.concept.pk, self.key)

    @property
    def stamp(self) -> str:
        """The name with a digest of what is asked, so that no answer lands on something that the person never saw."""
        asked = self.entry.project.uid.hex, self.language, self.text, self.is_ban, self.is_untranslated
        return f"{self.name}-{hashlib.sha256(ascii(asked).encode()).hexdigest()[:10]}"

    @property
    def proposal(self) -> dict[str, Any]:
        return self.entry.concept.proposed_definitions[self.key]

    @property
    def language(self) -> str:
        """Empty for the concept's own definition."""
        return self.row.language if self.row else self.proposal["language"]

    @property
    def text(self) -> str:
        return self.row.term.text if self.row else self.proposal["text"]

    @property
    def proposer_id(self) -> int | None:
        return self.row.proposed_by if self.row else self.proposal["by"]

    @property
    def is_ban(self) -> bool:
        return bool(self.row and (self.row.proposed_status or self.row.status) == DEPRECATED)

    @property
    def is_untranslated(self) -> bool:
        return bool(self.row and self.row.do_not_translate and self.language == self.entry.project.source)


def questions_named(project: Project, names: Collection[str]) -> dict[str, Question]:
    """Those that the project has, decided or not, in the order given."""
    parts = {name: found for name in names if (found := NAME.fullmatch(name))}
    homes = {name: int(found["concept"]) for name, found in parts.items() if found["concept"]}
    for batch in batches([int(found["term"]) for found in parts.values() if found["term"]]):
        # The project is checked below. Named here, it would lead SQLite through all of its concepts.
        rows = ConceptTerm.objects.filter(pk__in=batch).values_list("pk", "concept")
        homes |= {term_name(pk): concept for pk, concept in rows}
    entries, questions = entries_by_id(project, set(homes.values())), {}
    for name, found in parts.items():
        if not (entry := entries.get(homes.get(name, 0))):
            continue
        row = next((row for row in entry.terms.values() if term_name(row.pk) == name), None)
        if row or found["key"] in entry.concept.proposed_definitions:
            questions[name] = Question(entry, row, found["key"] or "")
    return questions
