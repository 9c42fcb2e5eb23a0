"""Checking the corpus, or a translation, against the term base, and storing each language's report as Parquet."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lexicon.check.delivery import by_language, read_delivery
from lexicon.check.findings import fingerprints, segments_of, words_used
from lexicon.check.project_terms import project_terms
from lexicon.check.term_list import TermList
from lexicon.data.builds import require_build
from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.records import Message, ReadOptions, Report
from lexicon.models import LanguagePair, Project
from mlcore.consistency.batches import BATCH_SEGMENTS, Batch, corpus_batches, tokenized_batches
from mlcore.consistency.checking import USE, Observation
from mlcore.errors import InputError
from mlcore.progress import Progress

STAGE = "Checking segments"
SEGMENTS_PER_GROUP = BATCH_SEGMENTS // 40
"""It divides a batch, so a segment's number tells its row group."""
TEXT, NUMBER = pa.string(), pa.int64()
SEGMENTS = pa.schema(dict.fromkeys(("source", "target", "file", "unit"), TEXT) | {"line": NUMBER})
OBSERVED = {"kind": TEXT, "segment": NUMBER, "concept": NUMBER, "source_term": TEXT, "target_term": TEXT}
SPANS = dict.fromkeys(("source_spans", "target_spans"), pa.list_(pa.list_(pa.int32())))
USES = pa.schema(OBSERVED | SPANS)
FINDINGS = pa.schema(OBSERVED | dict.fromkeys(("id", "rule", "group"), TEXT) | {"used": pa.list_(TEXT)} | SPANS)
VARIANTS = pa.list_(pa.struct({"term": TEXT, "status": TEXT, "segments": NUMBER, "share": pa.float64()}))
CONCEPTS = pa.schema(
    {"concept": NUMBER, "identifier": TEXT, "source": TEXT, "target": TEXT, "keys": TEXT}
    | {"untranslatable": pa.list_(TEXT)}
    | {"source_variants": VARIANTS, "target_variants": VARIANTS, "uses": NUMBER, "departures": NUMBER}
    | dict.fromkeys(("inconsistency", "score", "source_score"), pa.float64())
)
CONFIDENCE_Z = 1.96


def _departures(counts: Counter[str]) -> int:
    return counts.total() - max(counts.values(), default=0)


def _score(counts: Counter[str]) -> float:
    """Wilson's lower bound on the share outside the commonest variant, so that 1 in 2 ranks below 400 in 1,000."""
    departures, total, z = _departures(counts), counts.total(), CONFIDENCE_Z
    if not departures:
        return 0
    spread = z * math.sqrt(departures * (total - departures) / total + z * z / 4)
    return (departures + z * z / 2 - spread) / (total + z * z)


class _Observations:
    """Gathered as flat lists. A list for each of a million rows would keep the garbage collector busy."""

    def __init__(self) -> None:
        self.cells: list[Any] = []
        self.offsets: tuple[list[int], list[int]] = ([], [])
        self.ends: tuple[list[int], list[int]] = ([0], [0])

    def add(self, observation: Observation, *more: Any) -> None:
        self.cells += observation[:-2] + more
        for spans, offsets, ends in zip(
            (observation.source_spans, observation.target_spans), self.offsets, self.ends, strict=True
        ):
            for span in spans:
                offsets += span
            ends.append(len(offsets) // 2)

    def table(self, schema: pa.Schema) -> pa.Table:
        width = len(schema) - 2
        spans = [
            pa.ListArray.from_arrays(
                ends, pa.ListArray.from_arrays(np.arange(0, len(offsets) + 1, 2), pa.array(offsets, pa.int32()))
            )
            for offsets, ends in zip(self.offsets, self.ends, strict=True)
        ]
        return pa.table([*(self.cells[column::width] for column in range(width)), *spans], schema=schema)


class _Tables:
    """One language's report, in a folder named for its pair."""

    def __init__(self, pair: LanguagePair, terms: TermList, folder: Path, preferred: bool, stack: ExitStack) -> None:
        self.pair, self.terms, self.folder = pair, terms, folder / str(pair.pk)
        self.checker = terms.checker(pair.source, pair.target, demands_preferred=preferred)
        self.counts: dict[int, dict[str, Counter[str]]] = defaultdict(
            lambda: {"source": Counter(), "target": Counter()}
        )
        self.met: set[int] = set()
        self.checked = 0
        self.folder.mkdir()
        self.files = {
            name: stack.enter_context(pq.ParquetWriter(self.folder / f"{name}.parquet", schema, compression="zstd"))
            for name, schema in (("segments", SEGMENTS), ("findings", FINDINGS), ("uses", USES))
        }

    def add(self, batch: Batch, texts: Sequence[Message]) -> None:
        used, found = _Observations(), _Observations()
        for each in self.checker.check(*batch, self.checked):
            self.met.add(each.concept)
            if each.kind == USE:
                used.add(each)
            else:
                text = texts[each.segment - self.checked]
                found.add(each, *fingerprints(each, text), words_used(each, text))
        table = used.table(USES)
        for side in ("source", "target"):
            grouped = table.group_by(["concept", f"{side}_term"], use_threads=False)
            for row in grouped.aggregate([("segment", "count_distinct")]).to_pylist():
                self.counts[row["concept"]][side][row[f"{side}_term"]] += row["segment_count_distinct"]
        self.files["uses"].write_table(table)
        self.files["findings"].write_table(found.table(FINDINGS))
        columns = {name: [getattr(text, name) for text in texts] for name in SEGMENTS.names}
        self.files["segments"].write_table(pa.table(columns, schema=SEGMENTS), SEGMENTS_PER_GROUP)
        self.checked += len(texts)

    def finish(self) -> dict[str, Any]:
        rows = [self._summary(concept, *self.counts[concept].values()) for concept in sorted(self.met)]
        pq.write_table(pa.Table.from_pylist(rows, CONCEPTS), self.folder / "concepts.parquet")
        listed = self.terms.senses(self.pair.source).keys() | self.terms.senses(self.pair.target).keys()
        translated = len(self.checker.target.usable)
        return {"segments": self.checked, "concepts": len(listed), "concepts_used": len(rows), "translated": translated}

    def _variants(self, concept: int, code: str, counts: Counter[str]) -> list[dict[str, Any]]:
        statuses = self.terms.statuses(concept, self.pair.source) | self.terms.statuses(concept, code)
        return [
            {"term": term, "status": statuses[term], "segments": count, "share": count / counts.total()}
            for term, count in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))
        ]

    def _summary(self, concept: int, sources: Counter[str], targets: Counter[str]) -> dict[str, Any]:
        pair, uses = self.pair, targets.total()
        keys = (
            pair.language(side).key(sense.spelling)
            for side in ("source", "target")
            for sense in self.terms.senses(pair.code(side)).get(concept, ())
        )
        return self.terms.names(concept, pair.source, pair.target)._asdict() | {
            "concept": concept,
            "keys": "\n".join(keys),
            "source_variants": self._variants(concept, pair.source, sources),
            "target_variants": self._variants(concept, pair.target, targets),
            "uses": uses,
            "departures": _departures(targets),
            "inconsistency": _departures(targets) / uses if uses else 0,
            "score": _score(targets),
            "source_score": _score(sources),
        }


