"""What the SABLE benchmarks share: running a command under measurement, and the reference scorers."""

import gzip
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

TERMLOOM = (sys.executable, "-m", "termloom")


class Cost(NamedTuple):
    seconds: float
    """CPU time, with start-up and child processes."""
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} CPU s, {self.megabytes:.0f} MB"


def run(*command: str | Path, output: Path, **environment: str) -> Cost:
    with output.open("wb") as file, subprocess.Popen(command, stdout=file, env=os.environ | environment) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def score(shared: Path, tool: str, *files: Path) -> dict[str, float]:
    return json.loads(subprocess.check_output([sys.executable, shared / "tools" / tool, *files, "--json"]))


def languages_of(folder: Path) -> list[str]:
    return folder.name.split("-")[:2]


def documents_of(folder: Path) -> list[Path]:
    return [next(folder.glob(f"doc.{language}.txt*")) for language in languages_of(folder)]


def read_text(path: Path) -> str:
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode()


def map_folder(folder: Path, output: Path, **environment: str) -> Cost:
    source, target = languages_of(folder)
    options = "--source", source, "--target", target
    return run(*TERMLOOM, "map", *documents_of(folder), *options, output=output, **environment)


def induce_folder(folder: Path, output: Path) -> Cost:
    """Import the folder's documents into a new project and induce its word pairs. Creating the project is free."""
    source, target = languages_of(folder)
    home = str(output.with_suffix(".home"))
    run(*TERMLOOM, "create", "sable", "--source", source, "--target", target, output=output, TERMLOOM_HOME=home)
    steps = ("import", "documents", "sable", *documents_of(folder)), ("induce", "sable")
    costs = [run(*TERMLOOM, *step, output=output, TERMLOOM_HOME=home) for step in steps]
    return Cost(sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
