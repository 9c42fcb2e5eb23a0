from curation.synonyms.handing_out import next_turn
from curation.word_pairs.handing_out import next_word_pair
from curation.word_pairs.ranked import require_selection
from lexicon.models import Job, Project
from mlcore.progress import silent
from termloom import demo
from tests.fixtures.projects import client_of
from tests.fixtures.teams import address


def test_the_demo_opens_on_terms_and_has_synonyms_to_review_and_word_pairs_to_validate_and_is_made_once(
    db, monkeypatch
):
    monkeypatch.setattr(demo, "PROPOSALS", 3)
    said = []
    visitor = demo.prepare(silent, said.append)
    japanese, french = (Project.objects.get(slug=slug) for slug in (demo.SYNONYM_PROJECT, demo.WORD_PAIR_PROJECT))
    home = client_of(visitor).get(address(japanese, "home"))
    assert home.context["step"].page == "terms" and "are translated in more than one way" in home.text
    assert next_turn(japanese.pair(), visitor).question
    first = japanese.sets.active().seeded_by(japanese.pair(), *demo.SEEDS[0]).get()
    assert first.members.filter(source__text="アクション").exists()
    assert ("noyau", "kernel") in [entry[:2] for entry in require_selection(french.pair()).entries(0, 30)]
    assert next_word_pair(french.pair(), visitor)

    jobs = Job.objects.count()
    assert demo.prepare(silent, said.append) == visitor
    assert (Job.objects.count(), len(said)) == (jobs, 1)
