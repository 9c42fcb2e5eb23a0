import random

import numpy as np
import pytest

from mlcore.terms import Mark, candidates_of, combine
from mlcore.terms.abbreviations import abbreviates
from tests.mlcore.build.samples import build_from, linked
from tests.mlcore.terms.clinic import MEMORY, uses


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    return candidates_of(build_from(tmp_path_factory.mktemp("clinic"), MEMORY, source="de"))


def entry(terms, text):
    return terms.entry(terms.find(text))


def sources(terms, chosen):
    return {each.source for each in terms.entries(np.flatnonzero(chosen))}


def test_a_term_of_the_field_comes_before_a_commoner_general_word(terms):
    assert terms.find("Resektion") < terms.find("Kombination")
    assert terms.find("Placebo") < terms.find("Leben")


def test_a_translation_that_the_links_cut_short_is_made_whole(terms):
    assert entry(terms, "Lebensqualität").target == "quality of life"
    assert entry(terms, "Leben").target == "life"


def test_a_fragment_falls_behind_the_term_that_it_is_part_of(terms):
    assert terms.find("malignen Melanoms") < terms.find("Kombination") < terms.find("malignen")


def test_one_entry_holds_a_terms_inflections_and_translations(terms):
    found = entry(terms, "RESEKTIONEN")
    assert (found.source, found.frequency, found.forms) == ("Resektion", 12, [("Resektion", 9), ("Resektionen", 3)])
    assert [each[:3] for each in found.translations] == [("resection", 9, 0.75), ("excision", 3, 0.25)]
    assert found.marks == Mark.SEVERAL
    assert terms.find("resections", "target") == found.number


def test_a_dictionary_form_that_no_sentence_has_finds_its_entry_and_sentences(terms):
    found = entry(terms, "malignes Melanom")
    assert (found.term, found.source, found.target) == ("malignen Melanoms", "malignes Melanom", "malignant melanoma")
    line, *_ = terms.lines(found.number, 0)
    assert [line.source[a:b] for a, b in line.source_spans] == ["malignen Melanoms"]
    assert [line.target[a:b] for a, b in line.target_spans] == ["malignant melanoma"]


def test_identical_pairs_and_abbreviations_are_marked_and_linked(terms):
    assert entry(terms, "Placebo").marks == Mark.SAME
    assert entry(terms, "CT").marks == Mark.SAME | Mark.ABBREVIATION
    assert entry(terms, "CT").full_form == "Computertomographie"
    assert entry(terms, "Computertomographie").abbreviation == "CT"


@pytest.mark.parametrize(
    ("short", "full", "expected"),
    [
        ("MRT", "Magnetresonanztomographie", True),
        ("AIs", "authorized institutions", True),
        ("CDC", "Centers for Disease Control and Prevention", True),
        ("金管局", "金融管理局", True),
        ("AUC", "aumentó la exposición sistémica", False),
        ("CT", "tomography", False),
    ],
)
def test_an_abbreviation_takes_its_letters_from_the_full_form(short, full, expected):
    assert abbreviates(short, full) is expected


def test_a_term_in_full_is_translated_in_full_where_the_text_spells_the_abbreviation_out(tmp_path):
    memory = uses("Feuermal", "PWS", 5) + uses("Feuermal", "port-wine stain ( PWS )", 1, [(0, 3)])
    found = entry(candidates_of(build_from(tmp_path, memory, source="de")), "Feuermal")
    assert [each[:2] for each in found.translations] == [("port-wine stain", 1), ("PWS", 5)]


def test_a_name_is_marked_and_a_german_noun_is_not(tmp_path):
    memory = MEMORY + uses("Weltbank", "World Bank", 4)
    terms = candidates_of(build_from(tmp_path, memory, source="de"))
    assert sources(terms, combine([terms]).select(marks=Mark.NAME)) == {"Weltbank"}


@pytest.mark.parametrize(("text", "found"), [("hufeisen", "Hufeisenniere"), ("Kidneys", "Hufeisenniere")])
def test_a_term_seen_once_is_found_by_a_part_of_either_side(terms, text, found):
    assert terms.entry(int(combine([terms]).select(text).argmax())).source == found


def test_a_cognate_needs_no_link(terms):
    assert entry(terms, "Thymektomie").target == "thymectomy"


@pytest.mark.parametrize("text", ["zzz", "\ud800", "(", "\\", "%"])
def test_text_that_is_no_term_finds_nothing(terms, text):
    assert terms.find(text) is None
    assert not combine([terms]).select(text).any()


def test_entries_are_filtered_and_sorted(terms):
    assert (
        "Resektion" in (in_file := sources(terms, combine([terms]).select(file="surgery"))) and "Placebo" not in in_file
    )
    assert sources(terms, combine([terms]).select("melanom", min_words=2, max_words=2, min_frequency=4)) == {
        "malignes Melanom"
    }
    some = terms.find_all(["Resektion", "CT", "Placebo"])
    assert combine([terms]).sort(some, "source").tolist() == some[[1, 2, 0]].tolist()
    assert combine([terms]).sort(some, "frequency", descending=True).tolist() == some.tolist()
    assert terms.find("Melanom") in terms.contained_in([terms.find("malignes Melanom")])
    assert not len(terms.contained_in([terms.find("Melanom")]))


