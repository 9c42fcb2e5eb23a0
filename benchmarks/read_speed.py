"""CPU time and peak memory of `termloom import` on a large phrase table and a large TMX, start-up included.

    python -m benchmarks grow_data ../shared/data GROWN --share 0.06
    python -m benchmarks read_speed --table GROWN/phrase-table.gz --tmx-from ../shared/data/ja-en/corpus.tsv.gz

Both files are Japanese-English.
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

TERMLOOM = Path(sys.executable).with_name("termloom")


def measure(label: str, *command: str | Path) -> float:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{label}: {seconds:.1f} CPU s, {usage.ru_maxrss / 1024:.0f} MB", flush=True)
    return seconds


def write_tmx(corpus: Path, path: Path, size: int) -> None:
    with path.open("wb") as tmx:
        tmx.write(b'<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4"><header srclang="ja"/><body>\n')
        for name in cycle([corpus]):
            with gzip.open(name, "rt", encoding="utf-8", newline="\n") as lines:
                for line in lines:
                    source, target = escape(line.rstrip("\n")).split("\t")
                    tmx.write(
                        f'<tu creationdate="20240101T000000Z"><prop type="x-file">manual</prop>\n'
                        f'<tuv xml:lang="ja-JP"><seg>{source}</seg></tuv>\n'
                        f'<tuv xml:lang="en-US"><seg>{target}</seg></tuv></tu>\n'.encode()
                    )
                    if tmx.tell() >= size:
                        tmx.write(b"</body></tmx>\n")
                        return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--table", type=Path, nargs="+", default=[], help="gzipped phrase tables")
    parser.add_argument("--tmx-from", type=Path, help="a gzipped TSV corpus, repeated to fill the TMX")
    parser.add_argument("--tmx-megabytes", type=int, default=500)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TERMLOOM_HOME"] = folder
        subprocess.run([TERMLOOM, "create", "speed", "--source", "ja", "--target", "en"], check=True)
        for table in arguments.table:
            yardstick = measure("gzip -dc", "gzip", "-dc", table)
            seconds = measure("import phrase-table", TERMLOOM, "import", "phrase-table", "speed", table)
            print(f"{seconds / yardstick:.2f} times gzip -dc", flush=True)
        if arguments.tmx_from:
            path = Path(folder, "memory.tmx")
            write_tmx(arguments.tmx_from, path, arguments.tmx_megabytes * 10**6)
            measure(
                f"import corpus, a TMX of {arguments.tmx_megabytes} MB", TERMLOOM, "import", "corpus", "speed", path
            )
