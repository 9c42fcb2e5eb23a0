import csv
import io
import shutil

import pytest
from django.urls import reverse

from curation.models import Item
from curation.word_pairs.induction import choose_word_pairs, is_out_of_date
from curation.word_pairs.ranked import open_selection, require_selection
from curation.word_pairs.variants import item_for, lexicon_variant
from mlcore.errors import InputError
from termloom.cli import main
from tests.fixtures.documents import import_documents, induce, validate, write_documents
from tests.fixtures.projects import client_of, import_file


def keys(entries):
    return {entry[:2] for entry in entries}


def test_the_command_needs_no_build_and_filters_only_when_asked(empty_project, tmp_path, capsys):
    import_documents(empty_project, *write_documents(tmp_path / "a.fr.txt", tmp_path / "a.en.txt"))

    def printed(*options):
        with pytest.raises(SystemExit) as stop:
            main(["induce", "sample", *options])
        assert not stop.value.code
        return list(csv.reader(io.StringIO(capsys.readouterr().out)))

    header, *rows = printed()
    assert header[:3] == ["source", "target", "score"]
    assert {("imprimante", "printer"), ("votre", "your")} <= {tuple(row[:2]) for row in rows}
    assert rows == sorted(rows, key=lambda row: -float(row[2]))
    filtered = {tuple(row[:2]) for row in printed("--reuse", "--filter", "function-words")}
    assert ("imprimante", "printer") in filtered
    assert ("votre", "your") not in filtered
    assert empty_project.jobs.filter(kind="induce").count() == 1
    with pytest.raises(SystemExit, match="needs a general dictionary"):
        main(["induce", "sample", "--reuse", "--filter", "dictionary"])


def test_a_project_with_no_text_is_told_what_to_import(empty_project):
    with pytest.raises(InputError, match="Import documents or a corpus"):
        induce(empty_project)


def test_each_general_resource_hides_its_own_pairs(induced, tmp_path):
    (tmp_path / "words.tsv").write_text("Imprimante\tprinter\nmaison\thouse\n")
    things = [("rouge", "red"), ("noir", "black"), ("lourd", "heavy"), ("propre", "clean"), ("sale", "dirty")]
    nouns = [("clavier", "keyboard"), ("chien", "dog"), ("bateau", "boat"), ("mur", "wall")]
    everyday = [f"Le {noun[0]} est {how[0]}.\tThe {noun[1]} is {how[1]}.\n" for noun in nouns for how in things]
    (tmp_path / "everyday.tsv").write_text("".join(everyday))
    import_file(induced, "dictionary", tmp_path / "words.tsv")
    import_file(induced, "general-corpus", tmp_path / "everyday.tsv")
    assert is_out_of_date(require_selection(induced.pair()).settings)
    induce(induced)
    whole = keys(lexicon_variant(induced.pair(), 2))
    assert whole - keys(lexicon_variant(induced.pair(), 2, ["dictionary"])) == {
        ("imprimante", "printer"),
        ("imprimantes", "printers"),
    }
    assert whole - keys(lexicon_variant(induced.pair(), 2, ["general-corpus"])) == {("clavier", "keyboard")}
    assert ("chien", "dog") not in whole


def test_the_cut_off_and_the_filters_can_be_taken_back(induced, admin):
    client, address = client_of(admin), reverse("choose-word-pairs", args=["sample"])
    before = require_selection(induced.pair()).entries()
    assert min(entry.plateau for entry in before) >= 3
    client.post(address, {"cut_off": "recall", "recall": "30"})
    narrow = require_selection(induced.pair())
    assert 0.3 <= narrow.ranked.lexicon.recall_at(narrow.cut_off) < 0.6
    assert ("votre", "your") in keys(narrow.entries()) - keys(before)
    client.post(address, {"cut_off": "3", "recall": "30", "filters": ["identical", "function-words"]})
    assert require_selection(induced.pair()).entries() == before


@pytest.mark.parametrize(
    "posted", [{}, {"cut_off": "recall"}, {"cut_off": "recall", "recall": "101"}, {"cut_off": "2", "filters": "nouns"}]
)
def test_a_malformed_choice_changes_nothing(induced, admin, posted):
    response = client_of(admin).post(reverse("choose-word-pairs", args=["sample"]), posted, HTTP_HX_REQUEST="true")
    settings = require_selection(induced.pair()).settings
    assert (response.status_code, settings.plateau, settings.recall) == (422, 3, None)


def test_only_pairs_that_are_asked_become_rows_spelt_as_in_the_corpus(built_and_induced):
    assert not Item.objects.filter(candidate_set=None).exists()
    item = item_for(built_and_induced.pair(), "ouvrez", "open")
    assert (item.source.text, item.candidate_set) == ("Ouvrez", None)
    assert item.frequency > 10
    assert item_for(built_and_induced.pair(), "OUVREZ", "Open") == item


def test_judgments_and_choices_survive_inducing_again(induced, admin):
    choose_word_pairs(induced.pair(), plateau=2, recall=None, filter_names=[])
    validate(induced, admin, "clavier", "keyboard", "specific", label="V")
    for _ in range(2):
        induce(induced)
    settings = require_selection(induced.pair()).settings
    assert (settings.plateau, settings.filters) == (2, [])
    assert item_for(induced.pair(), "clavier", "keyboard").verdict == "yes"
    assert len(list(settings.folder.parent.iterdir())) == 2


def test_a_list_whose_files_are_gone_is_offered_for_inducing(induced, admin):
    shutil.rmtree(require_selection(induced.pair()).settings.folder)
    assert open_selection(induced.pair()) is None
    assert "Induce word pairs" in client_of(admin).get(reverse("word-pairs", args=["sample"])).text


def test_a_word_too_long_to_be_a_term_is_left_out(induced, tmp_path):
    rows = [f"Voir https://a.fr/{'x' * 300} {n}\tSee https://a.org/{'x' * 300} {n}\n" for n in range(10)]
    (tmp_path / "addresses.tsv").write_text("".join(rows))
    import_file(induced, "corpus", tmp_path / "addresses.tsv")
    induce(induced)
    sources = {entry.source for entry in lexicon_variant(induced.pair(), 0)}
    assert "voir" in sources
    assert not any(source.startswith("https") for source in sources)