def test_lines_are_those_of_the_chosen_translation(terms):
    number = terms.find("Resektion")
    assert len(terms.lines(number, limit=99)) == 12
    assert ["excision" in line.target for line in terms.lines(number, 1)] == [True] * 3


def test_a_general_corpus_moves_its_words_down(terms, tmp_path):
    general = [(f"Die Resektion war gut {n}.", f"The resection was good {n}.") for n in range(20)]
    informed = candidates_of(build_from(tmp_path, MEMORY, source="de"), general=general)
    assert terms.find("Resektion") < terms.find("Placebo")
    assert informed.find("Resektion") > informed.find("Placebo")


@pytest.mark.parametrize("way", ["neither", "dictionary", "known"])
def test_a_listed_pair_outweighs_the_links(tmp_path, way):
    listed, memory = [("Schilddrüse", "thyroid")], MEMORY + uses("Schilddrüse", "normal thyroid", 1)
    build = build_from(tmp_path, memory, source="de", dictionary=listed if way == "dictionary" else ())
    terms = candidates_of(build, known=listed if way == "known" else ())
    assert entry(terms, "Schilddrüse").target == ("normal thyroid" if way == "neither" else "thyroid")


def test_a_phrase_table_alone_gives_entries_without_sentences(tmp_path):
    table = [
        ("Resektionen", "resections", 1, 1, 10), ("Resektion", "resection", 0.8, 1, 20),
        ("Resektion", "excision", 0.2, 1, 6), ("Ergebnis", "result", 1, 1, 50),
    ]  # fmt: skip
    terms = candidates_of(build_from(tmp_path, tables=[table], source="de"))
    assert [(each.source, each.frequency) for each in terms.entries([0, 1])] == [("Resektion", 36), ("Ergebnis", 50)]
    assert [each[:2] for each in terms.entry(0).translations] == [("resection", 30), ("excision", 6)]
    assert terms.lines(0) == terms.file_names == []


def test_shards_lose_no_rare_term_and_give_the_same_entries(terms, tmp_path, monkeypatch):
    monkeypatch.setattr("mlcore.terms.reading.TOKENS_PER_SHARD", 100)
    monkeypatch.setattr("mlcore.terms.census.ROWS_ADDED_AT_ONCE", 40)
    monkeypatch.setattr("mlcore.terms.mining.RIVALS_AT_ONCE", 50)
    sharded = candidates_of(build_from(tmp_path, MEMORY, source="de"))
    for term in ("Resektion", "Lebensqualität", "malignen Melanoms", "CT", "Hufeisenniere", "Thymektomie"):
        whole, pieced = entry(terms, term), entry(sharded, term)
        assert pieced._replace(number=0, score=0) == whole._replace(number=0, score=0)
        assert sharded.lines(pieced.number, limit=99) == terms.lines(whole.number, limit=99)
    assert entry(sharded, "Resektion").score == pytest.approx(entry(terms, "Resektion").score)
    assert sharded.find("Melanom") in sharded.contained_in([sharded.find("malignes Melanom")])
    assert sharded.find("Resektion") in sharded.in_file("surgery")


def test_a_frequent_term_is_counted_whole_and_its_shares_add_up(tmp_path):
    memory = uses("Resektion", "resection", 301) + uses("Resektion", "excision", 100)
    found = entry(candidates_of(build_from(tmp_path, memory, source="de")), "Resektion")
    assert found.frequency == sum(each.count for each in found.translations) == 401
    assert [each.share for each in found.translations] == pytest.approx([0.75, 0.25], abs=0.01)


@pytest.mark.parametrize("seed", range(6))
def test_any_corpus_gives_entries_that_are_found_again_and_marked_in_their_lines(tmp_path, seed):
    generator = random.Random(seed)

    def sentence(words):
        return generator.choices([*words.split(), "(", ")", ",", "7", "-"], k=generator.randint(1, 2 + 14 * seed))

    corpus = []
    for _ in range(1 + 6 * seed):
        source, target = sentence("Niere Nieren akute der von CT"), sentence("kidney kidneys acute the of CT")
        links = {f"{generator.randrange(len(source))}-{generator.randrange(len(target))}" for _ in source[1:]}
        corpus.append(linked(" ".join(source), " ".join(target), " ".join(sorted(links))))
    terms = candidates_of(build_from(tmp_path, corpus, source="de"))
    assert np.all(np.diff(terms.scores) <= 0)
    for found in terms.entries(range(min(len(terms), 40))):
        assert terms.find(found.term) == found.number
        assert 0 < sum(each.share for each in found.translations) < 1.001
        line, tidy = terms.lines(found.number, 0)[0], terms.build.source.tidy
        assert any(form.text in tidy(line.source[a:b]) for a, b in line.source_spans for form in found.forms)
