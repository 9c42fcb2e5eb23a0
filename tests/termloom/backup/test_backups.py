import csv
import json
import os
import stat
import subprocess
import sys
import threading
from operator import itemgetter
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from benchmarks.support.load_routes import page_addresses
from curation.models import Judgment
from lexicon.data.builds import open_build
from lexicon.data.resources import remove_resource, stage_resource
from lexicon.jobs.liveness import process_name
from lexicon.jobs.queue import create_job
from lexicon.jobs.running import follow_job
from lexicon.models import Job, Project, User
from lexicon.projects.configuration import create_project
from mlcore.build import Build
from mlcore.errors import InputError
from termloom.backup.archive import MANIFEST, read_manifest
from termloom.backup.restoring import restore_backup
from termloom.backup.writing import write_backup
from termloom.cli import main
from termloom.database import create_tables
from termloom.server.presence import present_as
from tests.fixtures.make_backup import BACKUPS
from tests.fixtures.projects import client_of, judge
from tests.fixtures.worked_project import add_work

pytestmark = pytest.mark.django_db(transaction=True)


def every_row():
    models = [model for label in ("lexicon", "curation") for model in apps.get_app_config(label).get_models()]
    return {
        model._meta.label: [
            [bytes(value) if isinstance(value, memoryview) else value for value in row]
            for row in model._base_manager.order_by("pk").values_list()
        ]
        for model in models
        if model is not Job
    }


def files_of(project):
    return {
        path: path.read_bytes() for path in project.folder.rglob("*") if path.is_file() and "builds" not in path.parts
    }


def altered(path, change):
    """A copy of a backup, after `change` has had its members by name."""
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with ZipFile(path.with_name("altered.zip"), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path.with_name("altered.zip")


@pytest.fixture(autouse=True)
def own_home(settings, tmp_path):
    """A restore replaces every project's files, which other tests have left in the shared data folder."""
    settings.TERMLOOM_HOME = tmp_path / "home"
    settings.FILE_UPLOAD_TEMP_DIR = settings.TERMLOOM_HOME / "tmp"
    settings.FILE_UPLOAD_TEMP_DIR.mkdir(parents=True)


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "backup.zip"


def test_a_restore_brings_back_every_row_and_file_and_makes_the_build_again(project, candidate_set, annotator, backup):
    add_work(project)
    running = create_job(project.pair(), "rescore")
    Job.objects.filter(pk=running.pk).update(state="running", process=process_name())
    rows, uploads = every_row(), files_of(project)
    write_backup(backup)
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    assert not [name for name in ZipFile(backup).namelist() if "/builds/" in name or "session" in name]
    create_project("later", "de", "en")
    remove_resource(project.resources.get())

    (rebuild,) = restore_backup(backup, overwrite=True)[1]
    follow_job(rebuild)
    project = Project.objects.get()
    assert every_row() == rows and files_of(project) == uploads
    assert Build(project.pair().current_build.folder).concordance.lines("dossier", "folder")
    assert Job.objects.get(pk=running.pk).state == "queued"
    assert judge(candidate_set, annotator, "répertoire", "directory", "yes").pk > rows["curation.Judgment"][-1][0]


def test_people_judge_and_remove_files_while_a_backup_is_made(project, candidate_set, annotator, backup):
    judge(candidate_set, annotator, "répertoire", "folder", "yes")
    rows, uploads = every_row(), files_of(project)

    def work():
        judge(candidate_set, annotator, "répertoire", "directory", "no")
        remove_resource(project.resources.get())
        connection.close()

    def meanwhile(stage, done):
        if not colleague.ident:
            colleague.start()
            colleague.join(10)
            assert not colleague.is_alive()

    colleague = threading.Thread(target=work)
    write_backup(backup, with_builds=True, progress=meanwhile)
    assert Judgment.objects.count() == 2
    assert restore_backup(backup, overwrite=True)[1] == []
    assert every_row() == rows and files_of(project) == uploads


def test_a_build_that_cannot_be_made_again_is_saved(project, backup):
    remove_resource(project.resources.get())
    write_backup(backup)
    assert f"files/projects/{project.uid.hex}/builds/{project.pair().current_build.uid.hex}/graph/build.json" in (
        ZipFile(backup).namelist()
    )


def test_a_restore_overwrites_nothing_unless_told_to_and_never_beside_a_server(empty_project, backup):
    write_backup(backup)
    create_project("later", "de", "en")
    with pytest.raises(InputError, match="--force"):
        restore_backup(backup)
    with present_as("serve"), pytest.raises(InputError, match="`termloom serve` is already running"):
        restore_backup(backup, overwrite=True)
    assert Project.objects.count() == 2


def from_a_later_release(members):
    manifest = json.loads(members[MANIFEST])
    manifest["migrations"].append(["curation", "9999_later"])
    members[MANIFEST] = json.dumps(manifest)


def without_its_project(members):
    manifest = json.loads(members[MANIFEST])
    manifest["tables"]["lexicon.project"]["rows"] = 0
    members |= {MANIFEST: json.dumps(manifest), "tables/lexicon.project.jsonl": ""}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda members: members.pop(MANIFEST), "not a Termloom backup"),
        (lambda members: members.update({"files/projects/../../escaped": "x"}), "holds a file for"),
        (lambda members: members.update({"files/secret-key": "x"}), "holds a file for"),
        (lambda members: members.update({"tables/lexicon.user.jsonl": ""}), "rows of lexicon.user are missing"),
        (without_its_project, "a row that the database refuses"),
        (from_a_later_release, "later release"),
    ],
)
def test_a_bad_backup_is_refused_and_what_was_there_stays(empty_project, admin, backup, change, message):
    write_backup(backup)
    resource = stage_resource(create_project("later", "de", "en"), "corpus", {"main": backup})
    with pytest.raises(InputError, match=message):
        restore_backup(altered(backup, change), overwrite=True)
    assert Project.objects.count() == 2 and resource.path("main").exists()


