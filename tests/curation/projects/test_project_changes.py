"""Deleting a project, and correcting its languages."""

import shutil
from datetime import timedelta

import pytest
from django.apps import apps
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from curation.projects.languages import change_languages
from lexicon.data.builds import build_is_due, require_build
from lexicon.jobs.queue import create_job
from lexicon.jobs.running import follow_job, run_job
from lexicon.models import Job, Project
from lexicon.projects.configuration import create_project
from lexicon.projects.deletion import clear_deleted_projects, delete_project
from lexicon.projects.dependents import rows_of
from lexicon.projects.tokens import issue_token
from lexicon.termbase.edits import add_term, create_concept, revise_concept
from lexicon.termbase.snapshots import compare, take_snapshot
from lexicon.termbase.undo import take_back
from mlcore.errors import InputError
from termloom.cli import main
from tests.fixtures.concepts import concept_with, exported, import_glossary
from tests.fixtures.projects import build, client_of, import_file, judge
from tests.fixtures.worked_project import add_work

OF_THE_INSTALLATION = {"user", "user_groups", "user_user_permissions", "apitoken", "workerheartbeat", "project"}


def own_tables():
    tables = apps.get_models(include_auto_created=True)
    ours = (table for table in tables if table._meta.app_label in ("lexicon", "curation"))
    return [table for table in ours if table._meta.model_name not in OF_THE_INSTALLATION]


def counts():
    return {table._meta.label: table._base_manager.count() for table in own_tables()}


def test_every_table_leads_to_its_project(empty_project):
    assert set(rows_of(empty_project)) == set(own_tables())


def test_deleting_takes_all_of_one_project_and_nothing_of_another(project, tmp_path):
    add_work(project)
    before, other = counts(), create_project("other", "de", "en")
    (tmp_path / "terms.tsv").write_text("Pumpe\tpump\nVentil\tvalve\n", "utf-8")
    kept = import_file(other, "glossary", tmp_path / "terms.tsv")
    others = {label: count - before[label] for label, count in counts().items()}
    assert delete_project(project, " sample ", seconds=None)
    connection.check_constraints()
    assert counts() == others
    assert list(Project.with_deleted.all()) == [other]
    assert not project.folder.exists()
    assert kept.path("main").exists()


def test_the_page_deletes_only_after_the_name_is_typed(project, admin):
    client, address = client_of(admin), reverse("settings", args=["sample"])
    assert "Nothing was deleted" in client.post(address, {"section": "delete", "confirmation": "Other"}).text
    assert project.folder.exists()
    assert "Deleted “Sample”" in client.post(address, {"section": "delete", "confirmation": "Sample"}, follow=True).text
    assert client.get(address).status_code == 404


def test_the_api_deletes_and_corrects(empty_project, admin, client):
    address, headers = reverse("api:project", args=["sample"]), {"Authorization": f"Bearer {issue_token(admin, 'a')}"}
    assert client.patch(address, {"source": "German"}, "application/json", headers=headers).json()["source"] == "de"
    assert client.delete(address + "?confirm=sample", headers=headers).status_code == 204
    assert not Project.with_deleted.exists()


