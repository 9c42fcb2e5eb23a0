"""Glossaries in rows: CSV, TSV, XLSX and OmegaT files, and the lexicon's own spreadsheet exports."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import NamedTuple

from lexicon.formats.columns import Layout, heading_key, used_width
from lexicon.formats.concepts import (
    TEXT_FIELDS,
    bare_word,
    check_term_count,
    implied_pairs,
    is_reversed,
    part_of_speech_of,
    split_items,
    status_of,
    whole_number,
)
from lexicon.formats.delimited import Row
from lexicon.formats.files import InputFile, quoted
from lexicon.formats.language_check import check_languages
from lexicon.formats.language_codes import code_for_label
from lexicon.formats.records import ORIGINS, STATUSES, ConceptRecord, PairRecord, ReadOptions, Report, TermRecord
from lexicon.formats.spreadsheet import unguard
from lexicon.formats.tables import check_row_count, open_table

OMEGAT_SUFFIXES = (".txt", ".utf8", ".tab")
OWN_HEADINGS = frozenset({"concept", "source", "target", "origin", "frequency"})
HEADINGS = {
    "concept": ("concept", "concept_id", "conceptid", "entry_id", "entry", "id"),
    "definition": ("definition", "def", "description", "meaning", "定義", "définition", "definición"),
    "subject": ("subject", "subject_field", "entry_subject", "domain", "entry_domain", "分野", "domaine"),
    "part_of_speech": ("part_of_speech", "partofspeech", "pos", "品詞"),
    "note": (
        "note", "notes", "comment", "comments", "entry_note", "translator_comments", "備考", "コメント", "commentaire",
    ),
    "example": ("example", "term_example", "usage", "例文", "exemple"),
    "target_status": ("target_status", "status", "term_status", "approved"),
    **{name: (name,) for name in ("context", "source_status", "origin", "frequency", "labels")},
    **{name: (name,) for name in ("source_language", "target_language", "source_terms", "target_terms")},
}  # fmt: skip
NO_FIELDS: dict[str, str] = {}


class Entry(NamedTuple):
    """A usable row. Each side is its first term; `sources` and `targets` hold its synonyms too."""

    source: str
    target: str
    line: int
    sources: list[str]
    targets: list[str]
    fields: dict[str, str]


def read_entries(file: InputFile, is_workbook: bool, options: ReadOptions, report: Report) -> Iterator[Entry]:
    """An entry for each row, with no terms where the row is blank or was skipped."""
    table = open_table(file, is_workbook, options, report, lambda rows: _without_comments(file, rows, report))
    layout = table.layout
    keys = [heading_key(cell) for cell in layout.header]
    is_own = set(keys) >= OWN_HEADINGS
    if is_own and "source_language" in keys and "target_language" in keys:
        # The language columns settle the direction.
        layout = replace(layout, source=keys.index("source"), target=keys.index("target"), named_languages=True)
    entries = _entries(file, layout, table.rows, is_own, options, report)
    return entries if layout.named_languages else check_languages(entries, file.name, options)


def _without_comments(file: InputFile, rows: Iterator[Row], report: Report) -> Iterator[Row]:
    """OmegaT takes every line that starts with # for a comment. Elsewhere `#define` is a term."""
    for line, cells in rows:
        if cells and cells[0].startswith("#"):
            is_pair = used_width(cells) > 1
            if not is_pair or (report.format == "tsv" and file.suffix in OMEGAT_SUFFIXES):
                if is_pair:
                    report.skip("starts with #, which marks a comment in an OmegaT glossary", file.where(line))
                continue
        yield line, cells


