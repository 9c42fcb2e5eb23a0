"""How much faster two single-threaded workers build than one. It measures wall time, so it needs two idle cores.

python -m benchmarks two_workers GROWN

GROWN is a folder written by grow_data.py, whose --share sets the size. The first run imports it into GROWN/imported,
and later runs start from there.
"""

import argparse
import subprocess
import time
from pathlib import Path

from benchmarks.harness import TERMLOOM, Home

SLUG = "scale"


def import_once(grown: Path) -> Home:
    home = Home(grown / "imported", SLUG)
    if home.is_new:
        home.import_aligned_corpus(grown)
        home.run("import", "phrase-table", SLUG, grown / "phrase-table.gz")
    return home


def build_with(workers: int, imported: Home, start_up: float) -> float:
    """Each build has its own copy of the data folder, so that neither finds the other's sets."""
    with imported.copied() as home:
        processes = [subprocess.Popen([*TERMLOOM, "worker"], env=home.environment) for _ in range(workers)]
        try:
            time.sleep(start_up)
            seconds = home.run("build", SLUG, "--queue").wall
        finally:
            for process in processes:
                process.terminate()
            for process in processes:
                process.wait()
    print(f"{workers} at work: {seconds:.1f} s", flush=True)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grown", type=Path)
    parser.add_argument("--start-up", type=float, default=8, help="seconds to let the workers start before the clock")
    arguments = parser.parse_args()
    imported = import_once(arguments.grown)
    one, two = (build_with(workers, imported, arguments.start_up) for workers in (1, 2))
    print(f"two workers are {one / two:.2f} times as fast as one")
