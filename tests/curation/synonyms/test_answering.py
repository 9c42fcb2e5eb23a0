import pytest

from curation.judgments.policy import change_review_policy
from curation.judgments.replies import Reply
from curation.judgments.undoing import undo
from curation.models import CandidateSet, Judgment, Verdict
from curation.synonyms.answers import add_synonym, answer_in_bulk
from curation.synonyms.handing_out import assignment_for
from curation.synonyms.inference import verdict_standing
from curation.synonyms.overview import member_rows
from curation.synonyms.seeds import proposals, start_set_from_pair
from lexicon.data.resources import remove_resource
from lexicon.models import ConceptPair, ConceptTerm, Role
from mlcore.errors import InputError
from tests.fixtures.projects import build, import_file, judge, member

SYNONYM = ("répertoire", "directory")


def published(project):
    pairs = ConceptPair.objects.filter(concept__project=project, mistranslation=False)
    return set(pairs.values_list("source__text", "target__text", "origin"))


def test_a_yes_is_published_and_a_later_no_withdraws_it(project, candidate_set, admin):
    judge(candidate_set, admin, *SYNONYM, "yes")
    assert published(project) == {("dossier", "folder", "seed"), (*SYNONYM, "confirmed")}
    judge(candidate_set, admin, *SYNONYM, "no")
    assert published(project) == {("dossier", "folder", "seed")}
    assert project.judgments.count() == 2


def test_a_judgment_records_what_was_current(candidate_set, admin):
    judgment = judge(candidate_set, admin, *SYNONYM, "yes", comment="older usage")
    assert (judgment.seed_id, judgment.comment, judgment.with_context) == (candidate_set.seed_id, "older usage", True)
    assert judgment.model.startswith("starter-")
    assert 0 < judgment.rows.get().score < 1


def test_the_same_key_counts_once(project, candidate_set, admin):
    first = judge(candidate_set, admin, *SYNONYM, "yes", key="once")
    assert judge(candidate_set, admin, *SYNONYM, "no", key="once") == first
    assert member(candidate_set, *SYNONYM).verdict == Verdict.YES


def test_judgments_cannot_be_changed_or_deleted(candidate_set, admin):
    judgment = judge(candidate_set, admin, *SYNONYM, "yes")
    for change in (judgment.save, judgment.delete, Judgment.objects.all().delete, judgment.rows.all().delete):
        with pytest.raises(TypeError, match="never updated or deleted"):
            change()


def test_undo_lets_the_earlier_answer_stand_again(project, candidate_set, admin):
    judge(candidate_set, admin, *SYNONYM, "yes")
    mistake = judge(candidate_set, admin, *SYNONYM, "no")
    undo(mistake)
    undo(mistake)
    assert member(candidate_set, *SYNONYM).verdict == Verdict.YES
    assert project.judgments.count() == 3


def test_a_rejection_beats_an_inference(project, admin):
    candidate_set = start_set_from_pair(project.pair(), admin, "courriel", "email")
    change_review_policy(project, inferred_precision=0.8)
    variant = member(candidate_set, "courriel", "e-mail")
    assert verdict_standing(project, candidate_set).inferred()[variant.pk] == candidate_set.seed_id
    judge(candidate_set, admin, "courriel", "e-mail", "no")
    assert variant.pk not in verdict_standing(project, candidate_set).inferred()


def test_a_correction_publishes_the_corrected_pair_alone(project, candidate_set, admin):
    reply = {"source": "répertoire courant", "target": "current directory"}
    item = member(candidate_set, *SYNONYM)
    judge(candidate_set, admin, *SYNONYM, "corrected", **reply)
    item.refresh_from_db()
    assert item.verdict == Verdict.NO
    assert published(project) == {("dossier", "folder", "seed"), (*reply.values(), "confirmed")}


