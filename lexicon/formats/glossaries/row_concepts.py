"""Gather the rows of a glossary table into concepts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from lexicon.formats.files import InputFile, quoted
from lexicon.formats.glossaries.columns import GlossaryLayout
from lexicon.formats.glossaries.concepts import (
    RARE_FLAGS,
    TERM_FIELDS,
    TEXT_FIELDS,
    check_term_count,
    from_view,
    implied_pairs,
    pair_view,
    split_items,
    whole_number,
)
from lexicon.formats.glossaries.rows import GlossaryRow
from lexicon.formats.glossaries.vocabulary import part_of_speech_of
from lexicon.formats.records import ORIGINS, Clash, ConceptRecord, LanguageRecord, PairRecord, Report, TermRecord
from lexicon.formats.tables.bilingual import check_row_count


def gather_concepts(
    file: InputFile, layout: GlossaryLayout, rows: Iterable[GlossaryRow], report: Report
) -> Iterator[ConceptRecord]:
    """Rows that share an id form one concept, wherever they stand. So do those with one context and source."""
    groups: dict[tuple[str, str], list[GlossaryRow]] = defaultdict(list)
    for count, row in enumerate(rows, 1):
        check_row_count(file, row.line, count)
        if "concept" in row.fields:
            groups[row.fields["concept"], ""].append(row)
        elif "context" in row.fields and row.source:
            groups[row.fields["context"], row.source].append(row)
        else:
            yield _Concept(file, layout, [row], report).record("")
    uses = Counter(key for key, _ in groups)
    for (key, source), group in groups.items():
        is_id = not source or (uses[key] == 1 and key.isascii() and " " not in key and any(map(str.isdigit, key)))
        for row in group if is_id and source else ():
            del row.fields["context"]
        yield _Concept(file, layout, group, report).record(key if is_id else "")


class _Concept:
    def __init__(self, file: InputFile, layout: GlossaryLayout, rows: list[GlossaryRow], report: Report) -> None:
        self.file, self.layout, self.rows, self.report = file, layout, rows, report
        self.clashes: list[Clash] = []
        self.is_ours = layout.is_own or report.columns[0] == "concept"

    def record(self, identifier: str) -> ConceptRecord:
        rows = self.rows
        if self.layout.row_verdicts:
            _place_verdicts(rows)
        for row in rows:
            if "context" in row.fields:
                row.fields.setdefault("example", row.fields["context"])
            if not self.is_ours:
                _leave_note_to_deprecated_term(row)
        headed = (column.language for column in self.layout.holding("term"))
        codes = dict.fromkeys([*rows[0].sides, *headed, *(code for row in rows for code in (*row.terms, *row.listed))])
        languages = tuple(each for each in map(self.language, codes) if each.terms or each.definition)
        fields: dict[str, Any] = {
            name: self.agreed(name, "", [row.fields.get(name, "") for row in rows]) for name in TEXT_FIELDS
        }
        fields["part_of_speech"] = part_of_speech_of(fields["part_of_speech"])
        extras = tuple(dict.fromkeys(extra for row in rows for extra in row.extras))
        concept = ConceptRecord(identifier, languages, extras=extras, **fields)
        concept = replace(concept, pairs=tuple(self.pairs(concept)))
        if self.layout.is_own:  # Its cells also show what the concept only inherits.
            concept = from_view(pair_view(concept, *rows[0].sides), *rows[0].sides)
        elif not self.is_ours:
            concept = _with_shared_part_of_speech(concept)
        return replace(concept, clashes=tuple(self.clashes))

    def agreed(self, name: str, language: str, cells: Sequence[str]) -> str:
        """What the rows say of one field. An export repeats it on each, so a row that differs was edited."""
        if len(cells) == 1:
            return cells[0]
        said = Counter(filter(None, cells))
        if len(said) < 2:
            return next(iter(said), "")
        rarest = [text for text, count in said.items() if count == min(said.values())]
        is_edit = self.layout.is_own and len(rarest) == 1
        text = rarest[0] if is_edit or name in ("subject", "part_of_speech") else "\n".join(said)
        self.clashes.append(Clash(name, language, tuple(said)))
        self.note_clash(name, said, f"{quoted(text)} was read" if text in said else "All were read")
        return text

    def note_clash(self, name: str, said: Iterable[str], outcome: str) -> None:
        texts = " and ".join(map(quoted, list(said)[:3]))
        where = self.file.where(self.rows[0].line)
        self.report.note(f"{where}: this concept's rows differ in the {name.replace('_', ' ')}, {texts}. {outcome}.")

    def language(self, code: str) -> LanguageRecord:
        """The listed terms, then those that only rows have. A status in a row is the one that a person would edit."""
        listed = {term.text: term for row in self.rows for term in row.listed.get(code, ())}
        heads = {form: term.text for term in listed.values() for form in term.inflections if form not in listed}
        found: dict[str, list[TermRecord]] = {text: [] for text in listed}
        for term in (term for row in self.rows for term in row.terms.get(code, ())):
            head = heads.get(term.text, term.text)
            found.setdefault(head, []).append(term if head == term.text else replace(term, text=head, status=""))
        check_term_count(len(found), self.file.where(self.rows[0].line))
        terms = tuple(self.term(text, said, listed.get(text)) for text, said in found.items())
        return LanguageRecord(
            code, terms, self.agreed("definition", code, [row.definitions.get(code, "") for row in self.rows])
        )

    def term(self, text: str, said: list[TermRecord], listed: TermRecord | None) -> TermRecord:
        """One term from all the rows that describe it. Where they differ, the odd one out was edited."""
        if len(said) == 1 and not (listed and listed.inflections):
            return said[0] if said[0].status else replace(said[0], status=listed.status if listed else "admitted")
        default, values = listed or TermRecord(text), {}
        for name in ("status", "inflections", *TERM_FIELDS, *RARE_FLAGS):
            if counts := Counter(filter(None, (getattr(term, name) for term in said))):
                values[name] = min(counts, key=counts.__getitem__) if self.layout.is_own else next(iter(counts))
                if len(counts) > 1 and name != "inflections":
                    self.note_clash(f"{name} of {quoted(default.text)}", counts, f"{quoted(values[name])} was read")
        return replace(default, extras=tuple(dict.fromkeys(extra for term in said for extra in term.extras)), **values)

    def pairs(self, concept: ConceptRecord) -> Iterator[PairRecord]:
        """Those that rows show. A synonym on a row of its own translates the terms of the other rows."""
        pairs: dict[tuple[str, str, tuple[str, ...]], PairRecord] = {}
        alone: set[tuple[str, str]] = set()
        for row in self.rows:
            origin = row.fields.get("origin", "").lower()
            if origin and origin not in ORIGINS:
                raise self.file.error(
                    row.line, f"the origin {quoted(origin)} is not one of {', '.join(ORIGINS)}. Correct it."
                )
            sources, targets = (row.terms.get(code, []) for code in row.sides)
            if not self.layout.is_own and (self.is_ours or not sources or not targets):
                alone |= {(code, term.text) for code in row.sides for term in row.terms.get(code, ())}
            frequency, labels = whole_number(row.fields.get("frequency", "")), split_items(row.fields.get("labels", ""))
            for pair in implied_pairs(sources, targets) if origin or not row.listed else ():
                shown = PairRecord(pair.source, pair.target, origin or "imported", frequency, tuple(labels), row.sides)
                pairs.setdefault((pair.source, pair.target, row.sides), shown)
        sides = self.rows[0].sides
        for pair in implied_pairs(*map(concept.terms, sides)) if alone else ():
            if (sides[0], pair.source) in alone or (sides[1], pair.target) in alone:
                pairs.setdefault((pair.source, pair.target, sides), replace(pair, languages=sides))
        return iter(pairs.values())


def _place_verdicts(rows: list[GlossaryRow]) -> None:
    """A row's status is that of the term beside it, unless only the other side tells such rows apart."""
    codes = list(dict.fromkeys(code for row in rows for code in row.terms))
    if len(codes) != 2 or any(len(row.terms.get(code, ())) != 1 for row in rows for code in codes):
        return

    def is_contradicted(side: str, holder: str) -> bool:
        said = {(row.terms[side][0].text, row.terms[holder][0].status, row.terms[holder][0].proposed) for row in rows}
        return len({text for text, *_ in said}) < len(said)

    for holder, other in (codes, codes[::-1]):
        if is_contradicted(holder, holder) and not is_contradicted(other, holder):
            for row in rows:
                (giver,), (taker,) = row.terms[holder], row.terms[other]
                row.terms[other] = [replace(taker, status=taker.status or giver.status, proposed=giver.proposed)]
                row.terms[holder] = [replace(giver, status="", proposed=False)]
            return


def _leave_note_to_deprecated_term(row: GlossaryRow) -> None:
    """ "Never use" beside a forbidden translation is not about the concept's good terms."""
    banned = [
        (terms, at) for terms in row.terms.values() for at, term in enumerate(terms) if term.status == "deprecated"
    ]
    if banned and "note" in row.fields and sum(map(len, row.terms.values())) <= 2:
        note = row.fields.pop("note")
        for terms, at in banned:
            terms[at] = replace(terms[at], usage_note="\n".join(filter(None, (terms[at].usage_note, note))))


def _with_shared_part_of_speech(concept: ConceptRecord) -> ConceptRecord:
    stated = {term.part_of_speech for language in concept.languages for term in language.terms} - {""}
    if len(stated) != 1 or concept.part_of_speech not in ("", *stated):
        return concept
    languages = (
        replace(language, terms=tuple(replace(term, part_of_speech="") for term in language.terms))
        for language in concept.languages
    )
    return replace(concept, languages=tuple(languages), part_of_speech=stated.pop())
