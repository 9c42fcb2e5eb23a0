"""Every route against every role, a stranger and a member of another project."""

from collections import defaultdict

import pytest
from django.contrib.messages import ERROR, get_messages
from django.core.files import File
from django.db import connection
from django.urls import reverse

from tests.termloom.routes.table import PEOPLE, all_rows, routes, rows_by_topic
from tests.termloom.routes.world import World, undone

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


def test_every_route_has_a_row_and_every_row_a_route():
    names = [name for name, _ in routes()]
    assert len(names) == len(set(names)), "A route that shares its name would share its row."
    assert set(names) == {row.name for row in all_rows()}


def status_of(response):
    """A redirect may also be a refusal. The client raises what a view raises."""
    if response.status_code == 302 and response["Location"].startswith(f"{reverse('sign-in')}?next="):
        return "302 to sign in"
    is_refused = any(message.level == ERROR for message in get_messages(response.wsgi_request))
    return "302 refused" if response.status_code == 302 and is_refused else str(response.status_code)


def visit(world, row, arguments, method, person, *, project=None, by_token=False):
    writes = []

    def note(execute, sql, *rest):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) and "token" not in sql.split("SET")[0].lower():
            writes.append(sql)  # a token notes its last use
        return execute(sql, *rest)

    with undone():
        address, data = world.address(row, arguments, project), world.data(row)
        send = getattr(world.client(person, by_token=by_token), method.lower())
        is_form = not (row.is_api or row.is_json) or any(isinstance(value, File) for value in data.values())
        options = {} if method == "GET" or (method == "POST" and is_form) else {"content_type": "application/json"}
        with connection.execute_wrapper(note):
            status = status_of(send(address, {} if is_form and options else data, **options))
    return f"{status}, but changed something" if writes and status.startswith(("4", "302 ")) else status


def expected(world, row, method, person):
    if person in row.but:
        return row.but[person]
    if person == "outsider" and world.is_in_project(row):
        return "404"
    if PEOPLE.index(person) >= PEOPLE.index(row.needs):
        return row.methods[method]
    if person == "stranger":
        return "401" if row.is_api else "302 to sign in"
    return "403"


def cases(world, row):
    """What to try, as arguments of `visit`, with what must come of it."""
    for method in row.methods:
        for person in PEOPLE:
            for by_token in (False, True) if row.is_api else (False,):
                yield (method, person), {"by_token": by_token}, expected(world, row, method, person)
        if world.is_in_project(row) and row.arguments:
            yield (method, "outsider"), {"project": world.other_project}, "404"
    listed = {method for other in all_rows() if other.name == row.name for method in other.methods}
    for method in METHODS:
        if method not in listed:
            yield (method, "owner"), {}, "405"


def mistakes(world, row):
    by_user = defaultdict(list)
    for (method, person), options, wanted in cases(world, row):
        by_user[world.member_for(person)].append((method, person, options, wanted))
    for user, visits in by_user.items():
        with undone():
            arguments = world.arguments(row, user)
            for method, person, options, wanted in visits:
                if (status := visit(world, row, arguments, method, person, **options)) != wanted:
                    yield f"{row.name} {method} {person} {options}: {status}, not {wanted}"


@pytest.mark.parametrize("topic", rows_by_topic())
def test_each_route_admits_just_those_whom_its_row_names(project, topic):
    world = World(project)
    wrong = [mistake for row in rows_by_topic()[topic] for mistake in mistakes(world, row)]
    assert not wrong, "\n".join(wrong)
