"""The stages of a build. Each names its shards once the stages before it are finished."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from mlcore.build.plan import MANIFEST, Workspace, even_ranges
from mlcore.build.summary import manifest
from mlcore.corpus import gathering
from mlcore.corpus.arrays import Strings, load, read_rows, save, starts_of
from mlcore.corpus.segments import read_segments
from mlcore.corpus.store import Links, Text
from mlcore.corpus.tokenizing import write_part
from mlcore.phrases import alignment, assembly, ranking
from mlcore.phrases.buckets import count_rows, load_share, shares_for
from mlcore.phrases.dictionary import Dictionary, write_dictionary
from mlcore.phrases.extraction import Stretch, write_instances
from mlcore.phrases.graph import SIDES
from mlcore.phrases.hints import Knowledge
from mlcore.phrases.pieces import Pieces, write_pieces
from mlcore.phrases.tables import write_listings
from mlcore.records import Segment, Side

Report = Callable[[float], None]
Shard = Callable[[Path, Report], None]
"""Writes its result into the folder that it is given, and reports its own share done."""

TOKENS_PER_EXTRACTION = 2_000_000
ROWS_PER_SHARE = 1_500_000


def _brief(work: Callable[..., None], *arguments: Any) -> Shard:
    """A shard too short to report."""
    return lambda folder, report: work(*arguments, folder)


def _rows(piece: dict[str, Any]) -> int:
    return piece["stop"] - piece["start"]


def _batches(space: Workspace, pieces: list[dict[str, Any]], size: int, report: Report) -> Iterator[pa.RecordBatch]:
    done, due, total = 0, 0, sum(map(_rows, pieces))
    for piece in pieces:
        for batch in read_rows(space.input(piece["path"]), piece["start"], piece["stop"], size):
            if done >= due:
                report(done / total)
                due = done + size
            yield batch
            done += len(batch)


def _texts(space: Workspace) -> tuple[Text, Text]:
    return Text(space.result("source"), space.languages[0]), Text(space.result("target"), space.languages[1])


def reading(space: Workspace) -> dict[str, Shard]:
    def tokenize(pieces: list[dict[str, Any]], folder: Path, report: Report) -> None:
        segments = (
            segment
            for batch in _batches(space, pieces, 2000, report)
            for segment in map(Segment, *(column.to_pylist() for column in batch.columns))
        )
        resources = np.repeat([piece["resource"] for piece in pieces], [_rows(piece) for piece in pieces])
        write_part(segments, resources, space.languages, folder)

    def table(piece: dict[str, Any], folder: Path, report: Report) -> None:
        write_listings(
            _batches(space, [piece], 500_000, report),
            space.languages,
            folder,
            reverse=piece["reverse"],
            term_shaped=space.settings.term_shaped,
            keep_spellings=not space.plan["corpora"],
        )

    shards: dict[str, Shard] = {}
    if space.plan["dictionaries"]:
        entries = (entry for path in space.plan["dictionaries"] for entry in read_segments(space.input(path)))
        shards["dictionary"] = _brief(write_dictionary, entries, *space.languages)
    shards |= {f"tokens-{n}": partial(tokenize, pieces) for n, pieces in enumerate(space.plan["corpora"])}
    return shards | {f"table-{n}": partial(table, piece) for n, piece in enumerate(space.plan["tables"])}


def indexing(space: Workspace) -> dict[str, Shard]:
    parts = space.results("tokens", len(space.plan["corpora"]))
    if not parts:
        return {}
    return {
        "source": _brief(gathering.gather_side, parts, "source", space.languages[0]),
        "target": _brief(gathering.gather_side, parts, "target", space.languages[1]),
        "segments": _brief(gathering.gather_segments, parts),
        "given-links": _brief(gathering.gather_given_links, parts),
    }


def dividing(space: Workspace) -> dict[str, Shard]:
    def divide(folder: Path) -> None:
        source, target = _texts(space)
        aligned = load(space.result("segments"), "aligned")
        write_pieces(source, target, aligned, folder)
        alignment.plan_chunks(Pieces(source, target, folder), aligned, folder)
        tokens = source.starts + target.starts
        # Without the test of shape, a token yields about ten times as many phrase pairs.
        most = TOKENS_PER_EXTRACTION // (1 if space.settings.term_shaped else 5)
        cuts = tokens.searchsorted([start for start, _ in even_ranges(int(tokens[-1]), most)])
        save(folder, extraction_starts=np.unique(np.concatenate([[0], cuts, [len(source)]]).astype(np.int64)))

    return {"division": _brief(divide)} if space.plan["corpora"] else {}


def _count(space: Workspace, name: str) -> int:
    return len(load(space.result("division"), name)) - 1 if space.plan["corpora"] else 0


def aligning(space: Workspace) -> dict[str, Shard]:
    def align(chunk: int, folder: Path, report: Report) -> None:
        division = space.result("division")
        segments = alignment.chunk_segments(division, chunk)
        dictionary = Dictionary(space.result("dictionary"), *space.languages) if space.plan["dictionaries"] else None
        knowledge = Knowledge(space.known_pairs(), dictionary)
        texts = Pieces(*_texts(space), division).texts
        alignment.align(*texts, segments, load(division, "company"), folder, report, knowledge)

    return {f"align-{chunk}": partial(align, chunk) for chunk in range(_count(space, "chunk_starts"))}


def extracting(space: Workspace) -> dict[str, Shard]:
    def extract(number: int, folder: Path) -> None:
        first, last = load(space.result("division"), "extraction_starts")[number : number + 2].tolist()
        forward = space.results("align", _count(space, "chunk_starts"))
        backward = [chunk / alignment.REVERSE for chunk in forward]
        given, pieces = Links(space.result("given-links")), Pieces(*_texts(space), space.result("division"))
        links = alignment.links_of(first, last, given, forward, backward, pieces, for_terms=space.settings.term_shaped)
        counts = np.bincount(links[:, 0] - first, minlength=last - first)
        save(folder, links=links[:, 1:].astype(np.uint16), link_counts=counts)
        source, target = (Stretch(text, first, last, space.settings.term_shaped) for text in _texts(space))
        write_instances(source, target, links, folder)

    return {f"extract-{n}": _brief(extract, n) for n in range(_count(space, "extraction_starts"))}


class _Rows:
    """The phrase pairs that were read or extracted, and how their ranking is shared out."""

    def __init__(self, space: Workspace) -> None:
        self.tables = space.results("table", len(space.plan["tables"]))
        self.extracts = space.results("extract", _count(space, "extraction_starts"))
        count = count_rows(self.tables + self.extracts, "source")
        self.shares = shares_for(count, ROWS_PER_SHARE)
        # Pairs too rare for any walk are kept for the classifier, unless they would swamp the graph.
        floor = 3 if count > 60_000_000 else 2 if count > 3_000_000 and not space.settings.term_shaped else 1
        self.floor = min(floor, space.settings.min_frequency or floor)


def counting(space: Workspace) -> dict[str, Shard]:
    rows = _Rows(space)

    def rank(side: Side, share: int, folder: Path) -> None:
        listings, own = load_share(rows.tables, side, share, rows.shares), SIDES.index(side)
        if not rows.extracts:
            phrases = [Strings(table, f"{side}-phrases") for table in rows.tables]
            ranking.rank_table(listings, phrases, space.languages[own], rows.floor, folder)
            return
        listed = ranking.merge_listings(np.concatenate(listings)) if listings else None
        save(folder, listed=np.array([0 if listed is None else len(listed.codes)]))
        instances = np.concatenate(load_share(rows.extracts, side, share, rows.shares))
        if listed is not None:
            last, resources = space.plan["last_table"], load(space.result("segments"), "resources")
            later = resources[instances["segment"]] > last if last is not None else np.zeros(len(instances), bool)
            instances = ranking.admitted(instances, listed, later)
        awkwardness = load(space.result("segments"), "awkwardness") if side == "source" else None
        texts = _texts(space)
        ranking.rank_instances(instances, listed, (texts[own], texts[1 - own]), awkwardness, rows.floor, folder)

    def join_links(folder: Path) -> None:
        save(folder, links=np.concatenate([load(part, "links") for part in rows.extracts]))
        save(folder, starts=starts_of(np.concatenate([load(part, "link_counts") for part in rows.extracts])))

    shards = {f"rank-{side}-{n}": _brief(rank, side, n) for side in SIDES for n in range(rows.shares)}
    return shards | ({"links": _brief(join_links)} if rows.extracts else {})


def _ranked(space: Workspace, side: Side) -> list[Path]:
    return space.results(f"rank-{side}", _Rows(space).shares)


def sorting(space: Workspace) -> dict[str, Shard]:
    return {f"{side}-terms": _brief(assembly.write_terms, _ranked(space, side)) for side in SIDES}


def joining(space: Workspace) -> dict[str, Shard]:
    def join(folder: Path) -> None:
        shares = _ranked(space, "source"), _ranked(space, "target")
        assembly.write_graph(shares, (space.result("source-terms"), space.result("target-terms")), folder)
        (folder / MANIFEST).write_text(json.dumps(manifest(space, shares[0], folder), indent=1), "utf-8")

    return {"graph": _brief(join)}


class Stage(NamedTuple):
    title: str
    weight: float
    """Its usual share of the time."""
    shards: Callable[[Workspace], dict[str, Shard]]


STAGES = (
    Stage("Reading and tokenising", 0.25, reading),
    Stage("Indexing the corpus", 0.03, indexing),
    Stage("Indexing the corpus", 0.01, dividing),
    Stage("Aligning words", 0.50, aligning),
    Stage("Extracting term pairs", 0.08, extracting),
    Stage("Counting translations", 0.09, counting),
    Stage("Building the term graph", 0.02, sorting),
    Stage("Building the term graph", 0.02, joining),
)
