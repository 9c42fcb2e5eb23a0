"""Checking the corpus, or a translation, against the lexicon, and storing the report as Parquet files."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from lexicon.builds import require_build
from lexicon.formats.corpus import CorpusFiles, read_corpus
from lexicon.formats.records import ReadOptions, Report
from lexicon.models import ConceptTerm, Project
from mlcore.consistency.batches import BATCH_SEGMENTS, Batch, corpus_batches, tokenized_batches
from mlcore.consistency.checking import USE, Checker, Observation, Sense
from mlcore.errors import InputError
from mlcore.progress import Progress
from mlcore.records import Segment

Status = ConceptTerm.Status
STAGE = "Checking segments"
SEGMENTS_PER_GROUP = BATCH_SEGMENTS // 40
"""It divides a batch, so a segment's number tells its row group."""
TEXT, NUMBER = pa.string(), pa.int64()
SEGMENTS = pa.schema(dict.fromkeys(("source", "target", "file", "unit"), TEXT))
OBSERVATIONS = pa.schema(
    {"kind": TEXT, "segment": NUMBER, "concept": NUMBER, "source_term": TEXT, "target_term": TEXT}
    | dict.fromkeys(("source_spans", "target_spans"), pa.list_(pa.list_(pa.int32())))
    | {"id": TEXT, "rule": TEXT}
)
VARIANTS = pa.list_(pa.struct({"term": TEXT, "status": TEXT, "segments": NUMBER, "share": pa.float64()}))
CONCEPTS = pa.schema(
    {"concept": NUMBER, "identifier": TEXT, "source": TEXT, "target": TEXT, "keys": TEXT}
    | {"source_variants": VARIANTS, "target_variants": VARIANTS, "uses": NUMBER, "departures": NUMBER}
    | dict.fromkeys(("inconsistency", "score", "source_score"), pa.float64())
)
CONFIDENCE_Z = 1.96


class _Lexicon:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.senses: dict[str, list[Sense]] = {"source": [], "target": []}
        self.statuses: dict[tuple[int, str], dict[str, str]] = defaultdict(dict)
        self.keys: dict[int, list[str]] = defaultdict(list)
        self.identifiers: dict[int, str] = {}
        rows = ConceptTerm.objects.filter(concept__project=project, concept__listed=True, removed=False).order_by("pk")
        columns = ("concept", "concept__identifier", "term__side", "term__text", "term__key", "base__text", "status")
        loaded = list(rows.values_list(*columns, "edited", "origin"))
        # Deprecation that neither a person nor a glossary gave comes from an annotator's "mistranslation".
        mistranslations = {
            (concept, side, text)
            for concept, _, side, text, _, base, status, edited, origin in loaded
            if status == Status.DEPRECATED and not (base or edited or origin)
        }
        for concept, identifier, side, text, key, base, status, _, _ in loaded:
            term = base or text
            is_mistranslation = (concept, side, term) in mistranslations
            self.senses[side].append(Sense(concept, term, text, status == Status.DEPRECATED, is_mistranslation))
            self.statuses[concept, side][term] = status
            self.keys[concept].append(key)
            self.identifiers[concept] = identifier

    def leading(self, concept: int, side: str) -> str:
        statuses = self.statuses[concept, side]
        return min(statuses, key=lambda term: Status.values.index(statuses[term]), default="")

    def variants(self, concept: int, side: str, counts: Counter[str]) -> list[dict[str, Any]]:
        statuses, total = self.statuses[concept, side], counts.total()
        return [
            {"term": term, "status": statuses[term], "segments": count, "share": count / total}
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


def _with_ids(project: Project, finding: Observation, segment: Segment) -> tuple[Any, ...]:
    """Ids name the term and the text, so a dismissal holds in any file and outlives merges and rebuilds."""
    rule = _fingerprint(finding.kind, *project.pair_key(finding.source_term, finding.target_term))
    return *finding, _fingerprint(rule, " ".join(segment.source.split()), " ".join(segment.target.split())), rule


def _table(rows: Sequence[Sequence[Any]], schema: pa.Schema) -> pa.Table:
    columns = list(zip(*rows, strict=True))[: len(schema)]
    return pa.table(columns, schema=schema) if rows else schema.empty_table()


def _write(project: Project, batches: Iterable[Batch], folder: Path) -> dict[str, Any]:
    lexicon = _Lexicon(project)
    if not lexicon.identifiers:
        raise InputError("The lexicon is empty, so there is nothing to check. Review some sets, or import a glossary.")
    checker = Checker(project.language("source"), project.language("target"), *lexicon.senses.values())
    counts: dict[int, tuple[Counter[str], Counter[str]]] = defaultdict(lambda: (Counter(), Counter()))
    use_schema, checked = pa.schema(list(OBSERVATIONS)[: len(Observation._fields)]), 0
    with (
        pq.ParquetWriter(folder / "segments.parquet", SEGMENTS, compression="zstd") as segments,
        pq.ParquetWriter(folder / "findings.parquet", OBSERVATIONS) as findings,
        pq.ParquetWriter(folder / "uses.parquet", use_schema) as uses,
    ):
        for batch in batches:
            observed = list(checker.check(*batch, checked))
            used = [each for each in observed if each.kind == USE]
            found = [_with_ids(project, f, batch.segments[f.segment - checked]) for f in observed if f.kind != USE]
            for side, name in enumerate(("source_term", "target_term")):
                for concept, term, _ in {(use.concept, getattr(use, name), use.segment) for use in used}:
                    counts[concept][side][term] += 1
            for finding in found:
                counts.setdefault(finding[2], (Counter(), Counter()))
            segments.write_table(_table(batch.segments, SEGMENTS), SEGMENTS_PER_GROUP)
            findings.write_table(_table(found, OBSERVATIONS))
            uses.write_table(_table(used, use_schema))
            checked += len(batch.segments)
    rows = [lexicon.summary(concept, *counts[concept]) for concept in sorted(counts)]
    pq.write_table(pa.Table.from_pylist(rows, CONCEPTS), folder / "concepts.parquet")
    return {"segments": checked, "concepts": len(lexicon.identifiers), "concepts_used": len(rows)}


def check_corpus(project: Project, folder: Path, progress: Progress) -> dict[str, Any]:
    """Of the current build, in which identical segments stand once."""
    corpus = require_build(project).concordance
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
