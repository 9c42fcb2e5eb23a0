"""A stored report: its ranked concepts, their sentences, and the findings that nobody has dismissed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexicon.check.writing import SEGMENTS_PER_GROUP
from lexicon.models import Project
from mlcore.consistency.checking import DEPRECATED, MISALIGNED, MISSING
from mlcore.corpus.arrays import is_first
from mlcore.errors import InputError

KINDS = (DEPRECATED, MISSING)
ALL_KINDS = (*KINDS, MISALIGNED)
RANKINGS = {"share": "score", "count": "departures", "source": "source_score"}
LEADING = ("concept", "identifier", "source", "target", "untranslatable")
ROWS_AT_ONCE = 5000
Row = dict[str, Any]


def _read(path: Path, **options: Any) -> pa.Table:
    return pq.read_table(path, partitioning=None, use_threads=False, **options)


# A report's files never change, and a reviewer pages through one report at a time.
_remembered = lru_cache(maxsize=2)(_read)


class Rows(Sequence[Row]):
    """A table as a paginator takes it. With `report`, each row gets its segment and its concept's leading terms."""

    def __init__(self, table: pa.Table, report: "StoredReport | None" = None) -> None:
        self.table, self.report = table, report

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, int):
            return self[place : place + 1][0]
        rows = self.table[place].to_pylist()
        return self.report.completed(rows) if self.report else rows

    def __iter__(self) -> Iterator[Row]:
        for start in range(0, len(self), ROWS_AT_ONCE):
            yield from self[start : start + ROWS_AT_ONCE]


class StoredReport:
    def __init__(self, project: Project, folder: Path) -> None:
        self.project, self.folder = project, folder
        if not (folder / "concepts.parquet").exists():
            raise InputError("The files of this report are gone. Run the check again.")

    @property
    def _concepts(self) -> pa.Table:
        return _remembered(self.folder / "concepts.parquet")

    @cached_property
    def _findings(self) -> pa.Table:
        table = _remembered(self.folder / "findings.parquet")
        dismissed = pa.array(self.project.dismissals.values_list("fingerprint", flat=True), pa.string())
        whole_rule = pc.is_in(table["rule"], dismissed)
        table = table.append_column("whole_rule", whole_rule)
        return table.append_column("dismissed", pc.or_(whole_rule, pc.is_in(table["id"], dismissed)))

    def _uses(self, wanted: pc.Expression) -> pa.Table:
        return _read(self.folder / "uses.parquet", filters=wanted)

    def _matching(self, text: str) -> pa.Table:
        if not text.strip():
            return self._concepts
        source, target = (pc.match_substring(self._concepts["keys"], key) for key in self.project.pair_key(text, text))
        return self._concepts.filter(pc.or_(source, target))

    def concept(self, concept_id: int) -> Row | None:
        return next(iter(self._concepts.filter(pc.field("concept") == concept_id).to_pylist()), None)

    def ranking(self, by: str = "share", text: str = "", *, varied_only: bool = True) -> Rows:
        """The least consistent concepts first."""
        if by not in RANKINGS:
            raise InputError(f"Rank by one of {', '.join(RANKINGS)}.")
        table = self._matching(text).filter(pc.field(RANKINGS[by] if varied_only else "uses") > 0)
        return Rows(table.sort_by([(RANKINGS[by], "descending"), ("uses", "descending"), ("concept", "ascending")]))

    def findings(self, kind: str = "", *, concept: int = 0, text: str = "", dismissed: bool = False) -> Rows:
        """In the order of the text. Those set apart come only when they are asked for, or were dismissed."""
        if kind and kind not in ALL_KINDS:
            raise InputError(f"A finding is one of {', '.join(ALL_KINDS)}.")
        kinds = [kind] if kind else ALL_KINDS if dismissed else KINDS
        wanted = self._about(concept, text) & (pc.field("dismissed") == dismissed) & pc.field("kind").isin(kinds)
        return Rows(self._findings.filter(wanted), self)

    def _about(self, concept: int, text: str) -> pc.Expression:
        wanted = pc.field("concept") == concept if concept else pc.scalar(True)
        return wanted & pc.field("concept").isin(self._matching(text)["concept"]) if text.strip() else wanted

    def counts(self, *, concept: int = 0, text: str = "") -> dict[str, int]:
        table = self._findings.select(["kind", "concept", "dismissed"]).filter(self._about(concept, text))
        counts = dict.fromkeys([*KINDS, "dismissed"], 0)
        for row in table.group_by(["kind", "dismissed"], use_threads=False).aggregate([([], "count_all")]).to_pylist():
            if row["dismissed"] or row["kind"] in KINDS:
                counts["dismissed" if row["dismissed"] else row["kind"]] += row["count_all"]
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
        return Rows(table.take(pc.sort_indices(doubt)), self)

    def commonest(self, findings: Rows, most: int) -> list[Row]:
        """The terms with the most of these findings."""
        keys = ["rule", "kind", "source_term", "target_term"]
        grouped = findings.table.group_by(keys, use_threads=False).aggregate([("concept", "min"), ([], "count_all")])
        return grouped.filter(pc.field("count_all") > 1).sort_by([("count_all", "descending")])[:most].to_pylist()

    def sentences(self, concept: int, side: str, term: str) -> Rows:
        """The segments that use a variant."""
        table = self._uses((pc.field("concept") == concept) & (pc.field(f"{side}_term") == term))
        return Rows(table.filter(is_first(table["segment"].to_numpy())), self)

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
        return Rows(table.take(pa.array(kept, pa.int64())), self)

    def completed(self, rows: list[Row]) -> list[Row]:
        wanted = pa.array({row["concept"] for row in rows}, pa.int64())
        named = self._concepts.filter(pc.field("concept").isin(wanted))
        columns = [name for name in LEADING if name in named.column_names]  # an earlier release's reports have fewer
        leading = {row["concept"]: row for row in named.select(columns).to_pylist()}
        with pq.ParquetFile(self.folder / "segments.parquet") as file:
            group = lru_cache(1)(lambda number: file.read_row_group(number, use_threads=False).to_pydict())
            for row in sorted(rows, key=lambda row: row["segment"]):
                number, place = divmod(row["segment"], SEGMENTS_PER_GROUP)
                row |= {name: values[place] for name, values in group(number).items()}
                row["leading"] = leading[row["concept"]]
                row["untranslatable"] = row["source_term"] in row["leading"].get("untranslatable", ())
        return rows
