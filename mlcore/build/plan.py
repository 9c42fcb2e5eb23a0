"""What a build is made from, and the folder in which its shards work."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from mlcore.build.settings import BuildSettings
from mlcore.errors import InputError
from mlcore.languages import get_language

FORMAT_VERSION = 3
"""Rises when the same inputs give another result, so that older builds are made again."""
READABLE_FORMATS = (1, 2, 3)
MANIFEST = "build.json"
WORK = "work"
KNOWN_PAIRS = "known-pairs.json"
SEGMENTS_PER_SHARD = 30_000
TABLE_ROWS_PER_SHARD = 2_000_000
MAX_SEGMENTS = 20_000_000


class CorpusInput(NamedTuple):
    resource: int
    path: Path


class TableInput(NamedTuple):
    path: Path
    reverse: bool = False
    resource: int | None = None
    """A corpus with a higher number came later, and the table has no say in its pairs. None comes after all."""


@dataclass(frozen=True)
class BuildPlan:
    source: str
    target: str
    settings: BuildSettings = field(default_factory=BuildSettings)
    corpora: list[CorpusInput] = field(default_factory=list)
    phrase_tables: list[TableInput] = field(default_factory=list)
    dictionaries: list[Path] = field(default_factory=list)
    known_pairs: list[tuple[str, str]] = field(default_factory=list)
    """Term pairs that people vouch for. They guide the aligner."""


def even_ranges(count: int, most: int) -> list[tuple[int, int]]:
    """`range(count)` in the fewest pieces of like size that hold at most `most` each."""
    pieces = -(-count // most)
    return [(count * n // pieces, count * (n + 1) // pieces) for n in range(pieces)]


def _bundles(pieces: list[dict[str, Any]]) -> list[list[dict[str, Any]]]:
    """Neighbouring pieces that fit one shard together, so that many small corpora cost as little as one large one."""
    bundles, room = list[list[dict[str, Any]]](), 0
    for piece in pieces:
        if piece["stop"] - piece["start"] > room:
            bundles.append([])
            room = SEGMENTS_PER_SHARD
        bundles[-1].append(piece)
        room -= piece["stop"] - piece["start"]
    return bundles


def describe(plan: BuildPlan, folder: Path) -> dict[str, Any]:
    """The plan as JSON, cut into ranges of rows. Paths are relative, as workers may mount the data elsewhere."""
    origin = folder.resolve()

    def pieces(path: Path, most: int, **facts: Any) -> list[dict[str, Any]]:
        try:
            rows = pq.read_metadata(path).num_rows
        except (OSError, pa.ArrowInvalid):
            raise InputError(f"{path} is missing or damaged. Remove its resource and import it again.") from None
        relative = os.path.relpath(Path(path).resolve(), origin)
        return [{"path": relative, "start": start, "stop": stop, **facts} for start, stop in even_ranges(rows, most)]

    corpora = [p for each in plan.corpora for p in pieces(each.path, SEGMENTS_PER_SHARD, resource=each.resource)]
    tables = [p for each in plan.phrase_tables for p in pieces(each.path, TABLE_ROWS_PER_SHARD, reverse=each.reverse)]
    if not corpora and not tables:
        raise InputError("There is nothing to build from. Import a corpus or a phrase table first.")
    segments = sum(piece["stop"] - piece["start"] for piece in corpora)
    if segments > MAX_SEGMENTS:
        raise InputError(f"A project can hold {MAX_SEGMENTS:,} segments. Remove a corpus, or divide the project.")
    # The paper counts only what its table lists.
    numbers = [each.resource for each in plan.phrase_tables if each.resource is not None]
    last_table = max(numbers) if len(numbers) == len(plan.phrase_tables) > 0 and plan.settings.term_shaped else None
    return {
        "format": FORMAT_VERSION,
        "source": plan.source,
        "target": plan.target,
        "settings": plan.settings.as_dict(),
        "corpora": _bundles(corpora),
        "segments": segments,
        "tables": tables,
        "last_table": last_table,
        "dictionaries": [piece["path"] for path in plan.dictionaries for piece in pieces(path, 2**62)],
    }


class Workspace:
    """A prepared build. Each shard's result is a folder named after it."""

    KEPT = frozenset({"source", "target", "segments", "links", "source-terms", "target-terms", "graph", "dictionary"})

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.plan = json.loads((folder / WORK / "plan.json").read_text("utf-8"))
        self.settings = BuildSettings.from_dict(self.plan["settings"])
        self.languages = get_language(self.plan["source"]), get_language(self.plan["target"])

    def result(self, shard: str) -> Path:
        return self.folder / shard if shard in self.KEPT else self.folder / WORK / shard

    def results(self, kind: str, count: int) -> list[Path]:
        return [self.result(f"{kind}-{number}") for number in range(count)]

    def known_pairs(self) -> list[tuple[str, str]]:
        return [(source, target) for source, target in json.loads((self.folder / WORK / KNOWN_PAIRS).read_bytes())]

    def input(self, relative: str) -> Path:
        path = self.folder / relative
        if not path.exists():
            raise InputError("A resource was removed while the build ran. Start the build again.")
        return path
