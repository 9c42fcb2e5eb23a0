"""The server's time for the Terms screen: its pages, single decisions, and keeping many terms at once.

The data folder is copied first. Times are those of the processor, through all the middleware.
"""

import argparse
import os
import random
import shutil
import tempfile
import time
import uuid
from collections import defaultdict
from pathlib import Path
from typing import Any

import django
import numpy as np

PAGES, PAGE, AT_ONCE, KEPT_SHARE, PATTERNS = 15, 20, 200, 0.7, 200
FILTERS = [
    {"q": "ion"}, {"sort": "source"}, {"sort": "-frequency", "min_words": 2}, {"hide_contained": True},
    {"state": "all", "mark": "several"}, {"state": "kept"},
]  # fmt: skip


def run(slug: str) -> None:
    from django.test import Client

    from curation.terms.stop_list import add_stop_terms
    from lexicon.data.candidates import require_source_terms
    from lexicon.models import User
    from lexicon.projects.lookup import find_project

    client, rng, times = Client(headers={"Host": "localhost"}), random.Random(0), defaultdict(list)
    client.force_login(User.objects.create_superuser("benchmark"), "django.contrib.auth.backends.ModelBackend")
    code = (project := find_project(slug)).targets[0]
    print(f"{len(require_source_terms(project)):,} candidates")

    def visit(label: str, path: str, body: Any = None, **query: str) -> Any:
        address, started = f"/p/{slug}/terms/{path}", time.process_time()
        response = client.get(address, query) if body is None else client.post(address, body, "application/json")
        times[label].append(1000 * (time.process_time() - started))
        if response.status_code != 200:
            raise SystemExit(f"{address} answered {response.status_code}")
        return response.json() if path else None

    def decide(label: str, answer: str, rows: list[dict[str, Any]], **more: str) -> str:
        terms = [{name: row[name] for name in ("term", "source")} for row in rows]
        decision = {"key": uuid.uuid4().hex, "answer": answer, "terms": terms, **more}
        visit(label, "decide/", {"decisions": [decision]})
        return str(decision["key"])

    visit("The first page after a start", "")
    for _ in range(PAGES):
        for row in visit("Rows, ranked anew", "rows/", {})["rows"][:PAGE]:
            visit("Sentences", "lines/", term=row["term"], target=row["cells"][code]["target"], **{"in": code})
            decide("One decision", "keep" if rng.random() < KEPT_SHARE else "reject", [row])
        visit("The whole page", "")
    for filters in FILTERS * 3:
        visit("Rows, filtered or sorted", "rows/", filters)
    for _ in range(3):
        rows = visit(f"{AT_ONCE} rows", "rows/", {"limit": AT_ONCE})["rows"]
        key = decide(f"Keeping {AT_ONCE} at once", "keep", rows)
    decide(f"Undoing {AT_ONCE}", "undo", rows, undoes=key)
    patterns = ["*{}{}{}*{}{}*".format(*rng.choices("etaoinsr", k=5)) for _ in range(PATTERNS)]
    add_stop_terms(project, None, patterns)
    visit(f"Rows, just after {PATTERNS} patterns were stopped", "rows/", {})
    for label, taken in times.items():
        median, high, most = np.percentile(taken, [50, 95, 100])
        print(f"{label}: median {median:.0f} ms, 95th percentile {high:.0f}, most {most:.0f} ({len(taken)} times)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home", type=Path, help="a data folder with a built project")
    parser.add_argument("slug")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(arguments.home, Path(scratch) / "home")
        os.environ.update(TERMLOOM_HOME=f"{scratch}/home", DJANGO_SETTINGS_MODULE="termloom.settings")
        os.environ["TERMLOOM_REQUESTS_PER_MINUTE"] = "0"
        django.setup()
        run(arguments.slug)