def test_a_typed_pair_that_is_undone_is_neither_asked_nor_inferred_until_it_is_typed_again(
    project, candidate_set, admin
):
    def add():
        return add_synonym(project, assignment_for(candidate_set, admin), "dosier", "folder")

    def is_member():
        candidate_set.refresh_from_db()
        return member(candidate_set, "dosier", "folder").pk in verdict_standing(project, candidate_set).member_ids

    typo = add()
    assert is_member()
    undo(typo)
    assert not is_member()
    add()
    assert is_member()


def test_a_mistranslation_deprecates_only_its_own_term(candidate_set, admin):
    judge(candidate_set, admin, "répertoire", "folder", "deprecated")
    statuses = dict(ConceptTerm.objects.values_list("term__text", "status"))
    assert statuses == {"dossier": "preferred", "folder": "preferred", "répertoire": "deprecated"}


def test_another_concept_heads_the_proposals_until_it_is_undone(project, candidate_set, admin):
    project.sets.filter(state=CandidateSet.State.PROPOSED, seed__source__text="annuaire").delete()
    judgment = judge(candidate_set, admin, "annuaire", "directory", "other-concept")
    assert str(proposals(project.pair()).first()) == "annuaire / directory"
    undo(judgment)
    assert str(proposals(project.pair()).first()) != "annuaire / directory"


def test_the_seed_cannot_be_rejected(candidate_set, admin):
    with pytest.raises(InputError, match="seed stands for the concept"):
        judge(candidate_set, admin, "dossier", "folder", "no")


def test_an_overlong_comment_is_refused(project, candidate_set, admin):
    with pytest.raises(InputError, match="2,000 characters"):
        judge(candidate_set, admin, *SYNONYM, "yes", comment="x" * 2001)
    assert not project.judgments.exists()


def test_a_bulk_decision_spares_the_seed(project, candidate_set, admin):
    everyone = list(candidate_set.members.values_list("pk", flat=True))
    answer_in_bulk(project, assignment_for(candidate_set, admin), Reply(everyone, "no"))
    assert list(candidate_set.members.exclude(verdict=Verdict.NO)) == [candidate_set.seed]


def test_judgments_survive_a_rebuild_on_other_data(project, candidate_set, admin, tmp_path):
    judge(candidate_set, admin, *SYNONYM, "yes")
    add_synonym(project, assignment_for(candidate_set, admin), "classeur", "binder")
    before = published(project)
    remove_resource(project.resources.get())
    table = tmp_path / "phrase-table"
    table.write_text("dossier ||| file ||| 0.5 0.5 0.5 0.5 ||| 0-0 ||| 20 20 10\n")
    import_file(project, "phrase-table", table)
    build(project)
    assert published(project) == before
    assert member(candidate_set, *SYNONYM).frequency == 8
    assert member(candidate_set, "dossier", "file").verdict == Verdict.PENDING


@pytest.mark.parametrize("change", ["corrected", "no", "yes"])
def test_changing_a_correction_takes_the_typed_pair_away_until_that_is_undone(project, candidate_set, admin, change):
    judge(candidate_set, admin, *SYNONYM, "corrected", source="répertoire", target="direcotry")
    before = published(project)
    changed = judge(candidate_set, admin, *SYNONYM, change, source="répertoire", target="file directory")
    assert {target for _, target, _ in published(project)} - {"folder"} == (
        {"corrected": {"file directory"}, "no": set(), "yes": {"directory"}}[change]
    )
    mistyped = member(candidate_set, "répertoire", "direcotry")
    assert mistyped.pk not in verdict_standing(project, candidate_set).member_ids
    undo(changed)
    assert published(project) == before


def test_a_comment_can_be_cleared_but_not_by_a_form_that_has_no_field_for_it(project, candidate_set, admin):
    def comments():
        return [said.comment for row in member_rows(project, candidate_set, admin, Role.ADMIN) for said in row.comments]

    judge(candidate_set, admin, *SYNONYM, "yes", comment="older usage")
    answer_in_bulk(project, assignment_for(candidate_set, admin), Reply([member(candidate_set, *SYNONYM).pk], "yes"))
    assert comments() == ["older usage"]
    judge(candidate_set, admin, *SYNONYM, "yes")
    assert comments() == []
