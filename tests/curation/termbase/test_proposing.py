from curation.synonyms.seeds import proposals
from lexicon.models import User
from tests.fixtures.decisions import term_base
from tests.fixtures.projects import client_of, judge
from tests.fixtures.teams import address


def propose(project, user, source, target, **more):
    sent = {"source": source, "target": target, **more}
    return client_of(user).post(address(project, "propose-pair"), sent, follow=True).text


def test_a_pair_goes_to_the_head_of_the_seeds_whether_or_not_it_was_proposed_before(project, annotator):
    last = proposals(project.pair()).last()
    for pair in ((last.seed.source.text, last.seed.target.text), ("traceur", "tracer")):
        page = propose(project, annotator, *pair)
        first = proposals(project.pair()).first()
        assert first.seed.pair_key == project.pair().pair_key(*pair) and f"?set={first.pk}" in page


def test_a_pair_confirmed_elsewhere_leads_to_that_set(project, candidate_set, admin):
    judge(candidate_set, admin, "répertoire", "directory", "yes")
    page = propose(project, admin, "répertoire", "directory")
    assert "is already in the set of “dossier / folder”" in page and address(project, "set", candidate_set.pk) in page


def test_a_pair_is_kept_from_a_sentence_in_dictionary_form_and_replaces_nothing(project, annotator):
    assert "as “imprimante / printer”" in propose(project, annotator, "imprimantes", "printers", keep="")
    assert "kept already" in propose(project, annotator, "imprimante", "plotter", keep="")
    assert term_base(project) == {("imprimante", "printer")}


def test_a_pair_is_proposed_in_the_language_that_the_concordance_shows(trilingual):
    client = client_of(User.objects.create_superuser("owner"))
    page = client.get(address(trilingual, "concordance"), {"q": "clavier", "language": "de"})
    proposing = address(trilingual, "propose-pair") + "?language=de"
    assert "Tastatur" in page.text and proposing in page.text
    client.post(proposing, {"source": "clavier", "target": "Klaviatur"})
    assert trilingual.pair("de").items.filter(target__text="Klaviatur", target__language="de").exists()
