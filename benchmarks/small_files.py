"""The cost of importing and building 500 one-line files, against the same lines in one file.

python -m benchmarks small_files ../shared
"""

import argparse
import gzip
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Home, measure

FILES, SLUG = 500, "small"
WAYS = "in one file", "dropped together", "imported one by one"


def import_and_build(way: str, paths: list[Path]) -> None:
    """As the Data screen does it, with this process for a worker."""
    from benchmarks.support.load_site import open_project
    from lexicon.data.dropped_files import by_kind, sort_dropped
    from lexicon.data.resources import create_import, stage_resource
    from lexicon.jobs.running import follow_job

    project = open_project(SLUG)
    with TemporaryDirectory() as scratch:
        for drop in [[path] for path in paths] if way == WAYS[2] else [paths]:
            for kind, files, _ in sort_dropped(project, by_kind(drop, Path(scratch)), Path(scratch)):
                job = create_import(stage_resource(project, kind, files), then_build=drop[-1] == paths[-1])
                follow_job(job)
    built = follow_job(project.jobs.get(kind="build")).result
    if built["segments"] + built["repeated_segments"] != FILES:
        sys.exit(f"Lines were lost: {built}")


def main() -> None:
    if sys.argv[1:2] and sys.argv[1] in WAYS:
        import_and_build(sys.argv[1], sorted(Path(sys.argv[2]).iterdir()))
        return
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    corpus = parser.parse_args().shared / "data" / "terms" / "medicine-de-en" / "corpus.tsv.gz"
    with gzip.open(corpus) as file:
        lines = list(islice(file, FILES))
    costs = []
    for way in WAYS:
        with TemporaryDirectory() as name:
            folder = Path(name, "files")
            folder.mkdir()
            for number, content in enumerate([b"".join(lines)] if way == WAYS[0] else lines):
                (folder / f"{number:03}.tsv").write_bytes(content)
            home = Home(Path(name, "home"), SLUG, languages=("de", "en"))
            costs.append(
                measure(sys.executable, "-m", "benchmarks", "small_files", way, folder, environment=home.environment)
            )
        print(f"{way}: {costs[-1]}; {costs[-1].cpu / costs[0].cpu:.2f} times", flush=True)
