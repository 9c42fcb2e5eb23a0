import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from curation.judgments.policy import change_review_policy
from lexicon.jobs.running import run_job
from lexicon.projects.tokens import issue_token
from tests.fixtures.projects import client_of, judge, member

BASE = "/api/v1/projects/sample/"


def api(user):
    return APIClient(headers={"Authorization": f"Bearer {issue_token(user, 'test')}"})


def test_a_token_made_on_the_page_works_until_it_is_revoked(annotator):
    page = client_of(annotator)
    token = page.post("/account/tokens/", {"name": "script"}).context["issued"]
    script = APIClient(headers={"Authorization": f"Bearer {token}"})
    assert [project["slug"] for project in script.get("/api/v1/projects/").json()["results"]] == ["sample"]
    assert token not in str(annotator.api_tokens.values())
    page.post("/account/tokens/", {"revoke": annotator.api_tokens.get().pk})
    assert script.get("/api/v1/projects/").status_code == 401


def test_an_annotator_gets_nothing_of_a_colleagues_answers(candidate_set, admin, annotator):
    judgment = judge(candidate_set, admin, "répertoire", "directory", "yes")
    members = f"{BASE}sets/{candidate_set.pk}/members/?state=confirmed"
    assert (api(admin).get(members).json()["count"], api(annotator).get(members).json()["count"]) == (1, 0)
    assert api(annotator).get(f"{BASE}judgments/").json()["count"] == 0
    assert api(annotator).post(f"{BASE}judgments/{judgment.pk}/undo/").status_code == 404


def test_blind_mode_hides_the_score_and_the_reason(project, candidate_set, annotator):
    change_review_policy(project, audit_share=0)
    assert api(annotator).get(f"{BASE}next-question/").json()["question"]["reason"]
    change_review_policy(project, blind=True)
    question = api(annotator).get(f"{BASE}next-question/").json()["question"]
    assert (question["probability"], question["reason"]) == (None, "")


def test_an_answer_sent_twice_counts_once_and_can_be_undone(project, candidate_set, annotator):
    client, item = api(annotator), member(candidate_set, "répertoire", "folder")
    answer = {"items": [item.pk], "answer": "yes", "key": "k"}
    ids = {client.post(f"{BASE}sets/{candidate_set.pk}/answers/", answer, "json").json()["id"] for _ in range(2)}
    assert ids == {project.judgments.get().pk}
    client.post(f"{BASE}judgments/{ids.pop()}/undo/")
    assert member(candidate_set, "répertoire", "folder").verdict == "pending"


def test_concordances_and_translations_come_in_pages(project, annotator):
    client = api(annotator)
    found = client.get(f"{BASE}concordance/", {"target": "keypad", "limit": 3}).json()
    line = found["results"][0]
    assert (found["count"], len(found["results"]), line["target"][slice(*line["target_spans"][0])]) == (16, 3, "keypad")
    found = client.get(f"{BASE}translations/", {"term": "clavier", "page_size": 1}).json()
    assert [pair["target"] for pair in found["results"]] == ["keyboard"]
    assert found["next"]


def test_an_export_says_what_its_format_left_out(candidate_set, admin):
    judge(candidate_set, admin, "répertoire", "directory", "yes")
    response = api(admin).get(f"{BASE}export/", {"format": "deepl", "reverse": True}, headers={"Accept": "text/plain"})
    assert b"directory\tdossier" in response.getvalue()
    assert json.loads(response["Termloom-Export-Notes"])


def test_a_bad_upload_fails_its_job_with_the_reason(admin):
    client = api(admin)
    upload = {"kind": "corpus", "file": SimpleUploadedFile("scan.pdf", b"%PDF-1.7 ...")}
    job = client.post(f"{BASE}resources/", upload).json()["job"]
    run_job(job)
    assert "is a PDF" in client.get(f"{BASE}jobs/{job}/").json()["error"]


@pytest.mark.parametrize(
    ("body", "cause"), [("[" * 10**5, "nested too deeply"), (" " * 2 * 10**6, "bytes at most")], ids=["deep", "large"]
)
def test_json_past_the_limits_is_refused(annotator, body, cause):
    assert cause in api(annotator).post(f"{BASE}sets/", body, content_type="application/json").json()["detail"]
