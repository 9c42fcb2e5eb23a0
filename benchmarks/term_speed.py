"""Times what a page of the Terms screen asks of a built project's candidates, after 200 and 2,000 decisions."""

import argparse
import os
import random
import statistics
import time
from collections.abc import Callable
from itertools import count

import django

PAGE, RUNS = 50, 9


def report(name: str, work: Callable[[], object]) -> None:
    times = []
    for _ in range(RUNS):
        started = time.process_time()
        work()
        times.append(1000 * (time.process_time() - started))
    print(f"{name}: {statistics.median(times):.0f} CPU ms, {times[0]:.0f} the first time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slug")
    slug = parser.parse_args().slug
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "termloom.settings")
    django.setup()
    from lexicon.data.candidates import require_candidates
    from lexicon.projects.configuration import find_project
    from mlcore.terms import Decision, rerank

    terms, generator, pages = require_candidates(find_project(slug).pair()), random.Random(1), count(0, PAGE)
    print(f"{len(terms):,} candidates")
    report("a page of new entries", lambda: terms.entries(range(first := next(pages), first + PAGE)))
    for size in (200, 2000):
        decisions = [Decision(terms.spelling(number), generator.random() < 0.6) for number in range(size)]
        report(f"re-ranking after {size:,} decisions", lambda decisions=decisions: rerank(terms, decisions))
    report("search", lambda: terms.select(terms.spelling(0)[:4]))
    order = rerank(terms, []).order
    report("alphabetical order", lambda: terms.sort(order, "source"))
