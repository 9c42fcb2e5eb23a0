from django.utils import timezone

from lexicon.builds import RETIREMENT_DELAY, clear_old_builds, open_build
from lexicon.jobs.queue import create_job
from lexicon.models import Build


def add_build(project, *, finished):
    build = Build.objects.create(project=project, inputs={}, finished_at=timezone.now() if finished else None)
    build.folder.mkdir()
    return build


def test_other_builds_are_cleared_once_the_current_one_has_served_a_while(project):
    # A resumed build can become current after one that was begun later.
    superseded, resumable = add_build(project, finished=True), add_build(project, finished=False)
    clear_old_builds()
    assert superseded.folder.exists()
    project.builds.filter(pk=project.current_build_id).update(finished_at=timezone.now() - 2 * RETIREMENT_DELAY)
    building = create_job(project, "build")
    clear_old_builds()
    assert superseded.folder.exists()
    building.delete()
    clear_old_builds()
    assert set(project.builds.all()) == {project.current_build, resumable}
    assert not superseded.folder.exists() and open_build(project).graph.pair("dossier", "folder")