def test_files_that_are_open_and_rows_that_take_long_are_cleared_later(project, monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(shutil, "rmtree", lambda *_, **__: None)
        assert not delete_project(project, "Sample", seconds=0)
    successor = create_project("sample", "de", "en")
    assert list(Project.objects.all()) == [successor]
    clear_deleted_projects()
    assert not project.folder.exists()
    assert {table: count for table, count in counts().items() if count} == {"lexicon.LanguagePair": 1}


def test_what_a_job_writes_after_the_deletion_is_cleared_too(project, monkeypatch):
    def deleted_meanwhile(job, progress):
        delete_project(project, "Sample")
        (project.folder / "builds").mkdir(parents=True)
        job.language_pair.builds.get()

    monkeypatch.setattr("curation.synonyms.building.run_build", deleted_meanwhile)
    with pytest.raises(InputError, match="project was deleted"):
        follow_job(create_job(project.pair(), "build"))
    Project.with_deleted.update(deleted_at=timezone.now() - timedelta(minutes=6))
    clear_deleted_projects()
    assert not project.folder.exists()
    assert not Project.with_deleted.exists()


def test_swapped_languages_are_read_and_built_again(project, tmp_path):
    (tmp_path / "terms.tsv").write_text("fr\ten\nsouris\tmouse\n", "utf-8")
    import_file(project, "glossary", tmp_path / "terms.tsv")
    (tmp_path / "empty.tsv").touch()
    with pytest.raises(InputError):
        import_file(project, "corpus", tmp_path / "empty.tsv")
    for job in change_languages(project, "English", "French"):
        run_job(job.pk)
    connection.check_constraints()
    assert project.jobs.unfinished().get().kind == "build"
    build(project)
    assert require_build(project.pair()).graph.translations("folder")[0].target == "dossier"
    assert project.concepts.get().pairs.get().source.text == "mouse"
    assert not project.terms.filter(language="en", text="dossier").exists()


@pytest.mark.parametrize("work", ["judgment", "concept", "running job"])
def test_the_languages_stay_once_there_is_work(project, admin, work, request):
    if work == "judgment":
        judge(request.getfixturevalue("candidate_set"), admin, "répertoire", "folder", "yes")
    elif work == "concept":
        create_concept(project, admin, {"fr": "souris", "en": "mouse"})
    else:
        project.jobs.create(kind="build", state=Job.State.RUNNING)
    before = counts()
    with pytest.raises(InputError, match="running" if work == "running job" else "judged or edited"):
        change_languages(project, "de", "en")
    assert (counts(), Project.objects.get().source) == (before, "fr")


def test_a_language_becomes_a_variety_of_itself_with_all_its_work(project, admin, candidate_set, tmp_path):
    judge(candidate_set, admin, "répertoire", "folder", "yes")
    import_glossary(project, tmp_path, "id,fr,en,en definition,de\nid,souris,mouse,Points.,Maus\n")
    change_languages(project, add=["de"])
    take_snapshot(project, "before")
    mouse = concept_with(project, "mouse")
    edit = revise_concept(project, mouse, admin, {"definition:en": "Clicks."})
    added = add_term(project, mouse, admin, "en", "pointer", "admitted")
    project.memberships.update(languages=["en"])
    before = exported(project, target="en", format="deepl")
    assert not change_languages(project, correct={"en": "en-GB", "fr": "fr-CA", "de": "de-AT"})
    assert exported(project, target="en-GB", format="deepl") == before and build_is_due(project.pair("en-GB"))
    assert project.languages_of(admin) == list(project.resources.first().rows_by_language) == ["en-GB"]
    assert judge(project.sets.get(pk=candidate_set.pk), admin, "répertoire", "directory", "yes")
    assert set(project.terms.values_list("language", flat=True)) == {"fr-CA", "en-GB", "de-AT"}
    for change_set in (added, edit):
        take_back(project.change_sets.get(pk=change_set.pk), admin)
    assert [each.record.id for each in compare(project, project.snapshots.get())] == [str(candidate_set.concept)]


def test_the_commands_correct_and_delete(empty_project, tmp_path, capsys):
    def termloom(line):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        return stop.value.code or capsys.readouterr().err

    (tmp_path / "a.tsv").write_text("Pumpe\tpump\n", "utf-8")
    import_file(empty_project, "corpus", tmp_path / "a.tsv")
    assert "Imported 1 rows from a.tsv" in termloom("languages sample --source de --target en")
    assert "add --confirm sample" in termloom("delete sample")
    assert Project.objects.get().source == "de"
    assert termloom("delete sample --confirm sample") == "Deleted sample.\n"
    assert not Project.with_deleted.exists()
