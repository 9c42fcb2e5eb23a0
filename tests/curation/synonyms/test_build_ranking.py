import pytest

from curation.models import StoredScores
from curation.synonyms.scores import scores_for
from curation.synonyms.seeds import keep_set, proposals
from mlcore.errors import InputError
from tests.fixtures.projects import build


def test_a_rebuild_ranks_the_sets_that_people_kept_or_opened_and_no_others(project, admin, monkeypatch):
    monkeypatch.setattr("curation.synonyms.building.SETS_PER_PART", 2)
    first, second, opened, *others = proposals(project.pair())
    assert others and not StoredScores.objects.exists()
    keep_set(project, first, admin)
    keep_set(project, second, admin)
    scores_for(project, opened)
    build(project)
    ranked = StoredScores.objects.filter(build=project.pair().current_build_id)
    assert set(ranked.values_list("pk", flat=True)) == {first.pk, second.pk, opened.pk}


def test_a_failed_part_fails_the_build_with_its_reason(project, candidate_set, monkeypatch):
    def refuse(*arguments):
        raise InputError("This set is too large.")

    monkeypatch.setattr("curation.synonyms.scores.score_set", refuse)
    with pytest.raises(InputError, match="too large"):
        build(project)
