import threading

import pytest
from django.db import connection
from django.urls import reverse

from lexicon.models import Project, SignInLink, User
from lexicon.projects.configuration import create_project, project_named
from lexicon.views.uploads import storable_name
from mlcore.errors import InputError
from tests.fixtures.projects import client_of


@pytest.fixture
def owner(db):
    return User.objects.create_superuser("owner")


def test_a_form_sent_twice_makes_one_project(owner):
    client, form = client_of(owner), {"name": "Pumps", "source": "German", "target": "en"}
    assert client.post("/", form).url == client.post("/", form).url
    assert Project.objects.count() == 1
    client.post("/", form | {"source": "fr"})
    assert Project.objects.count() == 2


def test_one_language_cannot_be_both_sides_but_its_varieties_can(db):
    with pytest.raises(InputError, match="both English"):
        create_project("same", "English", "EN")
    assert create_project("varieties", "en-GB", "en_US").targets == ["en-US"]


@pytest.mark.django_db(transaction=True)
def test_one_slug_created_at_once_gives_one_project_and_no_crash(owner):
    start, outcomes = threading.Barrier(4), []

    def create():
        for step in (lambda: create_project("once", "de", "en"), lambda: project_named("Twice", "de", ["en"], owner)):
            start.wait(20)
            try:
                outcomes.append(bool(step()))
            except InputError as error:
                outcomes.append(str(error))
        connection.close()

    threads = [threading.Thread(target=create) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert outcomes.count(True) == 5
    assert sum("already exists" in str(outcome) for outcome in outcomes) == 3
    assert sorted(Project.objects.values_list("slug", flat=True)) == ["once", "twice"]


@pytest.mark.parametrize("route", ["team", "reset-password", "api-tokens"])
def test_a_reload_makes_no_second_link_or_token(admin, annotator, route):
    arguments = {"team": ["sample"], "reset-password": ["sample", annotator.pk], "api-tokens": []}[route]
    client, shown = client_of(admin), "not shown again"
    answer = client.post(reverse(route, args=arguments), {"role": "admin", "name": "a"}, HTTP_ACCEPT="text/html")
    assert shown in client.get(answer.url).text
    assert shown not in client.get(answer.url).text
    assert SignInLink.objects.count() + admin.api_tokens.count() == 1


@pytest.mark.parametrize(
    ("name", "stored"),
    [("CON.tmx", "_CON.tmx"), ("nul", "_nul"), ("a:b?.tsv", "a_b_.tsv"), ("end.", "end_"), ("contract.tmx",) * 2],
)
def test_an_upload_gets_a_name_that_windows_can_hold(name, stored):
    assert storable_name(name) == stored
