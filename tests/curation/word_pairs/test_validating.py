import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from curation.judgments.undoing import undo
from curation.models import Judgment
from curation.word_pairs.answers import start_set_from_word_pair
from curation.word_pairs.evidence import completions
from curation.word_pairs.ranked import require_selection
from curation.word_pairs.variants import item_for
from lexicon.data.builds import require_build
from mlcore.errors import InputError
from termloom.cli import main
from tests.fixtures.documents import validate
from tests.fixtures.projects import client_of

PASSWORD = "mot de passe\tpassword"


@pytest.fixture
def exported(capsys):
    def export():
        with pytest.raises(SystemExit):
            main(["export", "sample"])
        rows = csv.DictReader(io.StringIO(capsys.readouterr().out.removeprefix("\ufeff")))
        return {row["source"]: row for row in rows}

    return export


def post_answer(user, item, **fields):
    address = reverse("answer-word-pair", args=["sample", item.pk])
    return client_of(user).post(address, fields, HTTP_HX_REQUEST="true")


def test_valid_pairs_reach_the_csv_with_their_labels_until_undone(induced, annotator, exported):
    judgment = validate(induced, annotator, "clavier", "keyboard", "both", label="P")
    validate(induced, annotator, "serveur", "server", "invalid", label="V")
    validate(induced, annotator, "dossier", "folder", "pass")
    [row] = exported().values()
    assert (row["source"], row["target"], row["origin"]) == ("clavier", "keyboard", "validated")
    assert row["labels"].split(" | ") == ["P", "specific", "general"]
    undo(judgment)
    assert not exported()


def test_a_term_that_is_longer_on_one_side_only_is_offered(built_and_induced):
    offered = completions(built_and_induced.pair(), item_for(built_and_induced.pair(), "passe", "password"))
    assert offered[0][:2] == ("mot de passe", "password")


def test_typing_overrides_a_side_and_only_an_incomplete_pair_is_completed(induced, annotator, exported):
    validate(induced, annotator, "passe", "password", "specific", label="I", completion=PASSWORD, target=" pass  word")
    validate(induced, annotator, "clavier", "keyboard", "specific", label="V", completion=PASSWORD)
    assert {source: row["target"] for source, row in exported().items()} == {
        "mot de passe": "pass word",
        "clavier": "keyboard",
    }


def test_a_completed_pair_has_its_own_frequency_and_not_the_single_words(built_and_induced, annotator, exported):
    project = built_and_induced
    validate(project, annotator, "passe", "password", "specific", label="I", completion=PASSWORD)
    validate(project, annotator, "clavier", "keyboard", "specific", label="I", source="clavier sans fil")
    counted = require_build(project.pair()).graph.pair("mot de passe", "password").frequency
    frequencies = {source: row["frequency"] for source, row in exported().items()}
    assert frequencies == {"mot de passe": str(counted), "clavier sans fil": ""}


def test_pairs_completed_to_one_term_share_a_concept_until_they_differ(induced, annotator, exported):
    for word in ("mot", "passe"):
        validate(induced, annotator, word, "password", "specific", label="I", completion=PASSWORD)
    assert induced.concepts.listed().count() == 1
    validate(induced, annotator, "mot", "password", "general", label="V")
    rows = exported()
    assert rows["mot"]["concept"] != rows["mot de passe"]["concept"]


def test_a_double_submit_counts_once(built_and_induced, annotator):
    item = item_for(built_and_induced.pair(), "clavier", "keyboard")
    pages = [post_answer(annotator, item, reply="specific", label="V", key="once") for _ in range(2)]
    assert pages[0].context["item"] == pages[1].context["item"] != item
    assert Judgment.objects.get().with_context


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"reply": "specific"},
        {"reply": "both", "label": "deprecated"},
        {"reply": "both", "label": "I", "source": "x" * 301},
    ],
)
def test_an_incomplete_or_malformed_answer_is_refused(induced, annotator, fields):
    assert post_answer(annotator, item_for(induced.pair(), "clavier", "keyboard"), **fields).status_code == 422
    assert not Judgment.objects.exists()


def test_a_valid_pair_starts_a_set_in_its_own_concept(built_and_induced, annotator, admin):
    validate(built_and_induced, admin, "passe", "password", "specific", label="I", completion=PASSWORD)
    item = item_for(built_and_induced.pair(), "passe", "password")
    with pytest.raises(InputError, match="judged valid"):
        start_set_from_word_pair(built_and_induced, annotator, item)
    started = start_set_from_word_pair(built_and_induced, admin, item)
    assert (str(started), started.state) == ("mot de passe / password", "active")
    assert started.members.filter(target__text="passphrase").exists()
    assert built_and_induced.concepts.listed().get() == started.concept


def test_an_annotator_sees_nothing_of_a_colleagues_answers(induced, annotator, reviewer):
    client = client_of(annotator)

    def seen():
        pages = [client.get(reverse(name, args=["sample"])).text for name in ("word-pairs", "word-pair-answers")]
        return [[line for line in page.splitlines() if "csrf" not in line] for page in pages]

    before = seen()
    validate(induced, reviewer, "clavier", "keyboard", "specific", label="V", comment="sure")
    validate(induced, reviewer, "serveur", "server", "invalid")
    assert seen() == before
    assert 'badge yes">valid' in client_of(reviewer).get(reverse("word-pairs", args=["sample"])).text


def test_nobody_undoes_a_colleagues_answer(induced, annotator, admin):
    judgment = validate(induced, annotator, "clavier", "keyboard", "invalid")
    assert client_of(admin).post(reverse("undo-word-pair", args=["sample", judgment.pk])).status_code == 404


def test_only_an_induced_pair_can_be_opened(induced, annotator):
    client, address = client_of(annotator), reverse("validate", args=["sample"])
    assert client.get(address, {"source": "Votre", "target": "your"}).context["item"].source.key == "votre"
    assert client.get(address, {"source": "chien", "target": "dog"}).status_code == 422


@pytest.mark.parametrize("page", ["word-pairs", "word-pair-answers"])
def test_queries_do_not_grow_with_the_answers(induced, admin, page):
    client, counts, entries = client_of(admin), [], require_selection(induced.pair()).entries()
    for some in (entries[:1], entries[1:9]):
        for entry in some:
            validate(induced, admin, *entry[:2], "specific", label="V")
        with CaptureQueriesContext(connection) as queries:
            assert client.get(reverse(page, args=["sample"])).status_code == 200
        counts.append(len(queries))
    assert counts[1] <= counts[0]
