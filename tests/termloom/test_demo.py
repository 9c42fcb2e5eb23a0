from curation.synonyms.handing_out import next_turn
from curation.word_pairs.handing_out import next_word_pair
from curation.word_pairs.ranked import require_selection
from lexicon.jobs.running import run_job
from lexicon.models import Job, Project
from mlcore.progress import silent
from termloom import demo
from tests.fixtures.projects import client_of
from tests.fixtures.teams import address


def test_the_demo_opens_on_terms_then_has_work_of_every_kind_and_is_made_once(db, monkeypatch):
    monkeypatch.setattr(demo, "PROPOSALS", 3)
    said = []
    visitor = demo.prepare(silent, said.append)
    project = Project.objects.get()
    assert (project.source, project.targets) == ("en", ["ja", "fr"])
    assert client_of(visitor).get(address(project, "home")).context["step"].page == "terms"
    for job in Job.objects.unfinished().order_by("pk"):
        run_job(job.pk)
    project.refresh_from_db()
    home = client_of(visitor).get(address(project, "home"))
    assert home.context["step"].page == "translations" and "can now be filled in" in home.text
    japanese, french = project.active_pairs
    assert next_turn(japanese, visitor).question
    assert project.sets.active().seeded_by(japanese, "action", "操作").get().members.filter(target__text="アクション")
    assert ("kernel", "noyau") in [entry[:2] for entry in require_selection(french).entries(0, 30)]
    assert next_word_pair(french, visitor)

    jobs = Job.objects.count()
    assert demo.prepare(silent, said.append) == visitor
    assert (Job.objects.count(), len(said)) == (jobs, 1)
