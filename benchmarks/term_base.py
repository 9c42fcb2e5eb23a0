"""The cost of checking a large memory against a term base, and of the report's pages.

The project is copied first. Its most frequent term pairs, grouped by source term, serve as the glossary.
"""

import argparse
import csv
import os
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import django

from benchmarks.large_term_base import timed, visit


def write_glossary(graph: Any, concepts: int, path: Path) -> Path:
    """Up to three translations a term. Every tenth term's second is deprecated."""
    translations: dict[str, list[str]] = {}
    for number in (-graph.frequencies[0].astype(int)).argsort(kind="stable").tolist():
        pair = graph.pair_at(number)
        if pair.source not in translations and len(translations) == concepts:
            break
        translations.setdefault(pair.source, []).append(pair.target)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["concept", "source", "target", "origin", "frequency", "source_status", "target_status"])
        for number, (source, targets) in enumerate(translations.items()):
            statuses = ["preferred", "admitted" if number % 10 else "deprecated", "admitted"]
            for target, status in zip(targets, statuses, strict=False):
                writer.writerow([f"g{number}", source, target, "imported", "", "preferred", status])
    return path


def run(slug: str, checked: int, scratch: Path) -> None:
    from django.test import Client

    from lexicon.check.jobs import reports_of, start_corpus_report
    from lexicon.data.builds import require_build
    from lexicon.data.resources import create_import, stage_resource
    from lexicon.jobs.running import follow_job
    from lexicon.models import User
    from lexicon.projects.lookup import find_project
    from termloom.database import migrate_if_needed

    migrate_if_needed()
    project, user, client = (
        find_project(slug),
        User.objects.create_superuser("benchmark"),
        Client(HTTP_HOST="localhost"),
    )
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")

    path = write_glossary(require_build(project.pair()).graph, checked, scratch / "glossary.csv")
    timed("Import", partial(follow_job, create_import(stage_resource(project, "glossary", {"main": path}))))
    job = timed("Consistency report", partial(follow_job, start_corpus_report(project, user)))
    report = reports_of(project, job)[0]
    print(f"  {job.result['segments']:,} segments, {report.counts()}")
    start, concept = f"consistency/{job.pk}/", report.ranking("count")[0]["concept"]
    for page in (
        start,
        f"{start}variants/",
        f"{start}concepts/{concept}/",
        "concordance/?q=file",
        "concordance/?q=ile&in_words",
    ):
        visit(client, f"/p/{slug}/{page}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, help="a data folder with a built project")
    parser.add_argument("slug")
    parser.add_argument("--checked", type=int, default=2000, help="concepts for the consistency report")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(arguments.home, Path(scratch) / "home")
        os.environ.update(TERMLOOM_HOME=f"{scratch}/home", DJANGO_SETTINGS_MODULE="termloom.settings")
        django.setup()
        run(arguments.slug, arguments.checked, Path(scratch))