def _entries(
    file: InputFile, layout: Layout, rows: Iterator[Row], is_own: bool, options: ReadOptions, report: Report
) -> Iterator[Entry]:
    columns = _field_columns(layout, is_own)
    sides = [_synonym_columns(layout, at) for at in (layout.source, layout.target)]
    is_guarded, has_lists = is_own and report.format != "xlsx", bool(layout.header) and not is_own
    width = max(layout.width, 3)
    for line, cells in rows:
        if (
            len(cells) > layout.width
            and layout.header
            and report.format != "xlsx"
            and used_width(cells) > len(layout.header)
        ):
            report.skip("more cells than the header, so the columns cannot be told apart", file.where(line))
            cells = []
        cells += [""] * (width - len(cells))
        if is_guarded:
            cells = [unguard(cell.strip()) for cell in cells]
        if has_lists:
            sources, targets = ([term for at in side for term in _alternatives(cells[at])] for side in sides)
            check_term_count(max(len(sources), len(targets)), file.where(line))
        else:
            source, target = cells[layout.source].strip(), cells[layout.target].strip()
            if not is_own:
                source, target = " ".join(source.split()), " ".join(target.split())
            sources, targets = [source] if source else [], [target] if target else []
        fields = (
            {name: text for name, at in columns if (text := cells[at].strip())}
            if layout.header or cells[2]
            else NO_FIELDS
        )
        if not layout.header and fields and code_for_label(fields["note"], (options.source, options.target)):
            fields = NO_FIELDS  # DeepL's third column is a language.
        if "source_language" in fields and "target_language" in fields:
            codes = (fields["source_language"], fields["target_language"])
            report.name_language(codes[0])
            report.name_language(codes[1])
            if is_reversed(file.name, codes, options):
                sources, targets, fields = targets, sources, _swap_fields(fields)
        if not (sources and targets) and not ("source_terms" in fields or "target_terms" in fields):
            if sources or targets:
                report.skip("the target is empty" if sources else "the source is empty", file.where(line))
            sources = targets = []
        if layout.header:
            _note_unread(file, line, fields, report)
        yield Entry(sources[0] if sources else "", targets[0] if targets else "", line, sources, targets, fields)


def _note_unread(file: InputFile, line: int, fields: dict[str, str], report: Report) -> None:
    if "frequency" in fields and whole_number(fields["frequency"]) is None:
        report.note(f"{file.where(line)}: the frequency {quoted(fields['frequency'])} is no count, and was left out.")
    for words in (fields.get("source_status", ""), fields.get("target_status", "")):
        for word in words.split("|"):
            if word.strip() and not status_of(word):
                report.note(f"{file.name}: the status {quoted(word)} is not known, and was read as admitted.")


def _field_columns(layout: Layout, is_own: bool) -> list[tuple[str, int]]:
    if not layout.header:
        return [] if 2 in (layout.source, layout.target) else [("note", 2)]
    keys = ["" if at in (layout.source, layout.target) else heading_key(cell) for at, cell in enumerate(layout.header)]
    prefixes = ("", *(heading_key(layout.header[at]) + "_" for at in (layout.source, layout.target) if at < len(keys)))
    own_only = (
        () if is_own else ("origin", "labels", "source_language", "target_language", "source_terms", "target_terms")
    )
    columns = {}
    for name, headings in HEADINGS.items():
        wanted = (prefix + heading for prefix in (prefixes if name in TEXT_FIELDS else ("",)) for heading in headings)
        if name not in own_only and (key := next((key for key in wanted if key in keys), None)):
            columns[name] = keys.index(key)
    if layout.source > layout.target and not layout.named_languages and "source_language" not in columns:
        return list(_swap_fields(columns).items())
    return list(columns.items())


def _swap_fields(fields: dict) -> dict:
    other = {"source": "target", "target": "source"}
    return {other.get(name[:6], name[:6]) + name[6:]: value for name, value in fields.items()}


def _synonym_columns(layout: Layout, first: int) -> list[int]:
    """memoQ repeats a language's column for each synonym."""
    keys = [heading_key(cell) for cell in layout.header[: layout.width]]
    if max(layout.source, layout.target) >= len(keys) or keys[layout.source] == keys[layout.target] or not keys[first]:
        return [first]
    return [first, *(at for at, key in enumerate(keys) if key == keys[first] and at != first)]


def _alternatives(cell: str) -> list[str]:
    """Synonyms joined by a bar. A bar with nothing on one side, as in `||`, is part of the term."""
    terms = [" ".join(term.split()) for term in cell.split("|")]
    return terms if all(terms) else list(filter(None, [" ".join(cell.split())]))


