import pytest
from django.urls import reverse

from curation.exchange.judgment_tables import import_judgments
from curation.models import StoredScores
from curation.synonyms.learning import retrain_where_due
from curation.synonyms.scores import current_model
from lexicon.formats.tables.judgments import read_judgments
from lexicon.jobs.queue import create_job
from lexicon.jobs.running import follow_job, run_job
from tests.fixtures.judged_sets import write_judgments
from tests.fixtures.projects import client_of


def run_queued(project):
    while job := project.jobs.unfinished().first():
        run_job(job.pk)


@pytest.fixture
def judged(empty_project, tmp_path):
    import_judgments(empty_project.pair(), read_judgments(write_judgments(tmp_path / "judged.csv")).rows)
    return empty_project


def test_importing_the_same_judgments_again_adds_nothing(judged, tmp_path):
    assert import_judgments(judged.pair(), read_judgments(tmp_path / "judged.csv").rows).judgments == 0


def test_training_is_queued_once_as_judgments_arrive(judged):
    for _ in range(2):
        retrain_where_due()
        run_queued(judged)
    assert judged.jobs.filter(kind="train", state="done").count() == 1


def test_a_model_is_versioned_and_can_be_rolled_back(judged, admin):
    follow_job(create_job(judged.pair(), "train", {"from_scratch": True}))
    run_queued(judged)
    assert set(StoredScores.objects.values_list("model", flat=True)) == {"v1"}
    client_of(admin).post(reverse("choose-model", args=["sample"]), {"version": 0})
    run_queued(judged)
    judged.refresh_from_db()
    assert set(StoredScores.objects.values_list("model", flat=True)) == {current_model(judged.pair())[0]} != {"v1"}


def test_quality_draws_both_curves_for_both_feature_sets(judged, reviewer):
    client = client_of(reviewer)
    client.post(reverse("evaluate", args=["sample"]))
    run_queued(judged)
    page = client.get(reverse("quality", args=["sample"])).text
    assert (page.count("<polyline"), page.count("<td>Guided review</td>")) == (4, 2)


def test_quality_says_how_many_more_sets_it_needs(empty_project, reviewer):
    client = client_of(reviewer)
    client.post(reverse("evaluate", args=["sample"]))
    run_queued(empty_project)
    assert "needs 10 more fully judged sets" in client.get(reverse("quality", args=["sample"])).text
