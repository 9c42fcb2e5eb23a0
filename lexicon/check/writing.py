"""Checking the corpus, or a translation, against the lexicon, and storing the report as Parquet files."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from lexicon.check.finding import ListedTerms
from lexicon.data.builds import require_build
from lexicon.formats.corpus import CorpusFiles, read_corpus
from lexicon.formats.records import ReadOptions, Report
from lexicon.models import Project
from mlcore.consistency.batches import BATCH_SEGMENTS, Batch, corpus_batches, tokenized_batches
from mlcore.consistency.checking import MISALIGNED, MISSING, USE, Checker, Observation, with_untranslated
from mlcore.consistency.glossary import Glossary
from mlcore.errors import InputError
from mlcore.progress import Progress
from mlcore.records import Segment

STAGE = "Checking segments"
SEGMENTS_PER_GROUP = BATCH_SEGMENTS // 40
"""It divides a batch, so a segment's number tells its row group."""
TEXT, NUMBER = pa.string(), pa.int64()
SEGMENTS = pa.schema(dict.fromkeys(("source", "target", "file", "unit"), TEXT))
OBSERVED = {"kind": TEXT, "segment": NUMBER, "concept": NUMBER, "source_term": TEXT, "target_term": TEXT}
SPANS = dict.fromkeys(("source_spans", "target_spans"), pa.list_(pa.list_(pa.int32())))
USES = pa.schema(OBSERVED | SPANS)
FINDINGS = pa.schema(OBSERVED | {"id": TEXT, "rule": TEXT} | SPANS)
VARIANTS = pa.list_(pa.struct({"term": TEXT, "status": TEXT, "segments": NUMBER, "share": pa.float64()}))
CONCEPTS = pa.schema(
    {"concept": NUMBER, "identifier": TEXT, "source": TEXT, "target": TEXT, "keys": TEXT}
    | {"untranslatable": pa.list_(TEXT)}
    | {"source_variants": VARIANTS, "target_variants": VARIANTS, "uses": NUMBER, "departures": NUMBER}
    | dict.fromkeys(("inconsistency", "score", "source_score"), pa.float64())
)
CONFIDENCE_Z = 1.96


class _Lexicon(ListedTerms):
    def variants(self, concept: int, side: str, counts: Counter[str]) -> list[dict[str, Any]]:
        statuses, total = self.statuses[concept, side], counts.total()
        return [
            {
                "term": term,
                "status": statuses.get(term) or self.statuses[concept, "source"][term],
                "segments": count,
                "share": count / total,
            }
            for term, count in sorted(counts.items(), key=lambda entry: (-entry[1], entry[0]))
        ]

    def summary(self, concept: int, sources: Counter[str], targets: Counter[str]) -> dict[str, Any]:
        uses = targets.total()
        return {
            "concept": concept,
            "identifier": self.identifiers[concept],
            "source": self.leading(concept, "source"),
            "target": self.leading(concept, "target"),
            "keys": "\n".join(self.keys[concept]),
            "untranslatable": self.untranslatable[concept],
            "source_variants": self.variants(concept, "source", sources),
            "target_variants": self.variants(concept, "target", targets),
            "uses": uses,
            "departures": _departures(targets),
            "inconsistency": _departures(targets) / uses if uses else 0,
            "score": _score(targets),
            "source_score": _score(sources),
        }


def _departures(counts: Counter[str]) -> int:
    return counts.total() - max(counts.values(), default=0)


def _score(counts: Counter[str]) -> float:
    """Wilson's lower bound on the share outside the commonest variant, so that 1 in 2 ranks below 400 in 1,000."""
    departures, total, z = _departures(counts), counts.total(), CONFIDENCE_Z
    if not departures:
        return 0
    spread = z * math.sqrt(departures * (total - departures) / total + z * z / 4)
    return (departures + z * z / 2 - spread) / (total + z * z)


def _fingerprint(*parts: str) -> str:
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=8).hexdigest()


