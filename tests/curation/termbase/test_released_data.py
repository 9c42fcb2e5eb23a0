"""Term bases that earlier releases stored. The first had a correction, a merge, a later edit and a deletion."""

import csv

import pytest

from lexicon.models import Project, User
from lexicon.termbase.publish import Attested, Publication, publish
from lexicon.termbase.snapshots import compare
from lexicon.termbase.spellings import Spelling
from termloom.cli import main
from tests.fixtures.concepts import concept_records, concept_with, exported, terms, unmerge, whole_record
from tests.fixtures.make_backup import BACKUPS
from tests.fixtures.projects import import_file

RELEASED = BACKUPS / "term-base" / "termloom-0.1.0.zip"
CARRIED = BACKUPS / "carried-languages"


def check_released_columns(project):
    then = list(csv.reader(RELEASED.with_suffix(".csv").read_text("utf-8-sig").splitlines()))
    now = csv.reader(exported(project).decode("utf-8-sig").splitlines())
    assert [row[: len(then[0])] for row in now] == then


@pytest.fixture
def restore(settings, tmp_path):
    settings.TERMLOOM_HOME, settings.FILE_UPLOAD_TEMP_DIR = tmp_path, tmp_path / "tmp"
    settings.FILE_UPLOAD_TEMP_DIR.mkdir()

    def restored(path):
        with pytest.raises(SystemExit) as stop:
            main(["restore", str(path), "--force"])
        assert not stop.value.code
        return Project.objects.get()

    return restored


@pytest.mark.django_db(transaction=True)
def test_its_backup_opens_whole_and_its_edits_stay_made(restore):
    project = restore(RELEASED)
    check_released_columns(project)
    changed = {each.record.id: each.change for each in compare(project, project.snapshots.get())}
    assert changed == {"A": "changed", "B": "changed", "C": "removed", "D": "removed"}

    size, _, lock, _ = project.concepts.order_by("pk")
    publish(
        project,
        [Publication("kept:1", [Attested(Spelling("fr", "taille"), Spelling("en", "Font Size"), "seed")], size.pk)],
    )
    assert ("taille", "type size") in {(pair.source, pair.target) for pair in concept_records(project)[0].pairs}
    unmerge(project, lock, User.objects.get())
    assert terms(lock, "target") == {"lock": "preferred", "bolt": "deprecated"}


@pytest.mark.parametrize("suffix", [".csv", ".json", ".tbx"])
def test_its_exports_import_as_the_same_concepts(empty_project, suffix):
    import_file(empty_project, "glossary", RELEASED.with_suffix(suffix))
    check_released_columns(empty_project)


@pytest.mark.django_db(transaction=True)
def test_carried_languages_become_terms_and_exports_stay_the_same(restore):
    """A glossary in four languages, then a merge of B into A, a split of C and a deletion."""
    project, user = restore(CARRIED / "backup.zip"), User.objects.get()
    for format in ("csv", "json", "tbx3"):
        assert exported(project, format=format) == (CARRIED / f"sample.{format}").read_bytes()
    assert exported(project, format="json", snapshot="First") == (CARRIED / "snapshot.json").read_bytes()
    assert [each.action for each in project.change_sets.order_by("pk")] == [
        "import",
        "merge",
        "edit",
        "split",
        "delete",
    ]
    assert concept_with(project, "bielle").identifier == "D"
    assert exported(project, format="deepl", source="de", target="es-ES").decode().startswith("Therapie\ttratamiento")

    therapy, treatment = project.concepts.filter(identifier__in="AB").order_by("pk")
    unmerge(project, treatment, user)
    assert (terms(therapy, "fr"), terms(therapy, "es-ES")) == ({"cure": "admitted", "thérapie": "preferred"}, {})
    assert [terms(treatment, code) for code in ("de", "fr")] == [
        {"Behandlung": "preferred"},
        {"traitement": "preferred"},
    ]
    assert [whole_record(each).definition for each in (therapy, treatment)] == ["", "Care for a patient."]
