"""How quickly the next question comes while many people answer, each once every two seconds.

TERMLOOM_HOME=COPY python -m benchmarks load SLUG --annotators 50

Run load_history.py first. With DATABASE_URL and REDIS_URL it runs on PostgreSQL and Redis. It measures wall time, so
it needs an idle machine. An answer is timed from the moment that it was due, so a slow reply cannot lighten the load.
"""

import argparse
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from benchmarks.support.load_client import NO_REPLY, Browser, answer_to, percentile
from benchmarks.support.load_site import annotators, cpu_seconds, open_project, serving, signed_in

# isort: split
from django.db import connection
from django.db.models import Count, Q
from django.urls import reverse

from curation.models import ReviewPolicy
from curation.synonyms.scores import rescore
from lexicon.models import Project
from mlcore.progress import silent

INTERVAL = 2.0
TARGET_MILLISECONDS = 100


def annotate(browser: Browser, screen: str, start: float, answers: int, seed: int) -> list[float | str]:
    """For each answer, the milliseconds until the next question, or what went wrong."""
    rng, results = random.Random(seed), list[float | str]()
    start += rng.uniform(0, INTERVAL)
    for number in range(answers):
        if not (answer := answer_to(screen, rng)):
            return [*results, "no set left: run load_history.py on a fresh copy"]
        due = start + (number + rng.uniform(0, 0.5)) * INTERVAL
        time.sleep(max(0, due - time.monotonic()))
        try:
            reply = browser.send(answer.path, answer.fields, htmx=True)
        except NO_REPLY as error:
            results.append(type(error).__name__)
            continue
        results.append(1000 * (time.monotonic() - due) if reply.status == 200 else f"status {reply.status}")
        screen = reply.text if reply.status == 200 else screen
    return results


def rank_coming_sets(project: Project, count: int) -> None:
    """As a worker has by the time that people reach them. It does nothing unless the classifier has changed."""
    finished = Count("assignments", filter=Q(assignments__finished_at__isnull=False))
    coming = (
        project.sets.active().alias(finished=finished).filter(finished__lt=ReviewPolicy.of(project).judges_required)
    )
    rescore(project.pair(), silent, list(coming.order_by("-usefulness", "pk").values_list("pk", flat=True)[:count]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slug")
    parser.add_argument("--annotators", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--processes", help="passed on to `termloom serve`")
    arguments = parser.parse_args()
    project = open_project(arguments.slug)
    rank_coming_sets(project, arguments.annotators * arguments.seconds // 2)  # a set may take only one answer
    stored = project.judgments.count()
    with serving(*(["--processes", arguments.processes] if arguments.processes else [])) as (port, server):
        browsers = [signed_in(port, user) for user in annotators(project, arguments.annotators)]
        with ThreadPoolExecutor(len(browsers)) as pool:
            screens = list(pool.map(lambda each: each.send(reverse("review", args=[project.slug])).text, browsers))
            start, cpu, rounds = time.monotonic(), cpu_seconds(server), round(arguments.seconds / INTERVAL)
            runs = [
                pool.submit(annotate, browser, screen, start, rounds, seed)
                for seed, (browser, screen) in enumerate(zip(browsers, screens, strict=True))
            ]
            results = [result for run in runs for result in run.result()]
        cpu = cpu_seconds(server) - cpu
    times = [result for result in results if isinstance(result, float)]
    errors = Counter(result for result in results if isinstance(result, str))
    added = project.judgments.count() - stored
    print(f"{arguments.annotators} annotators on {connection.display_name}, {stored:,} judgments stored")
    print(f"{len(times):,} answers, {added:,} stored, errors: {dict(errors) or 'none'}")
    if times:
        figures = ", ".join(f"p{100 * share:.0f} {percentile(times, share):.0f} ms" for share in (0.5, 0.95, 0.99))
        print(f"{figures}; the server used {1000 * cpu / len(times):.1f} ms of CPU for each")
    sys.exit(bool(errors) or added != len(times) or percentile(times, 0.95) >= TARGET_MILLISECONDS)
