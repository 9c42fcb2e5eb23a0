"""Shared by the build benchmarks: run the `termloom` command on a data folder, and measure it."""

import csv
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

TERMLOOM = (sys.executable, "-m", "termloom")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu:.1f} CPU s, {self.wall:.1f} s, {self.megabytes:,.0f} MB"


def measure(*command: str | Path, environment: dict[str, str] | None = None) -> Cost:
    """The cost of a command and its children. What it prints is shown only if it fails."""
    started = time.monotonic()
    with TemporaryFile() as errors:
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read().decode()}")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss / 1024)


class Home:
    """A data folder with one project."""

    def __init__(self, folder: Path, slug: str, *options: str, languages: tuple[str, str] = ("ja", "en")) -> None:
        self.folder, self.slug = folder, slug
        self.environment = os.environ | ONE_THREAD | {"TERMLOOM_HOME": str(folder)}
        self.run("create", slug, "--source", languages[0], "--target", languages[1], *options)

    def run(self, *arguments: str | Path) -> Cost:
        return measure(*TERMLOOM, *arguments, environment=self.environment)

    def import_aligned_corpus(self, data: Path, *options: str | Path) -> Cost:
        tokens, links = (data / "corpus.tok.ja.gz", data / "corpus.tok.en.gz"), data / "aligned.grow-diag-final-and.gz"
        return self.run("import", "corpus", self.slug, *tokens, "--tokenized", "--alignments", links, *options)

    def score_walks(self, shared: Path, measure_name: str, gold: Path, column: str) -> dict[str, float]:
        """Walk from each term in a column of the gold file, and score the result with the reference scorer."""
        starts = sorted({row[column] for row in read_rows(gold)})
        walks = self.folder / "walks.csv"
        walks.write_bytes(subprocess.check_output([*TERMLOOM, "candidates", self.slug, *starts], env=self.environment))
        scorer = shared / "tools" / "score_synonyms.py"
        figures = json.loads(subprocess.check_output([sys.executable, scorer, measure_name, gold, walks]))
        walks.unlink()
        return figures


@contextmanager
def new_home(kept: Path | None, slug: str, *options: str, languages: tuple[str, str] = ("ja", "en")) -> Iterator[Home]:
    """In a temporary folder, unless one is given to keep."""
    with TemporaryDirectory() as folder:
        yield Home(kept or Path(folder), slug, *options, languages=languages)
