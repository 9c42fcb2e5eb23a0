"""The cost of the consistency report, and of a large lexicon's import, pages and exports.

The project is copied first. Its most frequent term pairs, grouped by source term, serve as the glossary.
"""

import argparse
import csv
import os
import resource
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import django

PAGE_VISITS = 5


def timed(label: str, work: Callable[[], Any]) -> Any:
    started = time.process_time()
    result = work()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{label}: {time.process_time() - started:.1f} CPU s; process peak {megabytes:,.0f} MB", flush=True)
    return result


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


def run(slug: str, checked: int, listed: int, scratch: Path) -> None:
    from django.test import Client

    from curation.termbase.exporting import export_lexicon
    from lexicon.check.jobs import reports_of, start_corpus_report
    from lexicon.data.builds import require_build
    from lexicon.data.resources import create_import, stage_resource
    from lexicon.jobs.running import follow_job
    from lexicon.models import User
    from lexicon.projects.configuration import find_project
    from lexicon.termbase.snapshots import take_snapshot
    from termloom.database import migrate_if_needed

    migrate_if_needed()
    project, user, client = (
        find_project(slug),
        User.objects.create_superuser("benchmark"),
        Client(HTTP_HOST="localhost"),
    )
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def import_glossary(size: int) -> None:
        path = write_glossary(require_build(project.pair()).graph, size, scratch / "glossary.csv")
        job = create_import(stage_resource(project, "glossary", {"main": path}))
        timed(f"Import up to {size:,} concepts", partial(follow_job, job))
        print(f"  the lexicon has {project.concepts.listed().count():,}")

    def visit(*paths: str) -> None:
        for path in paths:
            costs = []
            for _ in range(PAGE_VISITS):
                started = time.process_time()
                if (status := client.get(f"/p/{slug}/{path}").status_code) != 200:
                    raise SystemExit(f"{path} answered {status}")
                costs.append(time.process_time() - started)
            print(f"{path}: median {statistics.median(costs) * 1000:.0f} CPU ms", flush=True)

    if checked:
        import_glossary(checked)
        job = timed("Consistency report", partial(follow_job, start_corpus_report(project, user)))
        report = reports_of(project, job)[0]
        print(f"  {job.result['segments']:,} segments, {report.counts()}")
        start, concept = f"consistency/{job.pk}/", report.ranking("count")[0]["concept"]
        visit(start, f"{start}variants/", f"{start}concepts/{concept}/")
        visit("concordance/?q=file", "concordance/?q=ile&in_words")
    if listed:
        import_glossary(listed)
        snapshot = timed("Snapshot", partial(take_snapshot, project, "benchmark"))
        visit("lexicon/", "lexicon/?page=1000", "lexicon/?q=file", "lexicon/?only=shared", "lexicon/?only=synonyms")
        visit("lexicon/?status=deprecated", f"lexicon/{project.concepts.earliest('pk').pk}/")
        visit(f"lexicon/snapshots/{snapshot.pk}/")
        with tempfile.TemporaryFile() as stream:
            timed("Export as CSV", partial(export_lexicon, project, stream))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, help="a data folder with a built project")
    parser.add_argument("slug")
    parser.add_argument("--checked", type=int, default=2000, help="concepts for the consistency report")
    parser.add_argument("--listed", type=int, default=100_000, help="concepts for the pages and the export")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(arguments.home, Path(scratch) / "home")
        os.environ.update(TERMLOOM_HOME=f"{scratch}/home", DJANGO_SETTINGS_MODULE="termloom.settings")
        django.setup()
        run(arguments.slug, arguments.checked, arguments.listed, Path(scratch))
