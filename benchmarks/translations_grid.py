"""The server's time for the Translations grid, with thousands of concepts in many languages.

The memory is Django's own catalogues, and the glossary their best candidates, with made-up terms to reach the size.
Times are those of the processor, through all the middleware.
"""

import argparse
import csv
import gc
import os
import random
import time
import uuid
import zipfile
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import django
import numpy as np

from benchmarks.harness import Home
from termloom.cli import OBJECTS_BETWEEN_COLLECTIONS

LANGUAGES = "de fr es it pt nl sv da fi pl cs ru uk tr hu ro bg el ca ja".split()  # noqa: SIM905
SLUG, ROUNDS, FILLED_SHARE = "grid", 20, 0.5


def make_project(folder: Path, languages: list[str]) -> None:
    further = [option for code in languages[1:] for option in ("--target", code)]
    home, root = Home(folder, SLUG, *further, languages=("en", languages[0])), Path(django.__file__).parent
    with zipfile.ZipFile(folder / "catalogues.zip", "w") as archive:
        for path in (path for code in languages for path in root.glob(f"**/locale/{code}/LC_MESSAGES/*.po")):
            archive.write(path, path.relative_to(root))
    home.run("import", "corpus", SLUG, folder / "catalogues.zip")
    home.run("build", SLUG)


def add_glossary(folder: Path, concepts: int) -> None:
    from lexicon.data.candidates import require_source_terms
    from lexicon.data.resources import create_import, stage_resource
    from lexicon.jobs.running import follow_job
    from lexicon.projects.lookup import find_project

    project, rng = find_project(SLUG), random.Random(0)
    real = list(dict.fromkeys(require_source_terms(project).sources.to_pylist()))[:concepts]
    with (folder / "glossary.csv").open("w", encoding="utf-8", newline="") as file:
        (writer := csv.writer(file)).writerow([project.source, *project.targets])
        for n, term in enumerate([*real, *(f"{rng.choice(real)} {n}" for n in range(concepts - len(real)))]):
            writer.writerow([term, *(f"{code} term {n}" * (rng.random() < FILLED_SHARE) for code in project.targets)])
    follow_job(create_import(stage_resource(project, "glossary", {"main": folder / "glossary.csv"}, {})))
    print(f"{len(real):,} of the terms are candidates")


def run() -> None:
    from django.test import Client

    from curation.translations.census import census_of
    from curation.translations.grid import Grid
    from lexicon.models import User
    from lexicon.projects.lookup import find_project

    project, client, times = find_project(SLUG), Client(headers={"Host": "localhost"}), defaultdict(list)
    client.force_login(User.objects.create_superuser(uuid.uuid4().hex), "django.contrib.auth.backends.ModelBackend")
    started = time.process_time()
    Grid(project, None, project.targets).search()
    print(f"{project.concepts.listed().count():,} concepts in {len(project.targets)} languages")
    print(f"A worker's search of all the memories: {time.process_time() - started:.1f} s")

    def visit(label: str, path: str, body: Any = None) -> Any:
        address, started = f"/p/{SLUG}/translations/{path}", time.process_time()
        response = client.get(address) if body is None else client.post(address, body, "application/json")
        times[label].append(1000 * (time.process_time() - started))
        if response.status_code != 200:
            raise SystemExit(f"{address} answered {response.status_code}")
        return response.json() if path else None

    census_of.cache_clear()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)  # as `termloom serve` has it
    visit("The first page, which counts every cell", "")
    for _ in range(ROUNDS):
        row = visit("More rows", "rows/", {})["rows"][0]
        code = next(code for code, cell in row["cells"].items() if cell["standing"]["state"] == "open")
        decision = {"key": uuid.uuid4().hex, "answer": "keep", "terms": [{"term": row["term"], "language": code}]}
        visit("Accepting a cell", "decide/", {"decisions": [decision]})
        visit("The whole page, after a decision", "")
        for filters in ({"state": "all", "sort": "source"}, {"state": "kept"}, {"q": "pass"}):
            visit("Rows, filtered or sorted", "rows/", filters)
    for label, taken in times.items():
        median, high = np.percentile(taken, [50, 95])
        print(f"{label}: median {median:.0f} ms, 95th percentile {high:.0f} ({len(taken)} times)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--concepts", type=int, default=5000)
    parser.add_argument("--languages", type=int, default=len(LANGUAGES), help=f"at most {len(LANGUAGES)}")
    parser.add_argument("--keep", type=Path, help="a data folder to keep, and to use again if it exists")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch, "home")
        if not folder.exists():
            make_project(folder, LANGUAGES[: arguments.languages])
        os.environ.update(TERMLOOM_HOME=str(folder), DJANGO_SETTINGS_MODULE="termloom.settings")
        os.environ["TERMLOOM_REQUESTS_PER_MINUTE"] = "0"
        django.setup()
        if not (folder / "glossary.csv").exists():
            add_glossary(folder, arguments.concepts)
        run()