def _terms(project: Project, proposed: bool) -> TermList:
    terms = project_terms(project, proposed=proposed)
    if not any(map(terms.senses, (project.source, *project.targets))):
        raise InputError("The term base is empty, so there is nothing to check. Keep some terms, or import a glossary.")
    return terms


def _result(tables: Iterable[_Tables]) -> dict[str, Any]:
    pairs = {str(each.pair.pk): each.finish() for each in tables}
    return {"pairs": pairs, "segments": sum(each["segments"] for each in pairs.values())}


def check_corpus(
    project: Project, target: str, folder: Path, progress: Progress, *, preferred: bool = False, proposed: bool = False
) -> dict[str, Any]:
    """Of the current builds, in which identical segments stand once. With no target, of every language that has one."""
    built = [pair for pair in project.active_pairs if pair.current_build_id] or project.active_pairs[:1]
    builds = {pair: require_build(pair) for pair in ([project.pair(target)] if target else built)}
    corpora = {pair: build.concordance for pair, build in builds.items() if build.concordance}
    if not corpora:
        raise InputError("The project has no parallel text to check. Add some and build, or check a translated file.")
    terms, total, tables = _terms(project, proposed), sum(map(len, corpora.values())), []
    with ExitStack() as stack:
        for pair, corpus in corpora.items():
            tables.append(_Tables(pair, terms, folder, preferred, stack))
            for batch in corpus_batches(corpus):
                progress(STAGE, sum(each.checked for each in tables) / total)
                texts = [
                    Message(s.source, s.target, pair.source, pair.target, s.file, 0, s.unit) for s in batch.segments
                ]
                tables[-1].add(batch, texts)
    return _result(tables) | {"builds": {str(pair.pk): pair.current_build_id for pair in corpora}}


def check_translation(
    project: Project,
    files: CorpusFiles,
    options: ReadOptions,
    folder: Path,
    progress: Progress,
    *,
    preferred: bool = False,
    proposed: bool = False,
) -> dict[str, Any]:
    """Of any file that could be imported as a corpus. Nothing is added to the project."""
    terms, report, tables = _terms(project, proposed), Report(), {}
    with ExitStack() as stack:
        for texts in by_language(read_delivery(files, options, project.targets, report)):
            pair = project.pair(texts[0].language)
            progress(f"{STAGE}: {report.rows:,} read", report.rows / (report.rows + BATCH_SEGMENTS))
            if pair not in tables:
                tables[pair] = _Tables(pair, terms, folder, preferred, stack)
            for batch in tokenized_batches(segments_of(texts), pair.language("source"), pair.language("target")):
                tables[pair].add(batch, texts)
    return _result(tables.values()) | {"skipped": report.skipped_reasons, "notes": report.notes}
