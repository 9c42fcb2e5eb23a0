import random

import pytest

from mlcore.records import Segment
from tests.mlcore.build.samples import all_pairs, build_from, linked, sentences

FILLING = [("der Arzt", "the doctor"), ("der Arzt kommt", "the doctor comes"), ("er kommt", "he comes")]


def segments(*pairs):
    return [Segment(*pair) for pair in pairs]


def best(build, term):
    return build.graph.translations(term)[0].target


def test_the_links_of_a_made_up_language_are_recovered(tmp_path):
    generator = random.Random(1)
    words = ["".join(generator.choices("bdgmnr", k=8)) for _ in range(60)]
    translation = {word: "".join(generator.choices("aeilpt", k=8)) for word in words}
    corpus, truth = [], set()
    for number in range(200):
        sentence = generator.sample(words, 6)
        order = generator.choice([[0, 1, 2, 3, 4, 5], [3, 4, 5, 0, 1, 2], [0, 2, 1, 3, 5, 4]])
        corpus.append(Segment(" ".join(sentence), " ".join(translation[sentence[n]] for n in order)))
        truth |= {(number, n, place) for place, n in enumerate(order)}
    links = build_from(tmp_path, corpus).concordance.links
    found = {(number, *link) for number in range(200) for link in links[number].tolist()}
    assert len(found & truth) > 0.98 * len(found | truth)


@pytest.mark.parametrize("end", [" .", ""])
def test_a_long_segment_is_aligned_sentence_by_sentence(tmp_path, end):
    generator = random.Random(1)
    words = ["".join(generator.choices("bdgmnr", k=8)) for _ in range(40)]
    translation = {word: "".join(generator.choices("aeilpt", k=8)) for word in words} | {".": "."}
    lines = [" ".join(generator.sample(words, generator.randint(4, 9))) + end for _ in range(200)]
    texts = [*lines[:60], " ".join(lines[60:150]), *lines[150:]]
    build = build_from(tmp_path, [Segment(text, " ".join(map(translation.get, text.split()))) for text in texts])
    links, size = build.concordance.links, len(texts[60].split())
    assert sum(row == column for row, column in links[60].tolist()) >= (0.95 * size if end else 0)
    assert any("could not be cut" in note for note in build.summary["notes"]) == (not len(links[60])) == (not end)
    assert len(links[61]) == len(texts[61].split())


def test_the_same_text_gives_the_same_graph(tmp_path):
    first, second = (all_pairs(build_from(tmp_path / name, sentences(), source="ja")) for name in "ab")
    assert first == second != []


# In each, the words are seen once and stand in the other order, so that only the hint can link them rightly.
@pytest.mark.parametrize(
    ("source", "terms", "translations", "knowledge"),
    [
        ("de", ("HIV", "CT"), ("HIV", "CT"), {}),
        ("de", ("Resektion", "Zyste"), ("resection", "cyst"), {}),
        ("ru", ("резекции", "бронхита"), ("resection", "bronchitis"), {}),
        ("de", ("Nieren", "Zähne"), ("kidneys", "teeth"), {"dictionary": [("Niere", "kidney")]}),
        ("de", ("Nieren", "Zähne"), ("kidneys", "teeth"), {"known": [("linke Niere", "left kidney")]}),
    ],
)
def test_what_is_known_beforehand_overrules_word_order(tmp_path, source, terms, translations, knowledge):
    corpus = segments(*FILLING, (" ".join(terms), " ".join(translations[::-1])))
    assert best(build_from(tmp_path, corpus, source=source, **knowledge), terms[0]) == translations[0]


def test_a_compound_borrows_the_translations_of_its_parts(tmp_path):
    parts = [("Nieren", "kidney"), ("Versagen", "failure"), ("Knochen", "bone"), ("Schmerz", "pain")]
    corpus = sentences(parts, [("{}", "{}"), ("{} .", "{} ."), ("{} ?", "{} ?")])
    corpus += segments(("Knochenschmerz Nierenversagen", "kidney failure bone pain"))
    build = build_from(tmp_path, corpus, source="de")
    assert [best(build, "Nierenversagen"), best(build, "Knochenschmerz")] == ["kidney failure", "bone pain"]


def test_a_compound_gets_the_whole_phrase_opposite_it(tmp_path):
    terms = [
        ("Lebensqualität", "quality of life"), ("Kopf-Hals-Bereich", "head and neck region"), ("Leber", "liver"),
        ("Injektionslösung", "solution for injection"), ("Wunde", "wound"), ("Dosis", "dose"),
    ]  # fmt: skip
    frames = [
        ("Die {} wurde geprüft.", "The {} was checked."), ("Ohne {} geht es.", "It works without {}."),
        ("Die Frage der {}", "The question of {}"), ("Kopf und {}", "Head and {}"), ("Zeit für {}", "Time for {}"),
    ]  # fmt: skip
    build = build_from(tmp_path, sentences(terms, frames), source="de")
    assert [(term, best(build, term)) for term, _ in terms] == terms


def test_a_long_name_is_a_term_once_it_recurs(tmp_path):
    name = "traité sur le fonctionnement de la grande union européenne"
    translation, links = "treaty on the functioning of the great european union", "0-0 3-3 6-6 7-8 8-7"
    once = [linked(name, translation, links)]
    twice = [*once, linked(f"{name} .", f"{translation} .", links)]
    assert build_from(tmp_path / "twice", twice).graph.pair(name, translation).frequency == 2
    assert not build_from(tmp_path / "once", once).graph.pair(name, translation)
    assert not build_from(tmp_path / "moses", twice, term_shaped=False).graph.pair(name, translation)


def test_a_link_between_function_words_does_not_break_a_term(tmp_path):
    build = build_from(tmp_path, [linked("der Lebensqualität", "quality of life", "0-1 1-0 1-2")], source="de")
    assert best(build, "Lebensqualität") == "quality of life"
