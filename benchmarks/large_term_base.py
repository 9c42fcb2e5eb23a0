"""The cost of importing, showing, exporting and taking back a large glossary, in seconds of the processor.

Its terms are pairs of each language's common words. Every fourth concept has a synonym, and every second a definition.
"""

import argparse
import csv
import os
import random
import resource
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import django
from wordfreq import top_n_list

from benchmarks.harness import Home

LANGUAGES = "en de fr es it pt nl sv da fi pl cs ru uk tr hu ro bg el ca id".split()  # noqa: SIM905
SLUG, VISITS = "large", 5


def timed(label: str, work: Callable[[], Any]) -> Any:
    started = time.process_time()
    result = work()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{label}: {time.process_time() - started:.2f} s; process peak {megabytes:,.0f} MB", flush=True)
    return result


def visit(client: Any, path: str) -> None:
    costs = []
    for _ in range(VISITS):
        started = time.process_time()
        if (status := client.get(path).status_code) != 200:
            raise SystemExit(f"{path} answered {status}")
        costs.append(time.process_time() - started)
    print(f"{path}: median {statistics.median(costs) * 1000:.0f} ms", flush=True)


def write_glossary(path: Path, concepts: int, languages: list[str]) -> None:
    rng, words = random.Random(0), [[w for w in top_n_list(code, 6000)[200:] if w.isalpha()] for code in languages]
    with path.open("w", encoding="utf-8", newline="") as file:
        (writer := csv.writer(file)).writerow(["id", "definition", *languages])
        for number in range(concepts):
            definition = " ".join(rng.choices(words[0], k=12 * (number % 2)))
            for _ in range(1 if number % 4 else 2):
                writer.writerow([f"g{number}", definition, *(" ".join(rng.choices(each, k=2)) for each in words)])


def run(path: Path) -> None:
    from django.test import Client

    from curation.termbase.export.files import export_lexicon
    from lexicon.data.resources import create_import, stage_resource
    from lexicon.jobs.running import follow_job
    from lexicon.models import User
    from lexicon.projects.lookup import find_project
    from lexicon.termbase.edits import revise_concept
    from lexicon.termbase.imports import preview_glossary
    from lexicon.termbase.snapshots import compare, take_snapshot
    from lexicon.termbase.undo import take_back

    project, user, client = find_project(SLUG), User.objects.create_superuser("bench"), Client(HTTP_HOST="localhost")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    glossary = stage_resource(project, "glossary", {"main": path})
    timed("Preview", partial(preview_glossary, glossary))
    timed("Import", partial(follow_job, create_import(glossary)))
    snapshot, concept = timed("Snapshot", partial(take_snapshot, project, "First")), project.concepts.earliest("pk")
    timed("An edit", partial(revise_concept, project, concept, user, {"note": "Edited"}))
    timed("Its difference from the snapshot", partial(compare, project, snapshot))
    for page in ("", "?page=50", "?q=ment", "?only=shared", "?only=synonyms", "?only=awaiting", f"{concept.pk}/"):
        visit(client, f"/p/{SLUG}/lexicon/{page}")
    with TemporaryFile() as stream:
        timed("Export as TBX", partial(export_lexicon, project, stream, format="tbx3"))
    timed("Taking the import back", partial(take_back, glossary.change_sets.get(), user))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--concepts", type=int, default=20_000)
    parser.add_argument("--targets", type=int, default=1, choices=range(1, len(LANGUAGES)))
    arguments = parser.parse_args()
    source, first, *rest = languages = LANGUAGES[: arguments.targets + 1]
    with TemporaryDirectory() as folder:
        Home(Path(folder), SLUG, *(word for code in rest for word in ("--target", code)), languages=(source, first))
        write_glossary(path := Path(folder, "glossary.csv"), arguments.concepts, languages)
        os.environ.update(TERMLOOM_HOME=folder, DJANGO_SETTINGS_MODULE="termloom.settings")
        django.setup()
        run(path)
