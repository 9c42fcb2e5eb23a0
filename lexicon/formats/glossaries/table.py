"""Glossaries in rows: CSV, TSV, XLSX and OmegaT files, and the lexicon's own spreadsheet exports."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lexicon.formats.files import InputFile, quoted
from lexicon.formats.glossaries.columns import SIDES, Columns, plan_columns, term_details, unread
from lexicon.formats.glossaries.concepts import (
    TERM_FIELDS,
    TEXT_FIELDS,
    bare_word,
    check_term_count,
    concept_of,
    implied_pairs,
    is_reversed,
    part_of_speech_of,
    split_items,
    whole_number,
    with_shared_part_of_speech,
)
from lexicon.formats.language_check import check_languages
from lexicon.formats.language_codes import code_for_label
from lexicon.formats.markup import without_break_hints
from lexicon.formats.records import (
    ORIGINS,
    STATUSES,
    Extra,
    LanguageRecord,
    PairRecord,
    PairView,
    ReadOptions,
    Report,
    TermRecord,
)
from lexicon.formats.tables.bilingual import check_row_count, open_table
from lexicon.formats.tables.columns import Layout, heading_key, used_width
from lexicon.formats.tables.delimited import Row
from lexicon.formats.writers.spreadsheet import unguard

OMEGAT_SUFFIXES = (".txt", ".utf8", ".tab")
OWN_HEADINGS = frozenset({"concept", "source", "target", "origin", "frequency"})
HEADINGS = {
    "concept": ("concept", "concept_id", "conceptid", "entry_id", "cid", "entry", "id"),
    "definition": (
        "definition", "concept_definition", "def", "description", "meaning", "定義", "définition", "definición",
    ),
    "subject": (
        "subject", "subject_field", "entry_subject", "domain", "entry_domain", "concept_domain", "分野", "domaine",
    ),
    "part_of_speech": ("part_of_speech", "partofspeech", "pos", "品詞"),
    "note": (
        "note", "notes", "comment", "comments", "entry_note", "concept_note", "translator_comments", "備考", "コメント",
        "commentaire",
    ),
    "example": ("example", "term_example", "usage", "例文", "exemple"),
    **{name: (name,) for name in ("context", "frequency")},
}  # fmt: skip
OWN_ONLY = ("origin", "labels", "source_language", "target_language", "source_terms", "target_terms")
OTHER_SIDE = {"source": "target", "target": "source"}


class Details(NamedTuple):
    """By language: `source`, `target` or a code. A term that the row gives no status has none."""

    terms: Mapping[str, Sequence[TermRecord]]
    definitions: Mapping[str, str]
    extras: Sequence[Extra]
    status_is_the_rows: bool


class Entry(NamedTuple):
    """A usable row. Each side is its first term; `sources` and `targets` hold its synonyms too."""

    source: str
    target: str
    line: int
    sources: list[str]
    targets: list[str]
    fields: dict[str, str]
    details: Details | None = None


def read_entries(
    file: InputFile, is_workbook: bool, options: ReadOptions, report: Report, *, whole: bool = False
) -> Iterator[Entry]:
    """An entry for each row, with no terms where the row is blank or was skipped.

    Without `whole`, only pairs are read. With it, a row under a header may lack a language.
    """
    table = open_table(file, is_workbook, options, report, lambda rows: _without_comments(file, rows, report))
    layout = table.layout
    keys = [heading_key(cell) for cell in layout.header]
    is_own = set(keys) >= OWN_HEADINGS
    if is_own and "source_language" in keys and "target_language" in keys:
        # The language columns settle the direction.
        layout = replace(layout, source=keys.index("source"), target=keys.index("target"), named_languages=True)
    entries = _entries(file, layout, table.rows, is_own, whole, options, report)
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
    file: InputFile,
    layout: Layout,
    rows: Iterator[Row],
    is_own: bool,
    whole: bool,
    options: ReadOptions,
    report: Report,
) -> Iterator[Entry]:
    columns, plan = _columns(layout, is_own, options)
    is_guarded, has_lists = is_own and report.format != "xlsx", bool(layout.header) and not is_own
    width, whole = max(layout.width, len(layout.header), 3), whole and bool(layout.header)
    for line, cells in rows:
        if layout.header and report.format != "xlsx" and used_width(cells) > len(layout.header):
            report.skip("more cells than the header, so the columns cannot be told apart", file.where(line))
            cells = []
        cells += [""] * (width - len(cells))
        if not is_own:
            cells = list(map(without_break_hints, cells))
        if is_guarded:
            cells = [unguard(cell.strip()) for cell in cells]
        if has_lists:
            texts = [plan.texts(cells[column.at]) for column in plan.terms]
        else:
            tidied = (cells[c.at].strip() if is_own else " ".join(cells[c.at].split()) for c in plan.terms)
            texts = [[text] if text else [] for text in tidied]
        sides: dict[str, list[str]] = {"source": [], "target": []}
        for column, found in zip(plan.terms, texts, strict=True):
            sides.setdefault(column.language, []).extend(found)
        check_term_count(max(map(len, sides.values())), file.where(line))
        sources, targets = sides["source"], sides["target"]
        fields = {name: text for name, at in columns.items() if (text := cells[at].strip())}
        if not layout.header and fields and code_for_label(fields["note"], (options.source, options.target)):
            fields = {}  # DeepL's third column is a language.
        details = _details(plan, cells, texts) if whole and any(texts) else None
        if "source_language" in fields and "target_language" in fields:
            codes = (fields["source_language"], fields["target_language"])
            report.name_language(codes[0])
            report.name_language(codes[1])
            if is_reversed(file.name, codes, options):
                sources, targets, fields = targets, sources, _swap_fields(fields)
                details = details and details._replace(
                    terms=_swap_fields(details.terms), definitions=_swap_fields(details.definitions)
                )
        if not (sources and targets) and not (details or "source_terms" in fields or "target_terms" in fields):
            if sources or targets:
                report.skip("the target is empty" if sources else "the source is empty", file.where(line))
            sources = targets = []
        entry = Entry(
            sources[0] if sources else "", targets[0] if targets else "", line, sources, targets, fields, details
        )
        if layout.header:
            _note_unread(file, entry, report)
        yield entry


def _details(plan: Columns, cells: list[str], texts: list[list[str]]) -> Details:
    terms = defaultdict(list)
    for column, found in zip(plan.terms, texts, strict=True):
        for number, text in enumerate(found):
            details = term_details(column, cells, number, len(found))
            terms[column.language].append(TermRecord(text, details.pop("status", ""), **details))
    definitions = {language: text for language, at in plan.definitions if (text := cells[at].strip())}
    extras = [Extra(name, text, "") for name, at in plan.extras if (text := cells[at].strip())]
    return Details(terms, definitions, extras, plan.status_is_the_rows)


def _note_unread(file: InputFile, entry: Entry, report: Report) -> None:
    if (frequency := entry.fields.get("frequency")) and whole_number(frequency) is None:
        report.note(f"{file.where(entry.line)}: the frequency {quoted(frequency)} is no count, and was left out.")
    for terms in entry.details.terms.values() if entry.details else ():
        for words in filter(None, (unread(extra) for term in terms for extra in term.extras)):
            report.note(f"{file.name}: {words}")


def _columns(layout: Layout, is_own: bool, options: ReadOptions) -> tuple[dict[str, int], Columns]:
    """The column of each field of the concept or the pair, and what the other columns describe."""
    keys = ["" if at in (layout.source, layout.target) else heading_key(cell) for at, cell in enumerate(layout.header)]
    headings = HEADINGS | {name: (name,) for name in OWN_ONLY if is_own}

    def fields(taken: set[int]) -> dict[str, int]:
        places = {key: at for at, key in reversed(list(enumerate(keys))) if at not in taken}
        found = ((name, [places[key] for key in wanted if key in places]) for name, wanted in headings.items())
        return {name: at[0] for name, at in found if at}

    is_swapped = layout.source > layout.target and not layout.named_languages
    plan = plan_columns(layout, options, fields(set()), is_swapped=is_swapped)
    if not layout.header:
        return {} if 2 in (layout.source, layout.target) else {"note": 2}, plan
    columns = fields(plan.taken())
    plan.extras = [(name, at) for name, at in plan.extras if at not in columns.values()]
    return _swap_fields(columns) if is_swapped else columns, plan


def _swap_fields(fields: Mapping) -> dict:
    return {OTHER_SIDE.get(name[:6], name[:6]) + name[6:]: value for name, value in fields.items()}


def _combined(first: TermRecord, later: TermRecord) -> TermRecord:
    """A term that several rows describe. The first to say something stands."""
    lacking = {name: getattr(later, name) for name in ("status", *TERM_FIELDS) if not getattr(first, name)}
    return replace(first, extras=tuple(dict.fromkeys(first.extras + later.extras)), **lacking)


def _with_row_statuses(rows: list[Details]) -> list[Details]:
    """A row's status is that of the term beside it, unless only the other side tells such rows apart."""

    def is_contradicted(side: str, holder: str) -> bool:
        said = {(term.text, giver.status) for row in rows for term in row.terms[side] for giver in row.terms[holder]}
        return len({text for text, status in said if status}) < sum(bool(status) for _, status in said)

    for holder, other in OTHER_SIDE.items():
        is_pairs = all(len(row.terms.get(side, ())) == 1 for row in rows for side in SIDES)
        if is_pairs and is_contradicted(holder, holder) and not is_contradicted(other, holder):
            return [
                row._replace(
                    terms={
                        **row.terms,
                        holder: [replace(row.terms[holder][0], status="")],
                        other: [
                            replace(term, status=term.status or row.terms[holder][0].status)
                            for term in row.terms[other]
                        ],
                    }
                )
                for row in rows
            ]
    return rows