def _ids(project: Project, finding: Observation, segment: Segment) -> tuple[str, str]:
    """Ids name the term and the text, so a dismissal holds in any file and outlives merges and rebuilds."""
    kind = MISSING if finding.kind == MISALIGNED else finding.kind  # the same finding, whatever text surrounds it
    rule = _fingerprint(kind, *project.pair_key(finding.source_term, finding.target_term))
    return _fingerprint(rule, " ".join(segment.source.split()), " ".join(segment.target.split())), rule


class _Observations:
    """Gathered as flat lists. A list for each of a million rows would keep the garbage collector busy."""

    def __init__(self) -> None:
        self.cells: list[str | int] = []
        self.offsets: tuple[list[int], list[int]] = ([], [])
        self.ends: tuple[list[int], list[int]] = ([0], [0])

    def add(self, observation: Observation, *ids: str) -> None:
        self.cells += observation[:-2] + ids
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


def _write(project: Project, batches: Iterable[Batch], folder: Path) -> dict[str, Any]:
    lexicon = _Lexicon(project)
    if not lexicon.identifiers:
        raise InputError("The lexicon is empty, so there is nothing to check. Keep some terms, or import a glossary.")
    source, target, senses = project.language("source"), project.language("target"), lexicon.senses
    targets = with_untranslated(target, senses["source"], senses["target"])
    checker = Checker(Glossary(source, senses["source"]), Glossary(target, targets))
    counts: dict[int, dict[str, Counter[str]]] = defaultdict(lambda: {"source": Counter(), "target": Counter()})
    met, checked = set(), 0
    with (
        pq.ParquetWriter(folder / "segments.parquet", SEGMENTS, compression="zstd") as segments,
        pq.ParquetWriter(folder / "findings.parquet", FINDINGS) as findings,
        pq.ParquetWriter(folder / "uses.parquet", USES) as uses,
    ):
        for batch in batches:
            used, found = _Observations(), _Observations()
            for each in checker.check(*batch, checked):
                met.add(each.concept)
                if each.kind == USE:
                    used.add(each)
                else:
                    found.add(each, *_ids(project, each, batch.segments[each.segment - checked]))
            table = used.table(USES)
            for side in ("source", "target"):
                grouped = table.group_by(["concept", f"{side}_term"], use_threads=False)
                for row in grouped.aggregate([("segment", "count_distinct")]).to_pylist():
                    counts[row["concept"]][side][row[f"{side}_term"]] += row["segment_count_distinct"]
            uses.write_table(table)
            findings.write_table(found.table(FINDINGS))
            texts = {name: [getattr(segment, name) for segment in batch.segments] for name in SEGMENTS.names}
            segments.write_table(pa.table(texts, schema=SEGMENTS), SEGMENTS_PER_GROUP)
            checked += len(batch.segments)
    rows = [lexicon.summary(concept, *counts[concept].values()) for concept in sorted(met)]
    pq.write_table(pa.Table.from_pylist(rows, CONCEPTS), folder / "concepts.parquet")
    return {"segments": checked, "concepts": len(lexicon.identifiers), "concepts_used": len(rows)}


def check_corpus(project: Project, folder: Path, progress: Progress) -> dict[str, Any]:
    """Of the current build, in which identical segments stand once."""
    corpus = require_build(project.pair()).concordance
    if not corpus:
        raise InputError("The project has no parallel text to check. Add some and build, or check a translated file.")

    def watched() -> Iterator[Batch]:
        progress(STAGE, 0)
        for number, batch in enumerate(corpus_batches(corpus)):
            progress(STAGE, number * BATCH_SEGMENTS / len(corpus))
            yield batch

    return _write(project, watched(), folder) | {"build": project.current_build_id}


def check_translation(
    project: Project, files: CorpusFiles, options: ReadOptions, folder: Path, progress: Progress
) -> dict[str, Any]:
    """Of any file that could be imported as a corpus. Nothing is added to the project."""
    report = Report()
    segments = read_corpus(files, options, report, progress)
    summary = _write(
        project, tokenized_batches(segments, project.language("source"), project.language("target")), folder
    )
    return summary | {"skipped": report.skipped_reasons, "notes": report.notes}
