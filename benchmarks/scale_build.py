"""The cost of importing and building the output of grow_data.py, at one size or several.

python -m benchmarks scale_build TENTH FULL [--keep FOLDER]
"""

import argparse
from pathlib import Path

from benchmarks.harness import Cost, measure, new_home


def import_and_build(data: Path, kept: Path | None) -> Cost:
    table = data / "phrase-table.gz"
    with new_home(kept, "scale") as home:
        print(f"{data}\n  import corpus: {home.import_aligned_corpus(data)}", flush=True)
        unpacked, imported = measure("gzip", "-dc", table), home.run("import", "phrase-table", home.slug, table)
        print(f"  gzip -dc: {unpacked}\n  import phrase-table: {imported}; {imported.cpu / unpacked.cpu:.2f} times")
        built = home.run("build", home.slug)
        print(f"  build: {built}", flush=True)
    return built


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", type=Path, nargs="+", help="folders written by grow_data.py, the smallest first")
    parser.add_argument("--keep", type=Path, help="a new data folder to leave the last project in")
    arguments = parser.parse_args()
    *smaller, largest = arguments.sizes
    builds = [import_and_build(data, None) for data in smaller]
    last = import_and_build(largest, arguments.keep)
    if builds:
        print(f"the last build takes {last.cpu / builds[0].cpu:.1f} times the CPU time of the first")
