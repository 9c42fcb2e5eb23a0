import pytest

from curation.models import CandidateSet, Verdict
from curation.synonyms.seeds import discard_set, keep_set, last_decision, proposals, start_set, undo_decision
from mlcore.errors import InputError
from tests.fixtures.projects import build, judge, member


def seeds(project):
    return [str(proposal) for proposal in proposals(project.pair())]


def test_a_build_proposes_the_corpus_terms(project):
    assert {"mot de passe / password", "dossier / folder"} <= set(seeds(project))


def test_a_discarded_seed_is_not_proposed_again(project, annotator):
    proposal = proposals(project.pair()).first()
    discard_set(project, proposal, annotator)
    build(project)
    assert str(proposal) not in seeds(project)


def test_undo_brings_a_proposal_back_with_its_own_seed(project, annotator):
    before = seeds(project)
    proposal = proposals(project.pair()).get(seed__source__text="dossier")
    keep_set(project, proposal, annotator, member(proposal, "répertoire", "directory"))
    assert str(proposal) == "répertoire / directory"
    undo_decision(project, last_decision(project.pair(), annotator))
    assert seeds(project) == before
    assert not project.concepts.filter(pairs__isnull=False).exists()


@pytest.mark.parametrize("typed", ["imprimante", "  PRINTER "])
def test_a_set_starts_from_a_term_in_either_language(project, annotator, typed):
    started = start_set(project.pair(), annotator, typed)
    assert (str(started), started.state) == ("imprimante / printer", CandidateSet.State.ACTIVE)
    assert member(started, "traceur", "printer")


def test_an_unknown_term_gets_similar_ones(project, annotator):
    with pytest.raises(InputError, match=r"Similar terms: .*imprimante"):
        start_set(project.pair(), annotator, "imprimente")


def test_an_answered_set_takes_only_a_confirmed_member_as_its_seed(project, candidate_set, admin):
    judge(candidate_set, admin, "répertoire", "directory", "yes")
    with pytest.raises(InputError, match="only a confirmed member"):
        keep_set(project, candidate_set, admin, member(candidate_set, "annuaire", "directory"))
    keep_set(project, candidate_set, admin, member(candidate_set, "répertoire", "directory"))
    assert member(candidate_set, "dossier", "folder").verdict == Verdict.YES
