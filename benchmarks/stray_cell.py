"""What a workbook with one far-off cell costs beside its plain twin: guessing its kind, then reading it whole."""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import xlsxwriter

from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.preview import guess_kind, preview
from lexicon.formats.records import ReadOptions

REPEATS = 3


def write(path: Path, rows: int, stray: str) -> None:
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, ["fr", "en"])
        for row in range(1, rows + 1):
            sheet.write_row(row, 0, [f"clé {row}", f"key {row}"])
        if stray:
            sheet.write(stray, "x")


def measure(path: Path) -> None:
    times = []
    for _ in range(REPEATS):
        started = time.process_time()
        guess_kind(path)
        rows = preview("corpus", CorpusFiles(path), ReadOptions("fr", "en")).rows
        times.append(time.process_time() - started)
    # The peak that getrusage gives may be that of the parent.
    memory = int(Path("/proc/self/status").read_text("ascii").partition("VmHWM:")[2].split()[0]) / 1024
    print(f"{rows:,} rows\tfirst {times[0]:.3f} CPU s\tbest {min(times):.3f} CPU s\t{memory:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--measure", type=Path, help="measure this one file, in this process")
    if path := parser.parse_args().measure:
        return measure(path)
    with tempfile.TemporaryDirectory() as folder:
        for rows in (3, 3000, 50_000):
            for stray in ("", "T999999"):
                write(path := Path(folder, "a.xlsx"), rows, stray)
                print(stray or "plain", end="\t", flush=True)
                subprocess.run([sys.executable, "-m", "benchmarks", "stray_cell", "--measure", path], check=True)
    return None
