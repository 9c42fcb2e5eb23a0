"""What the SABLE benchmarks share: a folder with a document in two languages, and the commands that read it."""

import gzip
from pathlib import Path

from benchmarks.harness import TERMLOOM, Cost, measure, new_home


def languages_of(folder: Path) -> list[str]:
    return folder.name.split("-")[:2]


def documents_of(folder: Path) -> list[Path]:
    return [next(folder.glob(f"doc.{language}.txt*")) for language in languages_of(folder)]


def read_text(path: Path) -> str:
    data = path.read_bytes()
    return (gzip.decompress(data) if path.suffix == ".gz" else data).decode()


def map_folder(folder: Path, output: Path) -> Cost:
    source, target = languages_of(folder)
    return measure(*TERMLOOM, "map", *documents_of(folder), "--source", source, "--target", target, output=output)


def induce_folder(folder: Path, output: Path) -> Cost:
    """Import the folder's documents into a new project and induce its word pairs. Creating the project is free."""
    with new_home(None, "sable", languages=languages_of(folder)) as home:
        first = home.run("import", "documents", "sable", *documents_of(folder))
        second = home.run("induce", "sable", output=output)
    return Cost(first.cpu + second.cpu, first.wall + second.wall, max(first.megabytes, second.megabytes))
