"""The cost of checking a ten-line file against 200 terms, and of a look-up after an edit among 20,000 concepts.

FOLDER holds glossary.csv and translation.xlf.
"""

import argparse
import csv
import os
import statistics
import time
from itertools import islice
from pathlib import Path

import django

from benchmarks.harness import Home, measure, new_home, read_rows
from lexicon.formats.messages import read_messages
from lexicon.formats.records import ReadOptions, Report
from mlcore.languages import get_language

LINES, TERMS, CONCEPTS, RUNS = 10, 200, 20_000, 5


def write(path: Path, rows: list[list[str]]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def words(code: str) -> list[str]:
    return [word for word in islice(get_language(code).frequencies, 2000, 6 * CONCEPTS) if word.isalpha()]


def small_file(home: Home, folder: Path, codes: list[str], other: Path | None) -> None:
    listed = [list(row.values()) for row in read_rows(folder / "glossary.csv")]
    filled = [*listed, *map(list, zip(*map(words, codes), strict=False))][:TERMS]
    glossary = write(home.folder / "glossary.csv", [codes, *filled])
    messages = islice(read_messages([folder / "translation.xlf"], ReadOptions(*codes), Report()), LINES)
    text = write(home.folder / "text.csv", [codes, *([each.source, each.target] for each in messages)])
    home.run("import", "glossary", home.slug, glossary)
    runs = {
        "lint": lambda: home.run("lint", glossary, text, "--allow", "1000"),
        "check": lambda: home.run("check", home.slug, text, "--allow", "1000"),
    }
    if other:
        environment = home.environment | {"TERMLOOM_HOME": str(home.folder / "other")}
        measure(other, "create", "other", "--source", codes[0], "--target", codes[1], environment=environment)
        measure(other, "import", "glossary", "other", glossary, environment=environment)
        runs[f"{other} check"] = lambda: measure(
            other, "check", "other", text, "--allow", "1000", environment=environment
        )
    costs = [[run().cpu for run in runs.values()] for _ in range(RUNS)]
    for name, own in zip(runs, zip(*costs, strict=True), strict=True):
        print(f"{name}, {LINES} lines and {TERMS} terms: median {statistics.median(own):.2f} CPU s", flush=True)


def look_up(home: Home, codes: list[str]) -> None:
    sources, targets = map(words, codes)
    rows = [[f"{sources[at]} {sources[-at]}" if at % 2 else sources[at], targets[at]] for at in range(CONCEPTS)]
    home.run("import", "glossary", home.slug, write(home.folder / "large.csv", [codes, *rows]))
    os.environ.update(TERMLOOM_HOME=str(home.folder), DJANGO_SETTINGS_MODULE="termloom.settings")
    django.setup()
    from django.test import Client

    from lexicon.models import Project, User
    from lexicon.projects.tokens import issue_token
    from lexicon.termbase.edits import add_term

    project, user = Project.objects.get(), User.objects.create_superuser("benchmark")
    client = Client(HTTP_HOST="localhost", HTTP_AUTHORIZATION=f"Bearer {issue_token(user, 'Benchmark')}")
    print(f"{project.concepts.listed().count():,} concepts")

    def cost(path: str, term: str) -> float:
        text, started = f"Open the {term} and the {sources[2]}.", time.process_time()
        body = {"segments": [{"source": text, "target": "Etwas ganz anderes."}]} if path == "check" else {"text": text}
        reply = client.post(f"/api/v1/projects/{home.slug}/{path}/", body, "application/json")
        if term not in reply.text:
            raise SystemExit(f"{path} did not find “{term}”: {reply.text}")
        return time.process_time() - started

    concepts = iter(project.concepts.listed().order_by("-pk")[:100])
    for path in "occurrences", "prompt", "check":
        first, costs = cost(path, sources[0]), []
        for concept in islice(concepts, RUNS):
            add_term(project, concept, user, codes[0], term := f"new{concept.pk}x")
            costs.append(cost(path, term))
        print(f"{path}: the first {first:.2f} CPU s; after an edit, at most {max(costs):.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--beside", type=Path, help="another version's termloom command, to be timed in turn")
    arguments = parser.parse_args()
    codes = list(read_rows(arguments.folder / "glossary.csv")[0])
    with new_home(None, "speed", languages=(codes[0], codes[1])) as home:
        small_file(home, arguments.folder, codes, arguments.beside)
        look_up(home, codes)
