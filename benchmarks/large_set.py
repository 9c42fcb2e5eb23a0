"""The web server's CPU time for a set's first question, and for the next one after a pair is added, by the set's size.

TERMLOOM_HOME=COPY python -m benchmarks large_set SLUG

The members are the build's most frequent pairs, and no worker has scored them beforehand.
"""

import argparse
import sys
import time

import numpy as np

from benchmarks.support.load_site import open_project, person

# isort: split
from django.test import Client
from django.urls import reverse

from curation.models import CandidateSet
from curation.synonyms.members import add_member, create_set
from curation.synonyms.seeds import place
from lexicon.data.builds import require_build
from lexicon.models import Project
from mlcore.synonyms.walk import candidate

WARM_UP, SMALL, LARGE = 50, 499, 4990


def costs(project: Project, client: Client, size: int) -> tuple[float, float]:
    build = require_build(project.pair())
    frequent = np.argsort(-build.graph.frequencies.max(axis=0).astype(int), kind="stable")[:size]
    members = [candidate(build, pair, step=1) for pair in frequent.tolist()]
    candidate_set = create_set(project.pair(), members[-1], members, origin=CandidateSet.Origin.IMPORTED)
    place(project, candidate_set, CandidateSet.State.ACTIVE, candidate_set.seed_item)

    def question() -> float:
        started = time.process_time()
        reply = client.get(reverse("review-set", args=[project.slug, candidate_set.pk]))
        if reply.status_code != 200:
            sys.exit(f"The review page answered {reply.status_code}.")
        return time.process_time() - started

    first = question()
    add_member(project, candidate_set, "added source", "added target")
    return first, question()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slug")
    project, client = open_project(parser.parse_args().slug), Client(headers={"host": "localhost"})
    client.force_login(person(project, "alone"), "django.contrib.auth.backends.ModelBackend")
    _, small, large = (costs(project, client, size) for size in (WARM_UP, SMALL, LARGE))
    for size, (first, again) in (SMALL, small), (LARGE, large):
        print(f"{size:,} members: {first:.2f} s to the first question, {again:.2f} s after an added pair")
    sys.exit(max(large) / LARGE > max(small) / SMALL)
