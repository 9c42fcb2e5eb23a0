"""One language's stored report: its findings with what people did about them, and its concepts' variants."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexicon.check.findings import (
    ACCEPTED,
    COUNTED,
    DISMISSED,
    OPEN,
    REPLACED,
    TITLES,
    Finding,
    Fingerprints,
    finding_of,
    group_of,
)
from lexicon.check.report_writer import SEGMENTS_PER_GROUP
from lexicon.check.term_list import ConceptNames
from lexicon.formats.records import Message
from lexicon.models import ConceptTerm, LanguagePair
from mlcore.consistency.checking import DEPRECATED, MISALIGNED, MISSING, Observation
from mlcore.consistency.replacements import Edit
from mlcore.corpus.arrays import is_first
from mlcore.errors import InputError

IN_THE_FILE = (OPEN, REPLACED)
RANKINGS = {"share": "score", "count": "departures", "source": "source_score"}
ROWS_AT_ONCE = 5000
Row = dict[str, Any]


def _read(path: Path, **options: Any) -> pa.Table:
    return pq.read_table(path, partitioning=None, use_threads=False, **options)


# A report's files never change, and a reviewer pages through one report at a time.
_remembered = lru_cache(maxsize=2)(_read)


class Rows(Sequence[Any]):
    """A table as a paginator takes it. `complete` turns a page of its rows into what is shown."""

    def __init__(self, table: pa.Table, complete: Callable[[list[Row]], list[Any]] = list) -> None:
        self.table, self.complete = table, complete

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, int):
            return self[place : place + 1][0]
        return self.complete(self.table[place].to_pylist())

    def __iter__(self) -> Iterator[Any]:
        for start in range(0, len(self), ROWS_AT_ONCE):
            yield from self[start : start + ROWS_AT_ONCE]


class Group(NamedTuple):
    """The findings of one kind about one term, in which the same words were used."""

    concept: int
    findings: Rows
    """In every state."""
    states: Counter[str]
    forms: list[tuple[str, int]]
    """The words as they were written in the open ones, the commonest first."""
    rank: int = 0


class StoredReport:
    def __init__(self, pair: LanguagePair, folder: Path, made_at: datetime | None = None) -> None:
        self.pair, self.folder, self.made_at = pair, folder, made_at
        if not (folder / "concepts.parquet").exists():
            raise InputError("The files of this report are gone. Run the check again.")

    @property
    def _concepts(self) -> pa.Table:
        return _remembered(self.folder / "concepts.parquet")

    @cached_property
    def _replacements(self) -> dict[str, list[list[Any]]]:
        return dict(self.pair.replacements.values_list("fingerprint", "edits"))

    @cached_property
    def _findings(self) -> pa.Table:
        table = _remembered(self.folder / "findings.parquet")
        if "group" not in table.column_names:  # an earlier release made it, and did not seek the words used
            groups = pc.if_else(pc.equal(table["kind"], MISALIGNED), table["id"], table["rule"])
            table = table.append_column("group", pa.array(groups.to_pylist(), pa.string()))
            table = table.append_column("used", pa.array([[]] * len(table), pa.list_(pa.string())))

        def among(fingerprints: Any, *columns: str) -> np.ndarray:
            listed = pa.array(fingerprints, pa.string())
            return np.any([pc.is_in(table[name], listed).to_numpy() for name in columns], axis=0)

        states = {
            REPLACED: among(list(self._replacements), "id"),
            DISMISSED: among(list(self.pair.dismissals.values_list("fingerprint", flat=True)), *Fingerprints._fields),
            ACCEPTED: among(self._accepted_groups(table), "group"),
        }
        return table.append_column("state", pa.array(np.select(list(states.values()), list(states), OPEN), pa.string()))

    def _accepted_groups(self, table: pa.Table) -> list[str]:
        if not self.made_at:
            return []
        pair, groups = self.pair, []
        terms = ConceptTerm.objects.in_force(pair.project).filter(concept__changed_at__gt=self.made_at)
        terms = terms.filter(term__language__in=[pair.source, pair.target]).exclude(status=DEPRECATED)
        usable, cased = defaultdict(list), set()
        for pk, *term, is_cased in terms.values_list("concept", "term__language", "term__text", "case_sensitive"):
            usable[pk].append(tuple(term))
            cased.update([pk] * is_cased)
        about = table.filter(pc.field("concept").isin(pa.array(usable, pa.int64())))
        columns = ["kind", "concept", "rule", "group", "source_term", "target_term"]
        for row in about.group_by(columns, use_threads=False).aggregate([]).to_pylist():
            kind, pk, rule, group, source, target = map(row.get, columns)
            if kind == DEPRECATED:
                groups += [group] * (((pair.source, source) if source else (pair.target, target)) in usable[pk])
            elif kind == MISSING and pk not in cased:  # a group's words are the same in any case
                groups += (group_of(rule, code, text) for code, text in usable[pk] if code == pair.target)
        return groups

    def _uses(self, wanted: pc.Expression) -> pa.Table:
        return _read(self.folder / "uses.parquet", filters=wanted)

    def _matching(self, text: str) -> pa.Table:
        if not text.strip():
            return self._concepts
        source, target = (pc.match_substring(self._concepts["keys"], key) for key in self.pair.pair_key(text, text))
        return self._concepts.filter(pc.or_(source, target))

    def concept(self, concept_id: int) -> Row | None:
        return next(iter(self._concepts.filter(pc.field("concept") == concept_id).to_pylist()), None)

    def ranking(self, by: str = "share", text: str = "", *, varied_only: bool = True) -> Rows:
        """The least consistent concepts first."""
        if by not in RANKINGS:
            raise InputError(f"Rank by one of {', '.join(RANKINGS)}.")
        table = self._matching(text).filter(pc.field(RANKINGS[by] if varied_only else "uses") > 0)
        return Rows(table.sort_by([(RANKINGS[by], "descending"), ("uses", "descending"), ("concept", "ascending")]))

    def findings(
        self,
        kinds: Collection[str] = COUNTED,
        states: Collection[str] = IN_THE_FILE,
        *,
        concept: int = 0,
        text: str = "",
    ) -> Rows:
        """In the order of the text."""
        wanted = self._about(concept, text) & pc.field("state").isin(list(states)) & pc.field("kind").isin(list(kinds))
        return Rows(self._findings.filter(wanted), self.as_findings)

    def named(self, fingerprint: str) -> Rows:
        """A group's findings, or those with one id."""
        is_named = (pc.field("id") == fingerprint) | (pc.field("group") == fingerprint)
        return Rows(self._findings.filter(is_named), self.as_findings)

    def in_the_sentence_of(self, finding: Finding) -> Rows:
        segment = self.named(finding.id).table["segment"][0]
        return Rows(self._findings.filter(pc.field("segment") == segment), self.as_findings)

    def _about(self, concept: int, text: str) -> pc.Expression:
        wanted = pc.field("concept") == concept if concept else pc.scalar(True)
        return wanted & pc.field("concept").isin(self._matching(text)["concept"]) if text.strip() else wanted

    def counts(self, states: Collection[str] = IN_THE_FILE, *, concept: int = 0, text: str = "") -> dict[str, int]:
        """Those in these states by their kind, and the others by their state."""
        table = self._findings.select(["kind", "concept", "state"]).filter(self._about(concept, text))
        counts = dict.fromkeys([*TITLES, *(each for each in (REPLACED, ACCEPTED, DISMISSED) if each not in states)], 0)
        for row in table.group_by(["kind", "state"], use_threads=False).aggregate([([], "count_all")]).to_pylist():
            counts[row["kind" if row["state"] in states else "state"]] += row["count_all"]
        return counts

    def likeliest_first(self, findings: Rows) -> Rows:
        """First a deprecated term opposite its concept, and a missing translation of a term that seldom lacks one."""
        table = findings.table
        missing = self._findings.select(["kind", "rule", "concept", "source_term"]).filter(pc.field("kind") == MISSING)
        terms = missing.group_by(["rule", "concept", "source_term"], use_threads=False).aggregate([([], "count_all")])
        concepts = self._concepts.filter(pc.field("concept").isin(terms["concept"]))
        uses = {
            (row["concept"], variant["term"]): variant["segments"]
            for row in concepts.select(["concept", "source_variants"]).to_pylist()
            for variant in row["source_variants"]
        }
        lacking = [
            row["count_all"] / (1 + uses.get((row["concept"], row["source_term"]), 0)) for row in terms.to_pylist()
        ]
        one_sided = pc.min_element_wise(
            *(pc.list_value_length(table[f"{side}_spans"]) for side in ("source", "target"))
        )
        doubt = pc.coalesce(
            pa.array(lacking, pa.float64()).take(pc.index_in(table["rule"], terms["rule"].combine_chunks())),
            pc.equal(one_sided, 0).cast(pa.float64()),
        )
        return Rows(table.take(pc.sort_indices(doubt)), self.as_findings)

    def groups(self, findings: Rows, state: str, *, largest_first: bool) -> Rows:
        """Those with a finding in that state. Ranks do not depend on states, so no answer moves a later page."""
        table = findings.table
        places = {"place": np.arange(len(table)), "is_wanted": pc.equal(table["state"], state)}
        grouped = pa.table({"group": table["group"], **places}).group_by("group", use_threads=False)
        listed = grouped.aggregate([("place", "list"), ("place", "min"), ("is_wanted", "any"), ([], "count_all")])
        listed = listed.sort_by([("count_all", "descending")] * largest_first + [("place_min", "ascending")])
        listed = listed.append_column("rank", pa.array(np.arange(len(listed)))).filter(pc.field("is_wanted_any"))
        return Rows(listed, lambda rows: [self.group(table.take(row["place_list"]), row["rank"]) for row in rows])

    def group(self, own: pa.Table, rank: int = 0) -> Group:
        forms = Counter(pc.list_flatten(own.filter(pc.field("state") == OPEN)["used"]).to_pylist())
        states = Counter(own["state"].to_pylist())
        return Group(own["concept"][0].as_py(), Rows(own, self.as_findings), states, forms.most_common(), rank)

    def sentences(self, concept: int, side: str, term: str) -> Rows:
        """The segments that use a variant."""
        table = self._uses((pc.field("concept") == concept) & (pc.field(f"{side}_term") == term))
        return Rows(table.filter(is_first(table["segment"].to_numpy())), self._with_segments)

    def examples(self, most: int) -> Rows:
        """For each concept that is translated in several ways, the first few segments of each translation."""
        table = self._uses(pc.field("concept").isin(self.ranking().table["concept"]))
        seen: Counter[tuple[int, str]] = Counter()
        previous: dict[tuple[int, str], int] = {}
        kept = []
        columns = (table[name].to_pylist() for name in ("concept", "target_term", "segment"))
        for place, (concept, term, segment) in enumerate(zip(*columns, strict=True)):
            if seen[concept, term] < most and previous.get((concept, term)) != segment:
                seen[concept, term] += 1
                previous[concept, term] = segment
                kept.append(place)
        return Rows(table.take(pa.array(kept, pa.int64())), self._with_segments)

    def _with_segments(self, rows: list[Row]) -> list[Row]:
        """Each row gets its segment, and its concept's names."""
        wanted = pa.array({row["concept"] for row in rows}, pa.int64())
        named = self._concepts.filter(pc.field("concept").isin(wanted))
        # An earlier release's reports have fewer columns.
        columns = [name for name in ("concept", *ConceptNames._fields) if name in named.column_names]
        names = {row.pop("concept"): ConceptNames(**row) for row in named.select(columns).to_pylist()}
        with pq.ParquetFile(self.folder / "segments.parquet") as file:
            group = lru_cache(1)(lambda number: file.read_row_group(number, use_threads=False).to_pydict())
            for row in sorted(rows, key=lambda row: row["segment"]):
                number, place = divmod(row["segment"], SEGMENTS_PER_GROUP)
                row |= {name: values[place] for name, values in group(number).items()} | {
                    "names": names[row["concept"]]
                }
        return rows

    def as_findings(self, rows: list[Row]) -> list[Finding]:
        languages, replaced = (self.pair.source, self.pair.target), defaultdict[int, dict[str, list[Edit]]](dict)
        is_beside = pc.field("segment").isin(pa.array([row["segment"] for row in rows], pa.int64()))
        for row in self._findings.filter(is_beside & (pc.field("state") == REPLACED)).to_pylist():
            replaced[row["segment"]][row["id"]] = [Edit(*each) for each in self._replacements[row["id"]]]
        return [
            finding_of(
                Observation(*map(row.__getitem__, Observation._fields)),
                Message(row["source"], row["target"], *languages, row["file"], row.get("line", 0), row["unit"]),
                row["names"],
                Fingerprints(*map(row.__getitem__, Fingerprints._fields)),
            )._replace(state=row["state"], replacements=replaced[row["segment"]])
            for row in self._with_segments(rows)
        ]
