from django.urls import reverse

from curation.models import ReviewPolicy
from lexicon.data.builds import build_is_due
from lexicon.models import ConceptPair
from tests.fixtures.projects import client_of, judge, member


def test_home_leads_from_data_to_terms_to_review(empty_project, admin, request):
    def next_page():
        return client_of(admin).get(reverse("home", args=["sample"])).context["step"].page

    assert next_page() == "data"
    request.getfixturevalue("project")
    assert next_page() == "terms"
    request.getfixturevalue("candidate_set")
    assert next_page() == "review"


def test_home_counts_a_pair_once_however_often_it_is_attested(candidate_set, admin):
    again = ConceptPair.objects.get()
    again.pk, again.origin, again.publisher = None, "manual", ""
    again.save()
    assert client_of(admin).get(reverse("home", args=["sample"])).context["pairs"] == 1


def test_the_overview_shows_states_paths_and_takes_bulk_decisions(candidate_set, admin):
    judge(candidate_set, admin, "répertoire", "directory", "yes")
    wrong = member(candidate_set, "annuaire", "directory")
    address = reverse("bulk", args=["sample", candidate_set.pk])
    page = client_of(admin).post(address, {"item": [wrong.pk], "answer": "no"}, follow=True)
    rows = {str(row.item): row for row in page.context["rows"]}
    assert [rows[pair].state for pair in ("dossier / folder", "répertoire / directory", str(wrong))] == [
        "seed",
        "confirmed",
        "rejected",
    ]
    assert [str(step) for step in rows[str(wrong)].path][-1] == "répertoire / directory"


def test_settings_are_saved_and_a_contradiction_is_refused(project, admin):
    client, address = client_of(admin), reverse("settings", args=["sample"])
    client.post(address, {"section": "policy", "procedure": "paper", "inferred_precision": 0.9, "audit_share": 0.1})
    assert ReviewPolicy.objects.values_list("procedure", "inferred_precision").get() == ("paper", 0.9)
    values = {"section": "build", "edge_share": 0.1, "max_steps": 3, "min_set_size": 2, "max_proposals": 9}
    assert "min_frequency is above" in client.post(address, values | {"min_frequency": 9, "max_frequency": 2}).text
    client.post(address, values)
    project.refresh_from_db()
    assert project.build_settings["max_steps"] == 3
    assert build_is_due(project.pair())


def test_a_preset_replaces_build_settings_that_are_not_valid(empty_project, admin):
    fields = {"section": "build", "max_steps": 0, "preset": "paper"}
    client_of(admin).post(reverse("settings", args=[empty_project.slug]), fields)
    empty_project.refresh_from_db()
    assert empty_project.build_settings["min_frequency"]
