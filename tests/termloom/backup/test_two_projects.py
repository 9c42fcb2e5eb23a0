"""Two projects from French, as the last release stored them after every kind of work."""

import csv
from zipfile import ZipFile

import pytest

from benchmarks.support.load_routes import page_addresses
from lexicon.data.builds import build_is_due, require_build
from lexicon.models import Project, User
from lexicon.projects.dependents import rows_of
from termloom.backup.archive import read_manifest
from termloom.cli import main
from tests.fixtures.make_backup import BACKUPS
from tests.fixtures.projects import client_of

FOLDER = BACKUPS / "two-projects"
PEOPLES_WORK = ("Judgment", "JudgedItem", "SeedDecision", "Study", "Concept", "Snapshot", "Resource")


def table(text):
    return list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))


def work_in(*projects):
    owned = [{model.__name__: rows for model, rows in rows_of(project).items()} for project in projects]
    return {name: sum(rows[name].count() for rows in owned) for name in PEOPLES_WORK}


@pytest.mark.django_db(transaction=True)
def test_they_open_with_unchanged_exports_and_fold_into_one(settings, tmp_path, capsys):
    def termloom(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        assert not stop.value.code
        return capsys.readouterr().out

    settings.TERMLOOM_HOME, settings.FILE_UPLOAD_TEMP_DIR = tmp_path, tmp_path / "tmp"
    settings.FILE_UPLOAD_TEMP_DIR.mkdir()
    termloom("restore", FOLDER / "backup.zip", "--force")
    for name in ("sample.csv", "sample-de.csv", "sample.json", "sample.tbx", "sample.tsv"):
        slug, _, suffix = name.partition(".")
        exported = termloom("export", slug, "--format", {"tsv": "deepl", "tbx": "tbx2"}.get(suffix, suffix))
        assert exported == (FOLDER / name).read_bytes().decode(), name
    before = work_in(*Project.objects.all())
    stored = read_manifest(ZipFile(FOLDER / "backup.zip")).tables
    assert (
        before["Judgment"] >= stored["curation.judgment"].rows and before["Concept"] == stored["lexicon.concept"].rows
    )

    termloom("fold", "sample", "sample-de", "--keep-apart")
    project = Project.with_deleted.get()
    assert work_in(project) == before and [path.name for path in project.folder.parent.iterdir()] == [project.uid.hex]
    for target, name in (("en", "sample.csv"), ("de", "sample-de.csv")):
        then, now = table((FOLDER / name).read_text("utf-8")), table(termloom("export", "sample", "--target", target))
        assert {(row["source"], row["target"]) for row in then} <= {(row["source"], row["target"]) for row in now}
    assert require_build(project.pair("de")).concordance.lines("dossier", "Ordner")
    assert not any(map(build_is_due, project.active_pairs))
    client = client_of(User.objects.get(username="scripted-admin"))
    statuses = {route: client.get(address).status_code for route, address in page_addresses(project, "e").items()}
    assert max(statuses.values()) < 500
