"""The team's screens, handing out a set, and a second judge's answers, in a project with a million judgments.

TERMLOOM_HOME=COPY python -m benchmarks team_scale SLUG

COPY is a data folder that load_history.py has filled. Times are CPU times in this process, without a server.
"""

import argparse
import statistics
import time
from collections.abc import Callable

from benchmarks.support.load_site import open_project, person

# isort: split
from django.test import Client
from django.urls import reverse

from curation.models import Item
from curation.synonyms.handing_out import next_turn
from curation.teams.agreement import project_agreement
from lexicon.models import Project, Role, User


def report(title: str, actions: list[Callable[[], object]]) -> None:
    times = []
    for action in actions:
        started = time.process_time()
        action()
        times.append(1000 * (time.process_time() - started))
    print(f"| {title} | {statistics.median(times):,.0f} | {len(times)} |", flush=True)


def visitor(project: Project, user: User) -> Callable[..., Callable[[], object]]:
    client = Client(SERVER_NAME="localhost")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def visit(name: str, *arguments: int, data: dict[str, object] | None = None) -> Callable[[], object]:
        def send() -> None:
            address = reverse(name, args=[project.slug, *arguments])
            response = client.post(address, data, headers={"HX-Request": "true"}) if data else client.get(address)
            if response.status_code != 200:
                raise SystemExit(f"{address} answered {response.status_code}.")

        return send

    return visit


def judge_a_set(project: Project, user: User, title: str) -> None:
    visit, assignment = visitor(project, user), next_turn(project.pair(), user).assignment
    visit("review-set", assignment.candidate_set_id)()

    def answer() -> None:
        assignment.refresh_from_db(fields=["question"])
        visit("answer", assignment.candidate_set_id, data={"item": assignment.question["items"], "answer": "no"})()

    report(title, [answer] * 9)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slug")
    parser.add_argument("--agreement", action="store_true", help="Also time the job that measures agreement.")
    arguments = parser.parse_args()
    project, stamp = open_project(arguments.slug), int(time.time())
    people = [person(project, f"judge-{stamp}-{number}") for number in range(8)]
    print(f"{project.judgments.count():,} judgments, {project.sets.active().count():,} sets\n")
    print("| action | median CPU ms | runs |\n| --- | --- | --- |")
    report("Hand out a set", [lambda user=user: next_turn(project.pair(), user) for user in people])
    shared = [user.assignments.get().candidate_set_id for user in people]
    first, second = next((people[n], people[n + 1]) for n in range(7) if shared[n] == shared[n + 1])
    judge_a_set(project, first, "An answer and the next question, first judge")
    judge_a_set(project, second, "The same, second judge")
    visit = visitor(project, person(project, "admin", Role.ADMIN))
    disputed = list(Item.objects.filter(referral__project=project).values_list("pk", flat=True)[:5])
    report("Adjudication", [visit("adjudication")] * 5)
    report("A ruling and the next item", [visit("rule", data={"item": pk, "answer": "no"}) for pk in disputed])
    report("An item's history", [visit("item-history", pk) for pk in disputed])
    report("Team", [visit("team")] * 5)
    if arguments.agreement:
        report("Measuring agreement (a job)", [lambda: project_agreement(project)])
