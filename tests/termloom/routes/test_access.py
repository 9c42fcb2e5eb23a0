"""Every route against every role, a stranger and a member of another project."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from tests.termloom.routes.table import PEOPLE, all_rows, routes, rows_by_topic
from tests.termloom.routes.world import World, undone

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
OUTCOMES = {401: "must sign in", 403: "forbidden", 404: "not found", 405: "wrong method"}


def test_every_route_has_a_row_and_every_row_a_route():
    names = [name for name, _ in routes()]
    assert len(names) == len(set(names)), "A route that shares its name would share its row."
    assert set(names) == {row.name for row in all_rows()}


def outcome_of(response):
    if response.status_code == 302 and response["Location"].startswith(f"{reverse('sign-in')}?next="):
        return "must sign in"
    return OUTCOMES.get(response.status_code, "allowed")  # the client raises what a view raises


def visit(world, row, method, person, *, project=None, by_token=False):
    with undone():
        address, data = world.request(row, person, project)
        send = getattr(world.client(person, by_token=by_token), method.lower())
        options = {"content_type": "application/json"} if method in METHODS[2:] else {}
        with CaptureQueriesContext(connection) as queries:
            response = send(address, data, **options)
        writes = [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))]
    outcome = outcome_of(response)
    is_changed = any("token" not in sql.split("SET")[0].lower() for sql in writes)  # a token notes its last use
    return f"{outcome}, but changed something" if outcome != "allowed" and is_changed else outcome


def expected(world, row, person):
    if person == "outsider" and world.is_in_project(row):
        return "not found"
    if PEOPLE.index(person) >= PEOPLE.index(row.needs):
        return "allowed"
    return "must sign in" if person == "stranger" else "forbidden"


def cases(world, row):
    """What to try, as arguments of `visit`, with what must come of it."""
    for method in row.methods.split():
        for person in PEOPLE:
            for by_token in (False, True) if row.is_api else (False,):
                yield (method, person), {"by_token": by_token}, expected(world, row, person)
        if world.is_in_project(row) and row.arguments:
            yield (method, "outsider"), {"project": world.other_project}, "not found"
    listed = " ".join(other.methods for other in all_rows() if other.name == row.name).split()
    for method in METHODS:
        if method not in listed:
            yield (method, "owner"), {}, "wrong method"


@pytest.mark.parametrize("topic", rows_by_topic())
def test_each_route_admits_just_those_whom_its_row_names(project, topic):
    world = World(project)
    wrong = [
        f"{row.name} {' '.join(who)} {options}: {outcome}, not {wanted}"
        for row in rows_by_topic()[topic]
        for who, options, wanted in cases(world, row)
        if (outcome := visit(world, row, *who, **options)) != wanted
    ]
    assert not wrong, "\n".join(wrong)
