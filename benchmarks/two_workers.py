"""How much faster two single-threaded workers build than one. It measures wall time, so it needs two idle cores.

python benchmarks/two_workers.py GROWN

GROWN is a folder written by grow_data.py, whose --share sets the size.
"""

import argparse
import shutil
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import TERMLOOM, Home, new_home


def build_with(home: Home, workers: int, start_up: float) -> float:
    command = [*TERMLOOM, "worker"]
    processes = [subprocess.Popen(command, env=home.environment, stderr=subprocess.DEVNULL) for _ in range(workers)]
    try:
        time.sleep(start_up)
        seconds = home.run("build", home.slug, "--queue").wall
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
    with new_home(None, "scale") as home, TemporaryDirectory() as spare:
        home.import_aligned_corpus(arguments.grown)
        home.run("import", "phrase-table", home.slug, arguments.grown / "phrase-table.gz")
        # Both builds start from the same data folder, so that neither finds the other's sets.
        unbuilt = shutil.copytree(home.folder, Path(spare, "unbuilt"))
        one = build_with(home, 1, arguments.start_up)
        shutil.rmtree(home.folder)
        unbuilt.rename(home.folder)
        two = build_with(home, 2, arguments.start_up)
    print(f"two workers are {one / two:.2f} times as fast as one")


if __name__ == "__main__":
    main()
