"""One person on a built project: how long an answer takes, and a new set from a typed term.

TERMLOOM_HOME=COPY python -m benchmarks load_alone SLUG SYNONYMS.csv

It types each seed's source term from the labelled file, then answers. Times are taken over loopback HTTP, so they
are a little more than the server's own. It measures wall time, so it needs an idle machine.
"""

import argparse
import random
import sys
import time
from pathlib import Path

from benchmarks.harness import read_rows
from benchmarks.support.load_client import answer_to, percentile
from benchmarks.support.load_site import open_project, person, serving, signed_in

# isort: split
from django.urls import reverse

ANSWER_TARGET, NEW_SET_TARGET = 0.1, 2.0


def summary(seconds: list[float]) -> str:
    figures = {"median": percentile(seconds, 0.5), "p95": percentile(seconds, 0.95), "slowest": max(seconds)}
    return f"{len(seconds)}: " + ", ".join(f"{name} {1000 * value:,.0f} ms" for name, value in figures.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slug")
    parser.add_argument("labelled", type=Path)
    parser.add_argument("--terms", type=int, help="type only so many; by default all")
    parser.add_argument("--answers", type=int, default=1000)
    arguments = parser.parse_args()
    terms = list(dict.fromkeys(row["seed_source"] for row in read_rows(arguments.labelled)))
    project, rng = open_project(arguments.slug), random.Random(0)
    new_sets, answers = [], []
    with serving() as (port, _):
        browser = signed_in(port, person(project, "alone"))
        browser.send(reverse("seeds", args=[project.slug]))
        for term in terms[: arguments.terms]:
            sets, started = project.sets.count(), time.monotonic()
            onward = browser.send(reverse("start-set", args=[project.slug]), [("term", term)]).location
            browser.send(onward)
            seconds = time.monotonic() - started
            # A term may have no translation here, or be the seed of a set that is already proposed.
            new_sets += [seconds] if project.sets.count() > sets else []
        reply = browser.send(reverse("review", args=[project.slug]))
        while len(answers) < arguments.answers and (answer := answer_to(reply.text, rng)):
            started = time.monotonic()
            reply = browser.send(answer.path, answer.fields, htmx=True)
            answers.append(time.monotonic() - started)
    if reply.status != 200 or not new_sets or not answers:
        sys.exit(f"Status {reply.status}, {len(new_sets)} new sets, {len(answers)} answers. Is the copy a fresh one?")
    print(f"new sets, up to the first question, {summary(new_sets)}\nanswers, {summary(answers)}")
    sys.exit(max(new_sets) >= NEW_SET_TARGET or percentile(answers, 0.95) >= ANSWER_TARGET)
