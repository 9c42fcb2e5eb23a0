"""CPU time and peak memory of the readers on large files, each in a process of its own.

    python benchmarks/read_speed.py ../shared/data/ja-en [--table big-table.gz] [--only tmx]

Without --table, the data's phrase table is repeated until it has --rows rows.
"""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path
from xml.sax.saxutils import escape

READ = """
import sys
from pathlib import Path
from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.preview import preview
from lexicon.formats.records import ReadOptions
print(preview(sys.argv[1], CorpusFiles(*map(Path, sys.argv[2:])), ReadOptions("ja", "en")).rows)
"""
CONVERT = """
import sys
from pathlib import Path
from lexicon.formats.moses import convert_phrase_table
from lexicon.formats.records import ReadOptions, Report
report = Report()
convert_phrase_table(Path(sys.argv[1]), Path(sys.argv[2]), ReadOptions("ja", "en"), report)
print(report.rows)
"""
TABLE_ROWS = 826_379
CASES = ("corpus", "aligned", "dictionary", "table", "tmx")


def measure(label: str, *command: str | Path, counts_rows: bool = True) -> float:
    with subprocess.Popen(command, stdout=subprocess.PIPE if counts_rows else subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{label} failed")
        rows = f"{int(process.stdout.read()):,} rows, " if process.stdout else ""
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{label}: {rows}{seconds:.1f} CPU s, {usage.ru_maxrss / 1024:.0f} MB", flush=True)
    return seconds


def write_tmx(corpus: Path, path: Path, size: int) -> None:
    with path.open("wb") as tmx:
        tmx.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4"><header srclang="ja"/><body>\n')
        for name in cycle([corpus]):
            with gzip.open(name, "rt", encoding="utf-8", newline="\n") as lines:
                for line in lines:
                    source, target = escape(line.rstrip("\n")).split("\t")
                    tmx.write(
                        f'<tu creationdate="20240101T000000Z" creationid="benchmark"><prop type="x-file">manual</prop>\n'
                        f'<tuv xml:lang="ja-JP"><seg>{source}</seg></tuv>\n'
                        f'<tuv xml:lang="en-US"><seg>{target}</seg></tuv></tu>\n'.encode()
                    )
                    if tmx.tell() >= size:
                        tmx.write(b"</body></tmx>\n")
                        return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--table", type=Path)
    parser.add_argument("--rows", type=int, default=7_000_000)
    parser.add_argument("--tmx-megabytes", type=int, default=500)
    parser.add_argument("--only", nargs="+", choices=CASES, default=CASES)
    arguments = parser.parse_args()
    data, read = arguments.data, (sys.executable, "-c", READ)
    with tempfile.TemporaryDirectory() as folder:
        if "corpus" in arguments.only:
            measure("TSV corpus", *read, "corpus", data / "corpus.tsv.gz")
        if "aligned" in arguments.only:
            names = ("corpus.tok.ja.gz", "corpus.tok.en.gz", "aligned.grow-diag-final-and.gz", "corpus.tsv.gz")
            measure("Tokens, links and original", *read, "corpus", *(data / name for name in names))
        if "dictionary" in arguments.only:
            measure("Dictionary", *read, "dictionary", data / "dictionary.tsv.gz")
        if "table" in arguments.only:
            table = arguments.table or Path(folder, "phrase-table.gz")
            if not arguments.table:
                with table.open("wb") as file:
                    for _ in range(-(-arguments.rows // TABLE_ROWS)):
                        file.write((data / "phrase-table.gz").read_bytes())
            yardstick = measure("gzip -dc", "gzip", "-dc", table, counts_rows=False)
            seconds = measure("Phrase table", sys.executable, "-c", CONVERT, table, Path(folder, "table.parquet"))
            print(f"Phrase table against gzip -dc: {seconds / yardstick:.2f} times")
        if "tmx" in arguments.only:
            write_tmx(data / "corpus.tsv.gz", Path(folder, "memory.tmx"), arguments.tmx_megabytes * 10**6)
            measure(f"TMX of {arguments.tmx_megabytes} MB", *read, "corpus", Path(folder, "memory.tmx"))


if __name__ == "__main__":
    main()
