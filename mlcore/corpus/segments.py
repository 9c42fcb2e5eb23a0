"""The stored form of an imported corpus: one Parquet file of segments."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from mlcore.records import Segment

SCHEMA = pa.schema([(name, pa.string()) for name in Segment._fields])
BATCH_ROWS = 10_000


def write_segments(segments: Iterable[Segment], path: Path) -> int:
    """Stream segments to `path` and return how many there were."""
    count, remaining = 0, iter(segments)
    with pq.ParquetWriter(path, SCHEMA, compression="zstd") as writer:
        while batch := list(islice(remaining, BATCH_ROWS)):
            writer.write_batch(pa.record_batch(list(zip(*batch, strict=True)), schema=SCHEMA))
            count += len(batch)
    return count


def read_segments(path: Path) -> Iterator[Segment]:
    with pq.ParquetFile(path) as file:
        for batch in file.iter_batches(BATCH_ROWS, use_threads=False):
            yield from map(Segment, *(column.to_pylist() for column in batch.columns))
