import io
import json
import random

import pytest
from django.utils import timezone

from curation.exchange.record_export import export_record
from curation.exchange.record_import import import_record
from curation.judgments.policy import change_team_policy, set_aside
from curation.judgments.recording import record
from curation.judgments.replies import Reply
from curation.judgments.term_choices import TranslationChoice
from curation.judgments.term_decisions import decide_translations, undo_decision
from curation.judgments.undoing import undo
from curation.models import Assignment, Judgment
from curation.studies.asking import answer_step, next_step
from curation.studies.drawing import Design, draw_study
from curation.studies.reports import study_report
from curation.synonyms.answers import add_synonym, answer_in_bulk
from curation.synonyms.handing_out import assignment_for
from curation.synonyms.merging import merge_sets, unmerge_set
from curation.synonyms.seeds import discard_set, start_set_from_pair
from curation.teams.adjudication import rule
from curation.teams.agreement import project_agreement
from curation.termbase.export.files import export_lexicon
from curation.word_pairs.variants import item_for
from lexicon.formats.files import InputFile
from lexicon.formats.judgment_record.file import read_record
from lexicon.projects.configuration import create_project
from lexicon.termbase.edits import create_concept
from mlcore.errors import InputError
from termloom.cli import main
from tests.fixtures.decisions import keep, term_base
from tests.fixtures.projects import add_person, client_of, judge, member
from tests.fixtures.teams import address, make_set, validate, work_through

PAIR = ("répertoire", "folder")


@pytest.fixture
def folder(empty_project, admin, annotator, reviewer):
    """A project with every kind of thing that a record holds."""
    project = empty_project
    mail, folder, homonym = (make_set(project, admin, concept, size=16) for concept in (3, 1, 1))
    change_team_policy(project, rule="majority", overlap_share=0.5)
    work_through(project, annotator, most=4)
    judge(folder, admin, *PAIR, "no", comment='Line one\u2028"two"\nthree 😀')
    undo(judge(folder, admin, "dossiers", "folders", "corrected", source="les dossiers", target="folders"))
    rule(Judgment(project=project, user=reviewer, answer="yes"), [member(folder, *PAIR)])
    answer_in_bulk(project, assignment_for(mail, annotator), Reply([member(mail, "courriel", "e-mail").pk], "yes"))
    merge_sets(project, mail, homonym, reviewer)
    discard_set(project, make_set(project, admin, 4, size=3), admin)
    validate(project, annotator, "passe", "password", "yes", label="I", general=True, corrected_source="mot de passe")
    validate(project, careless := add_person(project, "careless"), "passe", "password", "no")
    set_aside(project, careless)
    Assignment.objects.filter(user=annotator).update(finished_at=timezone.now())
    study = draw_study(project.pair(), admin, Design("Missed", [{"kind": "unasked"}], size=3, seed=1, context="twice"))
    for _ in range(3):
        answer_step(study, next_step(study, admin)[0], Judgment(project=project, user=admin, answer="no"))
    return folder


@pytest.fixture
def copy(db):
    return create_project("copy", "fr", "en")


def record_of(project):
    return b"".join(export_record(project))


def as_file(data):
    return InputFile("record.jsonl", len(data), lambda: io.BytesIO(data))


def lexicon_of(project):
    written = io.BytesIO()
    export_lexicon(project, written)
    return sorted(line.split(b",")[:8] for line in written.getvalue().splitlines())


def test_a_record_comes_back_without_loss_and_only_once(empty_project, folder, copy, admin, tmp_path, capsys):
    path = str(tmp_path / "record.jsonl.gz")
    for arguments in (["export", "sample", "-o", path], ["import", "copy", path], ["import", "copy", path]):
        with pytest.raises(SystemExit) as stopped:
            main(["record", *arguments])
        assert stopped.value.code == 0
    assert f"Imported 0 judgments; {empty_project.judgments.count()} were" in capsys.readouterr().err
    assert (
        record_of(copy) == record_of(empty_project) == b"".join(client_of(admin).get(address(empty_project, "record")))
    )
    assert lexicon_of(copy) == lexicon_of(empty_project) and len(lexicon_of(copy)) > 6
    assert project_agreement(copy) == project_agreement(empty_project)
    assert study_report(copy.studies.get()) == study_report(empty_project.studies.get())
    for project in (empty_project, copy):
        unmerge_set(project, project.sets.get(state="merged"), admin)
    assert lexicon_of(copy) == lexicon_of(empty_project)


