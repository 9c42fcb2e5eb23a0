"""Writes beside a change of languages, or beside the project's deletion."""

import threading

import pytest
from django.db import connection, transaction
from django.urls import reverse

from curation.projects.languages import change_languages
from lexicon.models import Project, Term
from lexicon.projects.deletion import delete_project
from lexicon.projects.guard import ProjectChangedError, guarding
from lexicon.projects.tokens import issue_token
from lexicon.termbase.spellings import term_ids
from tests.fixtures.projects import client_of

CHANGES = {
    "languages": lambda: change_languages(Project.objects.get(), "de", "en"),
    "deletion": lambda: delete_project(Project.objects.get(), "sample"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_request_that_began_before_the_change_stores_nothing(empty_project, change):
    CHANGES[change]()
    with pytest.raises(ProjectChangedError), guarding(empty_project), transaction.atomic():
        term_ids(empty_project, "fr", ["dossier"])
    assert not Term.objects.exists()


@pytest.mark.parametrize("route", ["settings", "api:project"])
def test_a_request_whose_rows_vanish_says_why(empty_project, admin, route, monkeypatch):
    def deleted_meanwhile(*arguments, **options):
        Project.objects.update(epoch=1)
        raise Term.DoesNotExist

    monkeypatch.setattr("curation.views.settings.holds_work", deleted_meanwhile)
    monkeypatch.setattr("curation.api.projects.ProjectSerializer.to_representation", deleted_meanwhile)
    headers = {"Authorization": f"Bearer {issue_token(admin, 'a')}"}
    response = client_of(admin).get(reverse(route, args=["sample"]), headers=headers)
    assert response.status_code in (400, 422) and "has just been deleted" in response.text


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("change", CHANGES)
def test_the_change_waits_for_a_write_in_flight(empty_project, change):
    def colleague():
        CHANGES[change]()
        connection.close()

    thread = threading.Thread(target=colleague)
    with guarding(empty_project):
        with transaction.atomic():
            term_ids(empty_project, "fr", ["dossier"])
            thread.start()
            thread.join(0.2)
            assert thread.is_alive()
        thread.join()
        with pytest.raises(ProjectChangedError):
            term_ids(empty_project, "fr", ["fichier"])
    assert not Term.objects.exists()


def test_a_page_that_was_opened_before_a_swap_stores_no_term(project, admin):
    client = client_of(admin)
    address = client.get(reverse("terms", args=["sample"])).context["start"]["addresses"]["decide"]
    change_languages(project, "en", "fr")
    keep = {"answer": "keep", "terms": [{"term": "clavier", "translations": {}}]}
    refusal = client.post(address, {"decisions": [keep]}, "application/json", headers={"HX-Request": "true"})
    assert "languages have changed" in refusal.text and not Term.objects.exists()
