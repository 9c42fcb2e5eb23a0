"""Decisions on terms as release 0.1.0 stored them in a log of their own, in a backup and in a record."""

import csv

import pytest

from curation.exchange.record_import import import_record
from curation.judgments.term_decisions import decisions, undo_decision
from curation.judgments.term_states import term_states
from lexicon.formats.files import InputFile
from lexicon.models import ConceptTerm, Project
from termloom.cli import main
from tests.fixtures.decisions import keep, say, state
from tests.fixtures.judging import exported
from tests.fixtures.make_backup import BACKUPS

FOLDER = BACKUPS / "term-decisions"


def check_and_carry_on(project):
    then = csv.DictReader((FOLDER / "sample.csv").read_text("utf-8-sig").splitlines())
    assert exported(project) == {(row["source"], row["target"]) for row in then}
    assert {each.text: (each.state, each.by) for each in term_states(project, None)} == {
        **dict.fromkeys(["dossier", "imprimante", "serveur"], ("kept", "ann")),
        "clavier": ("kept", "rita"),
        "courriel": ("rejected", "ann"),
        "traceur": ("skipped", "ann"),
        "répertoire": ("known", ""),
    }
    first, overruling, *_ = made = list(decisions(project).order_by("pk"))
    assert len(made) == 8 and overruling.is_ruling and state(project, "serveur").untranslated
    assert project.sets.active().filter(kept_translations__item__text="dossier").exists()
    keep(project, first.user, "serveur", en="server")
    assert not ConceptTerm.objects.filter(do_not_translate=True)
    assert say(project, first.user, "reject", "clavier").refusals
    assert "“dossier” stays" in undo_decision(first).notices[0]
    assert {source for source, _ in exported(project)} == {"dossier", "répertoire", "clavier", "serveur"}


@pytest.mark.django_db(transaction=True)
def test_its_backup_opens_with_every_decision(settings, tmp_path):
    settings.TERMLOOM_HOME, settings.FILE_UPLOAD_TEMP_DIR = tmp_path, tmp_path / "tmp"
    settings.FILE_UPLOAD_TEMP_DIR.mkdir()
    with pytest.raises(SystemExit) as stop:
        main(["restore", str(FOLDER / "backup.zip"), "--force", "--no-build"])
    assert not stop.value.code
    check_and_carry_on(Project.objects.get())


def test_its_record_imports_once(empty_project):
    path = FOLDER / "record.jsonl"
    record = InputFile(path.name, path.stat().st_size, lambda: path.open("rb"))
    assert [import_record(empty_project, record) for _ in range(2)] == [(9, 0), (0, 9)]
    check_and_carry_on(empty_project)
