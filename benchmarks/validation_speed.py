"""How long an answer on a word pair takes, up to the next pair with its concordance, and the pages around it.

    TERMLOOM_HOME=COPY python -m benchmarks validation_speed SLUG [--answers 1000]

The project must be built and have word pairs. Requests run in this process, so CPU time is the server's own.
"""

import argparse
import random
import re
import sys
import time

from benchmarks.support.load_client import percentile
from benchmarks.support.load_site import open_project, person

# isort: split
from django.test import Client
from django.urls import reverse

from lexicon.models import Role

TARGET = 0.1
REPLIES = [
    {"label": "V", "reply": "specific"},
    {"label": "V", "reply": "general"},
    {"label": "I", "reply": "both"},
    {"reply": "invalid"},
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slug")
    parser.add_argument("--answers", type=int, default=1000)
    arguments = parser.parse_args()
    project, rng, seconds = open_project(arguments.slug), random.Random(0), []
    client = Client(HTTP_HOST="127.0.0.1")

    def sign_in(name: str) -> None:
        client.force_login(person(project, name, Role.ADMIN), "django.contrib.auth.backends.ModelBackend")

    sign_in("validator")
    page = client.get(reverse("validate", args=[project.slug])).text
    while len(seconds) < arguments.answers and (address := re.search(r'hx-post="([^"]+/answer/)"', page)):
        started = time.process_time()
        page = client.post(address[1], rng.choice(REPLIES), HTTP_HX_REQUEST="true").text
        seconds.append(time.process_time() - started)
    if len(seconds) < arguments.answers:
        sys.exit(f"Only {len(seconds)} pairs were asked. Lower the cut-off, or give fewer --answers.")
    median, slow = percentile(seconds, 0.5), percentile(seconds, 0.95)
    print(f"{len(seconds)} answers: median {1000 * median:.0f} ms, p95 {1000 * slow:.0f} ms of CPU")
    # A newcomer's first pair lies past everything that has been judged.
    sign_in("newcomer")
    for name in ("home", "word-pairs", "validate"):
        started = time.process_time()
        status = client.get(reverse(name, args=[project.slug])).status_code
        print(f"{name}, first visit: {1000 * (time.process_time() - started):.0f} ms of CPU, status {status}")
    sys.exit(slow >= TARGET)