@dataclass
class _Draft:
    """A concept while its rows are gathered."""

    rows: list[Details] = field(default_factory=list)
    listed: dict[str, dict[str, TermRecord]] = field(default_factory=lambda: {"source": {}, "target": {}})
    texts: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    pairs: dict[tuple[str, str], PairRecord] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)
    is_own: bool = False

    def add(self, file: InputFile, entry: Entry) -> None:
        fields = entry.fields
        bare = {side: [TermRecord(text, "") for text in texts] for side, texts in zip(SIDES, entry[3:5], strict=True)}
        self.rows.append(entry.details or Details(bare, {}, (), False))
        self.is_own |= "source_language" in fields
        for side in SIDES:
            for term in _listed_terms(file, entry.line, fields.get(f"{side}_terms", "")):
                self.listed[side].setdefault(term.text, term)
        for language, terms in self.rows[-1].terms.items():
            self.texts[language].update(term.text for term in terms)
        check_term_count(max(map(len, (*self.texts.values(), *self.listed.values()))), file.where(entry.line))
        origin = bare_word(fields.get("origin", ""))
        if origin and origin not in ORIGINS:
            raise file.error(entry.line, f"the origin {quoted(origin)} is not one of {', '.join(ORIGINS)}. Correct it.")
        if origin or not ("source_terms" in fields or "target_terms" in fields):
            frequency, labels = whole_number(fields.get("frequency", "")), tuple(split_items(fields.get("labels", "")))
            for pair in implied_pairs(bare["source"], bare["target"]):
                self.pairs.setdefault(
                    (pair.source, pair.target),
                    PairRecord(pair.source, pair.target, origin or "imported", frequency, labels),
                )
        self.fields = {name: fields[name] for name in TEXT_FIELDS if name in fields} | self.fields

    def finish(self, concept_id: str) -> PairView:
        rows = _with_row_statuses(self.rows) if self.rows[0].status_is_the_rows else self.rows
        source, target, *others = (self.language(code, rows) for code in dict.fromkeys([*SIDES, *self.texts]))
        concept = concept_of(
            concept_id,
            source,
            target,
            pairs=self.all_pairs(source.terms, target.terms),
            extras=tuple(dict.fromkeys(extra for row in rows for extra in row.extras)),
            other_languages=tuple(language for language in others if language.terms),
            **self.fields | {"part_of_speech": part_of_speech_of(self.fields.get("part_of_speech", ""))},
        )
        return concept if self.is_own else with_shared_part_of_speech(concept)

    def all_pairs(self, sources: Sequence[TermRecord], targets: Sequence[TermRecord]) -> tuple[PairRecord, ...]:
        """A synonym on a row of its own translates the terms of the other rows."""
        pairs = tuple(self.pairs.values())
        alone = {
            side: {term.text for row in self.rows if not row.terms.get(other) for term in row.terms.get(side, ())}
            for side, other in OTHER_SIDE.items()
        }
        if self.is_own or not any(alone.values()):
            return pairs
        implied = (pair for pair in implied_pairs(sources, targets) if (pair.source, pair.target) not in self.pairs)
        return (*pairs, *(pair for pair in implied if pair.source in alone["source"] or pair.target in alone["target"]))

    def language(self, code: str, rows: Sequence[Details]) -> LanguageRecord:
        """The listed terms, then those that only rows have. A status in a row is the one that a person would edit."""
        listed = self.listed.get(code, {})
        heads = {form: term.text for term in listed.values() for form in term.inflections if form not in listed}
        found = {text: replace(term, status="") for text, term in listed.items()}
        for term in (term for row in rows for term in row.terms.get(code, ())):
            if term.text in heads:
                term = replace(term, text=heads[term.text], status="")
            found[term.text] = _combined(found[term.text], term) if term.text in found else term
        terms = tuple(
            term if term.status else replace(term, status=listed[text].status if text in listed else "admitted")
            for text, term in found.items()
        )
        return LanguageRecord(code, terms, next((row.definitions[code] for row in rows if code in row.definitions), ""))


def gather_concepts(file: InputFile, entries: Iterable[Entry]) -> Iterator[PairView]:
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
