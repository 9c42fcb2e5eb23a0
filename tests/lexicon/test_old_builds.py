import json

import pytest
from django.utils import timezone

from curation.models import CandidateSet, Item, Judgment
from lexicon.data.builds import RETIREMENT_DELAY, clear_old_builds, close_build, open_build
from lexicon.data.resources import remove_resource
from lexicon.data.status import build_states, data_status
from lexicon.jobs.queue import cancel_job, create_job
from lexicon.jobs.running import follow_job
from lexicon.models import Build, Concept, ConceptPair
from mlcore import build as core
from mlcore.errors import InputError
from termloom.cli import main
from tests.fixtures.projects import build, client_of, judge


def add_build(project, *, finished):
    build = Build.objects.create(pair=project.pair(), inputs={}, finished_at=timezone.now() if finished else None)
    build.folder.mkdir()
    return build


def test_other_builds_are_cleared_once_the_current_one_has_served_a_while(project, monkeypatch):
    # A resumed build can become current after one that was begun later.
    superseded, resumable = add_build(project, finished=True), add_build(project, finished=False)
    made = project.pair().current_build.finished_at
    monkeypatch.setattr(timezone, "now", lambda: made + RETIREMENT_DELAY / 2)
    clear_old_builds()
    assert superseded.folder.exists()
    monkeypatch.setattr(timezone, "now", lambda: made + RETIREMENT_DELAY * 2)
    building = create_job(project.pair(), "build")
    clear_old_builds()
    assert superseded.folder.exists()
    building.delete()
    with monkeypatch.context() as as_on_windows:
        as_on_windows.setattr("shutil.rmtree", lambda *_, **__: None)  # while another process has the files mapped
        clear_old_builds()
    assert superseded in project.pair().builds.all()
    clear_old_builds()
    assert set(project.pair().builds.all()) == {project.pair().current_build, resumable}
    assert not superseded.folder.exists() and open_build(project.pair()).graph.pair("dossier", "folder")


def set_format(path, number):
    content = json.loads(path.read_text("utf-8")) | {"format": number}
    path.unlink()
    path.write_text(json.dumps(content), "utf-8")


def outdate(project, number=1):
    close_build(project.pair())
    set_format(project.pair().current_build.folder / "graph" / "build.json", number)
    return project.pair().current_build


def peoples_work():
    return [
        list(model.objects.order_by("pk").values()) for model in (Judgment, CandidateSet, Item, Concept, ConceptPair)
    ]


def candidates(capsys):
    with pytest.raises(SystemExit) as stop:
        main(["candidates", "sample", "dossier"])
    assert not stop.value.code
    return capsys.readouterr()


def test_a_page_has_an_outdated_build_made_again_and_nobody_loses_work(project, candidate_set, admin):
    judge(candidate_set, admin, "répertoire", "directory", "yes")
    old, before = outdate(project), peoples_work()
    project.terms.filter(text="dossier").update(key="an older key")
    for _ in range(2):
        assert "folder" in client_of(admin).get("/p/sample/terms/").text
    follow_job(project.jobs.get(kind="rebuild"))
    project.refresh_from_db()
    assert project.pair().current_build != old and not open_build(project.pair()).is_outdated
    assert peoples_work() == before
    assert project.terms.get(text="dossier").key == "dossier"
    assert data_status(project, build_states(project)) is None
    project.pair().builds.update(finished_at=timezone.now() - 2 * RETIREMENT_DELAY)
    clear_old_builds()
    assert old.folder.exists(), "requests may still be reading it"


@pytest.mark.parametrize("number", [1, 99])
def test_a_command_waits_for_the_new_build_even_if_a_page_gave_it_up(project, capsys, number):
    old = outdate(project, number)
    if number == 1:
        open_build(project.pair())
        cancel_job(project.jobs.get(kind="rebuild"))
        open_build(project.pair())
        assert not project.jobs.unfinished()
    assert "dossier,folder" in candidates(capsys).out
    project.refresh_from_db()
    assert project.pair().current_build != old


def test_an_outdated_build_that_cannot_be_made_again_goes_on_serving(project, capsys):
    outdate(project)
    project.pair().readings.get().table.unlink()
    printed = candidates(capsys)
    assert "dossier,folder" in printed.out and "old build stays in use" in printed.err
    assert not candidates(capsys).err
    project.jobs.all().delete()
    remove_resource(project.resources.get())
    assert open_build(project.pair()).is_outdated and not project.jobs.filter(kind="rebuild")


def test_a_build_that_another_version_began_starts_afresh_and_outranks_a_renewal(project):
    begun = Build.objects.create(pair=project.pair(), inputs=outdate(project).inputs)
    open_build(project.pair())
    core.prepare_build(
        begun.folder, core.BuildPlan("fr", "en", corpora=[core.CorpusInput(1, project.pair().readings.get().table)])
    )
    set_format(begun.folder / "work" / "plan.json", 1)
    with pytest.raises(InputError, match="another version"):
        core.run_shard(begun.folder, "tokens-0")
    build(project)
    follow_job(project.jobs.get(kind="rebuild"))
    project.refresh_from_db()
    assert project.pair().current_build == begun == project.pair().builds.latest("pk")