def test_a_backup_that_was_cut_short_is_refused(empty_project, backup):
    write_backup(backup)
    backup.write_bytes(backup.read_bytes()[:-100])
    with pytest.raises(InputError, match="damaged"):
        restore_backup(backup, overwrite=True)


def test_a_backup_replaces_an_earlier_one_but_no_other_file(empty_project, backup):
    write_backup(backup)
    write_backup(backup)
    backup.write_text("my corpus")
    with pytest.raises(InputError, match="is not a Termloom backup"):
        write_backup(backup)
    assert backup.read_text() == "my corpus" and not list(backup.parent.glob(".*"))


def schema():
    """Each table's columns, and its constraints and indexes without their names."""
    look, found = connection.introspection, {}
    with connection.cursor() as cursor:
        for table in look.table_names():
            columns = {(each.name, each.type_code, each.null_ok) for each in look.get_table_description(cursor, table)}
            found[table] = columns, sorted(map(repr, look.get_constraints(cursor, table).values()))
    return found


def test_a_backup_made_before_later_migrations_is_migrated_to_the_tables_of_a_new_database(backup, monkeypatch):
    monkeypatch.setattr("termloom.backup.writing._build_files", lambda every_project: [])  # it reads today's tables
    new, earliest = schema(), [("curation", "0002_initial"), ("lexicon", "0001_initial")]
    with connection.schema_editor() as editor:
        for table in new:
            editor.execute(editor.sql_delete_table % {"table": table})
    create_tables(loader := MigrationLoader(None), earliest)
    state = loader.project_state(earliest)
    project = state.apps.get_model("lexicon.Project").objects.create(slug="old", source="tr", target="en")
    state.apps.get_model("lexicon.Term").objects.create(project=project, side="source", text="IŞIK", key="işik")
    state.apps.get_model("lexicon.Concept").objects.create(project=project, definition="Kept.")
    write_backup(backup)
    restore_backup(backup, overwrite=True)
    assert Project.objects.get().concepts.get().definition == "Kept."
    assert list(Project.objects.get().terms.values_list("language", "key")) == [("tr", "ışık")]
    assert schema() == new
    call_command("makemigrations", "--check", "--dry-run")


@pytest.mark.parametrize("released", sorted(BACKUPS.glob("*.zip")), ids=lambda path: path.stem)
def test_the_backup_of_every_release_restores(released, capsys):
    """They were made on SQLite, so the run on PostgreSQL also moves them from one database to the other."""
    for command in (["restore", str(released), "--force"], ["export", "sample"]):
        with pytest.raises(SystemExit) as stop:
            main(command)
        assert not stop.value.code
    then = list(csv.DictReader(released.with_suffix(".csv").read_text("utf-8-sig").splitlines()))
    now = csv.DictReader(capsys.readouterr().out.removeprefix("\ufeff").splitlines())
    lasting = itemgetter("concept", "source", "target", "origin", "frequency", "definition")
    assert len(then) > 3 and sorted(map(lasting, now)) == sorted(map(lasting, then))
    project = Project.objects.get()
    assert project.judgments.count() == read_manifest(ZipFile(released)).tables["curation.judgment"].rows
    client = client_of(User.objects.get(username="scripted-admin"))
    statuses = {route: client.get(address).status_code for route, address in page_addresses(project, "e").items()}
    assert max(statuses.values()) < 500 and statuses["p/<slug:slug>/word-pairs/"] == 200
    assert open_build(project.pair()).concordance.lines("dossier", "folder")


def test_the_commands_replace_a_damaged_database(empty_project, admin, backup, tmp_path):
    def termloom(*arguments):
        environment = os.environ | {"TERMLOOM_HOME": str(home), "DATABASE_URL": ""}
        environment["DJANGO_SETTINGS_MODULE"] = "termloom.settings"
        command = [sys.executable, "-m", "termloom", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    write_backup(backup)
    home = tmp_path / "damaged"
    home.mkdir()
    (home / "termloom.sqlite3").write_bytes(b"not a database" * 1000)
    refused = termloom("restore", backup)
    assert refused.returncode == 1 and "--force" in refused.stderr and "Traceback" not in refused.stderr
    assert "Restored 1 project and 0 judgments" in termloom("restore", backup, "--force").stderr
    assert User.objects.get().password.encode() in (home / "termloom.sqlite3").read_bytes()
