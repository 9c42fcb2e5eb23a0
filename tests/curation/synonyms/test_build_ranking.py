import pytest

from curation.models import StoredScores
from mlcore.errors import InputError
from tests.fixtures.projects import build


def test_a_rebuild_ranks_every_set_in_parts(project, monkeypatch):
    monkeypatch.setattr("curation.synonyms.building.SETS_PER_PART", 2)
    build(project)
    ranked = StoredScores.objects.filter(build=project.current_build_id)
    assert ranked.count() == project.sets.count() > 2


def test_a_failed_part_fails_the_build_with_its_reason(project, monkeypatch):
    def refuse(*arguments):
        raise InputError("This set is too large.")

    monkeypatch.setattr("curation.synonyms.scores.score_set", refuse)
    with pytest.raises(InputError, match="too large"):
        build(project)