@dataclass
class _Draft:
    """A concept while its rows are gathered."""

    terms: tuple[dict[str, TermRecord], dict[str, TermRecord]] = field(default_factory=lambda: ({}, {}))
    listed: tuple[dict[str, TermRecord], dict[str, TermRecord]] = field(default_factory=lambda: ({}, {}))
    pairs: dict[tuple[str, str], PairRecord] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)

    def add(self, file: InputFile, entry: Entry) -> None:
        fields = entry.fields
        added = []
        for side, (name, texts) in enumerate((("source", entry.sources), ("target", entry.targets))):
            for term in _listed_terms(file, entry.line, fields.get(f"{name}_terms", "")):
                self.listed[side].setdefault(term.text, term)
            words = fields.get(f"{name}_status", "").split("|")
            statuses = map(status_of, words * len(texts) if len(words) == 1 else words[: len(texts)])
            added.append([TermRecord(text, status or "") for text, status in zip_longest(texts, statuses) if text])
            for term in added[side]:
                if not self.terms[side].get(term.text, TermRecord("", "")).status:
                    self.terms[side][term.text] = term
            check_term_count(max(len(self.terms[side]), len(self.listed[side])), file.where(entry.line))
        origin = bare_word(fields.get("origin", ""))
        if origin and origin not in ORIGINS:
            raise file.error(entry.line, f"the origin {quoted(origin)} is not one of {', '.join(ORIGINS)}. Correct it.")
        if origin or not ("source_terms" in fields or "target_terms" in fields):
            frequency, labels = whole_number(fields.get("frequency", "")), tuple(split_items(fields.get("labels", "")))
            for pair in implied_pairs(*added):
                self.pairs.setdefault(
                    (pair.source, pair.target),
                    PairRecord(pair.source, pair.target, origin or "imported", frequency, labels),
                )
        self.fields = {name: fields[name] for name in TEXT_FIELDS if name in fields} | self.fields

    def finish(self, concept_id: str) -> ConceptRecord:
        fields = self.fields | {"part_of_speech": part_of_speech_of(self.fields.get("part_of_speech", ""))}
        return ConceptRecord(concept_id, self.side(0), self.side(1), tuple(self.pairs.values()), **fields)

    def side(self, side: int) -> tuple[TermRecord, ...]:
        """The listed terms, then those that only rows have. A status in a row is the one that a person would edit."""
        terms = dict(self.listed[side])
        inflections = {form for term in terms.values() for form in term.inflections}
        for text, term in self.terms[side].items():
            if text in terms:
                terms[text] = replace(terms[text], status=term.status or terms[text].status)
            elif text not in inflections:
                terms[text] = term if term.status else TermRecord(text)
        return tuple(terms.values())


def gather_concepts(file: InputFile, entries: Iterable[Entry]) -> Iterator[ConceptRecord]:
    """Rows that share an id form one concept, wherever they stand. So do those with one context and source."""
    drafts: dict[tuple[str, str], _Draft] = {}
    for count, entry in enumerate(entries, 1):
        check_row_count(file, entry.line, count)
        if "concept" in entry.fields:
            drafts.setdefault((entry.fields["concept"], ""), _Draft()).add(file, entry)
        elif "context" in entry.fields:
            drafts.setdefault((entry.fields["context"], entry.source), _Draft()).add(file, entry)
        else:
            draft = _Draft()
            draft.add(file, entry)
            yield draft.finish("")
    uses = Counter(key for key, _ in drafts)
    for (key, source), draft in drafts.items():
        is_id = not source or (uses[key] == 1 and key.isascii() and " " not in key and any(map(str.isdigit, key)))
        if not is_id:
            draft.fields.setdefault("example", key)
        yield draft.finish(key if is_id else "")


def _listed_terms(file: InputFile, line: int, cell: str) -> Iterator[TermRecord]:
    for item in split_items(cell):
        parts = split_items(item, ";")
        if len(parts) < 2 or parts[0].lower() not in STATUSES or not all(parts):
            raise file.error(
                line, f"{quoted(item)} is not a term of a list. Write it as in “preferred; server; servers”."
            )
        yield TermRecord(parts[1], parts[0].lower(), tuple(parts[2:]))