def test_a_record_holds_every_language(empty_project, admin, annotator):
    project = empty_project
    german = project.pairs.create(target="de")
    project.refresh_from_db()
    kept = keep(project, annotator, "dossier", en="folder", de="Ordner", definition="For files.").judgment
    undo_decision(keep(project, annotator, "clavier", de="Tastatur").judgment)
    add_synonym(project, assignment_for(start_set_from_pair(german, admin, "hôte", "Host"), admin), "hôte", "Rechner")
    record(Judgment(project=project, user=admin, answer="yes"), {item_for(german, "clé", "Schlüssel").pk: "yes"})
    for definition, text in (("A fruit.", "avocado"), ("In court.", "lawyer")):
        concept = create_concept(project, admin, {"fr": "avocat"}, {"definition": definition})
        decide_translations(project, admin, [TranslationChoice(concept.pk, "en", "keep", text)])
    concept = project.term_items.get(text="dossier").concept
    decide_translations(project, annotator, [TranslationChoice(concept.pk, "de", "keep", "Mappe")])
    assert undo_decision(kept).notices

    data = record_of(project)
    with pytest.raises(InputError, match="record's languages"):
        import_record(create_project("english", "fr", "en"), as_file(data))
    copy = create_project("copy", "fr", "en", "de")
    assert [import_record(copy, as_file(data)).added for _ in range(2)] == [project.judgments.count(), 0]
    assert record_of(copy) == data and import_record(project, as_file(data)).added == 0
    assert term_base(copy) == term_base(project) and len(term_base(copy)) == 7
    assert copy.concepts.listed().count() == 5 and copy.concepts.get(identifier=concept).definition == "For files."
    other_order = create_project("other", "fr", "de-AT", "it", "en")
    import_record(other_order, as_file(data))
    assert other_order.terms.get(text="Rechner").language == "de-AT" and term_base(other_order) == term_base(project)


def test_every_field_of_a_judgment_is_in_the_record(empty_project, folder, copy):
    import_record(copy, as_file(record_of(empty_project)))
    own_ids = {"id", "project", "candidate_set", "seed", "undoes", "key"}
    fields = [field.name for field in Judgment._meta.concrete_fields if field.name not in own_ids]
    fields += ["seed__source__text", "undoes__key", "rows__answer", "rows__score", "rows__item__target__text"]
    original, imported = (list(each.judgments.order_by("pk", "rows").values(*fields)) for each in (empty_project, copy))
    assert original == imported


def test_work_done_apart_comes_together_and_the_later_answer_stands(empty_project, folder, copy, annotator):
    import_record(copy, as_file(record_of(empty_project)))
    twin, pair = copy.sets.order_by("pk").first(), ("annuaire", "phone book")
    judge(twin, annotator, *pair, "deprecated")
    judge(twin, annotator, "annuaire", "directory", "unsure")
    judge(folder, annotator, *pair, "no")
    assert import_record(empty_project, as_file(record_of(copy))).added == 2
    assert empty_project.sets.count() == copy.sets.count()
    assert (member(folder, *pair).outcome, member(folder, "annuaire", "directory").verdict) == ({}, "pending")


def test_a_faulty_record_names_its_fault_and_changes_nothing(empty_project, folder, copy):
    data = record_of(empty_project)
    faults = {
        "cut short": data[: data.rindex(b'{"type":"end"')],
        "version 3": data.replace(b'"version":2', b'"version":3'),
        "record's languages": data.replace(b'"source":"fr"', b'"source":"de"'),
        "import judgments": b"seed_source,seed_target\n",
        "one record at a time": data + data,
        r"line \d+: Invalid enum value 'maybe'": data.replace(b'"answer":"no"', b'"answer":"maybe"'),
        "not among the people": data.replace(b'"by":"careless"', b'"by":"nobody"'),
        "ahead of this computer's clock": data.replace(b'"at":"2', b'"at":"3'),
        "cannot be an annotator's name": data.replace(b'"careless"', b'"<careless>"'),
        "line 2": data.replace(b'{"type":"policy"', b'{"x":' + b"[" * 100_000),
    }
    for message, faulty in faults.items():
        with pytest.raises(InputError, match=message):
            import_record(copy, as_file(faulty))
    assert not copy.sets.exists() and not copy.set_aside.exists()
    resaved = data.decode().replace("\n", "\r\n\r\n").encode("utf-16")
    assert import_record(copy, as_file(resaved)).added == empty_project.judgments.count()


def test_a_record_with_any_line_dropped_or_any_id_changed_is_read_or_refused(empty_project, folder):
    lines, rng, refused = record_of(empty_project).splitlines(), random.Random(0), 0
    for _ in range(150):
        changed, place = list(lines), rng.randrange(1, len(lines))
        entry = json.loads(changed.pop(place))
        if rng.random() < 0.7:
            entry[rng.choice(list(entry))] = rng.choice([0, 1, 2, -1, None, "", 10**30, []])
            changed.insert(place, json.dumps(entry).encode())
        try:
            list(read_record(as_file(b"\n".join(changed)), "fr", "en"))
        except InputError:
            refused += 1
    assert 100 < refused < 150
