"""Shared by the build benchmarks: run the `termloom` command on a data folder, and measure it."""

import copy
import csv
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

TERMLOOM = (sys.executable, "-m", "termloom")
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, rows: Iterable[dict[str, str]]) -> Path:
    first, *others = rows
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([first.keys(), first.values(), *(row.values() for row in others)])
    return path


def score(shared: Path, tool: str, *arguments: str | Path) -> dict[str, float]:
    """What one of the reference scorers prints."""
    return json.loads(subprocess.check_output([sys.executable, shared / "tools" / tool, *arguments]))


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.cpu:.1f} CPU s, {self.wall:.1f} s, {self.megabytes:,.0f} MB"


def measure(*command: str | Path, environment: dict[str, str] | None = None, output: Path | None = None) -> Cost:
    """The cost of a command and its children. Its results go to `output`, and its messages are shown if it fails."""
    started = time.monotonic()
    with TemporaryFile() as errors, (output or Path(os.devnull)).open("wb") as results:
        process = subprocess.Popen(command, stdout=results, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.read().decode()}")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - started, usage.ru_maxrss / 1024)


class Home:
    """A data folder with one project."""

    def __init__(self, folder: Path, slug: str, *options: str, languages: Sequence[str] = ("ja", "en")) -> None:
        """`languages` are the source and the targets. A folder that is used again keeps its project."""
        self.folder, self.slug = folder, slug
        self.environment = os.environ | ONE_THREAD | {"TERMLOOM_HOME": str(folder)}
        self.is_new = not any(folder.glob("*.sqlite3"))
        if self.is_new:
            self.run(
                "create", slug, "--source", languages[0], *(f"--target={code}" for code in languages[1:]), *options
            )

    def run(self, *arguments: str | Path, output: Path | None = None) -> Cost:
        return measure(*TERMLOOM, *arguments, environment=self.environment, output=output)

    def printed(self, *arguments: str | Path) -> Path:
        """A file with what the command prints."""
        self.run(*arguments, output=(path := self.folder / f"{arguments[0]}.csv"))
        return path

    @contextmanager
    def copied(self) -> Iterator["Home"]:
        with TemporaryDirectory() as folder:
            home = copy.copy(self)
            home.folder = shutil.copytree(self.folder, Path(folder, "home"))
            home.environment = self.environment | {"TERMLOOM_HOME": str(home.folder)}
            yield home

    def import_aligned_corpus(self, data: Path, *options: str | Path) -> Cost:
        tokens, links = (data / "corpus.tok.ja.gz", data / "corpus.tok.en.gz"), data / "aligned.grow-diag-final-and.gz"
        return self.run("import", "corpus", self.slug, *tokens, "--tokenized", "--alignments", links, *options)

    def score_walks(self, shared: Path, measure_name: str, gold: Path, column: str) -> dict[str, float]:
        """Walk from each term in a column of the gold file, and score the result with the reference scorer."""
        starts = sorted({row[column] for row in read_rows(gold)})
        return score(shared, "score_synonyms.py", measure_name, gold, self.printed("candidates", self.slug, *starts))


@contextmanager
def new_home(kept: Path | None, slug: str, *options: str, languages: Sequence[str] = ("ja", "en")) -> Iterator[Home]:
    """In a temporary folder, unless one is given to keep."""
    with TemporaryDirectory() as folder:
        yield Home(kept or Path(folder), slug, *options, languages=languages)
