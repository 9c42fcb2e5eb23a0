import random

import pytest

from mlcore.errors import InputError
from mlcore.languages import get_language
from mlcore.terms import Mark, text_terms
from mlcore.terms.definitions import WORDINGS, defining

ENGLISH = get_language("en")
TEXT = [
    "WIND TURBINES",
    "The nacelle of a wind turbine holds the gearbox. A wind turbine is a machine that turns wind into power.",
    "Figure 1 shows the wind turbines in Lithuania. Figure 2 shows the nacelle, and Figure 3 has the gearbox.",
    "The blade element momentum (BEM) is used for the rotor. We then apply the BEM to the rotor in Lithuania.",
    "The blade element momentum gives the thrust. Click the button to see the thrust. Click the button again.",
    "The rotor selection is made first. The rotor selection is hard, as each selection takes time.",
    "The rotor airfoil is made first. The rotor airfoil is thin, as each airfoil takes time.",
]


@pytest.fixture(scope="module")
def terms():
    return {term.source: term for term in text_terms(ENGLISH, TEXT)}


def at(place, passages=TEXT):
    return passages[place.passage][place.start : place.end]


def test_a_term_is_listed_once_in_dictionary_form_with_all_its_uses(terms):
    found = terms["wind turbine"]
    assert [at(use) for use in found.uses] == ["WIND TURBINES", "wind turbine", "wind turbine", "wind turbines"]
    assert (found.frequency, found.word_count, found.as_written) == (4, 2, False)


def test_a_defining_sentence_is_the_example(terms):
    assert at(terms["wind turbine"].definition) == "A wind turbine is a machine that turns wind into power."
    assert terms["wind turbine"].example == terms["wind turbine"].definition
    assert terms["nacelle"].definition is None and "nacelle" in at(terms["nacelle"].example)


def test_abbreviations_and_names_are_marked(terms):
    assert (terms["BEM"].marks, terms["BEM"].full_form) == (Mark.ABBREVIATION, "blade element momentum")
    assert terms["Lithuania"].marks == Mark.NAME


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        ("rotor airfoil", "rotor selection"),
        ("thrust", "figure"),
        ("button", "click the button"),
        ("nacelle", "lithuania"),
    ],
)
def test_terms_come_before_free_phrases_references_commands_and_places(terms, better, worse):
    order = [source.lower() for source in terms]
    assert order.index(better) < order.index(worse)


def test_a_repeated_line_is_counted_each_time_but_does_not_rise(terms):
    passages = [*TEXT, *["Confidential draft"] * 30]
    once, often = ({each.source: each for each in text_terms(ENGLISH, text)} for text in (passages[:8], passages))
    assert list(once) == list(often)
    assert {each.frequency for source, each in often.items() if "draft" in source} == {30}


@pytest.mark.parametrize(
    ("code", "sentence", "term", "defines"),
    [
        ("en", '"Legal person" means any entity having such status.', "Legal person", True),
        ("en", "The share of the wind that is used is called the power coefficient.", "power coefficient", True),
        ("en", "The rotor is the same as in the last chapter of this book.", "rotor", False),
        ("en", "The speed of the rotor is a function of the wind.", "rotor", False),
        ("en", "A rotor is a wheel with blades on it, is it not?", "rotor", False),
        ("de", "Unter Anämie versteht man einen Mangel an Hämoglobin.", "Anämie", True),
        ("fr", "La myocardite (MC) est une inflammation du myocarde.", "myocardite", True),
        ("ru", "Антитело — это белок иммунной системы.", "Антитело", True),
        ("ja", "スレッドとは、処理を実行する単位である。", "スレッド", True),
        ("zh", "附属公司是指集团所控制的实体。", "附属公司", True),
        ("sw", "Moyo ni kiungo kinachosukuma damu mwilini.", "Moyo", False),
    ],
)
def test_a_definition_is_told_by_its_wording(code, sentence, term, defines):
    start = sentence.index(term)
    assert bool(defining(get_language(code), sentence, start, start + len(term))) is defines


@pytest.mark.parametrize("code", sorted(set(WORDINGS) - {"ko"}))
def test_no_wording_takes_a_bare_term_for_a_definition(code):
    assert not defining(get_language(code), "abc " + "x" * 30, 0, 3)


@pytest.mark.parametrize(("seed", "code"), list(enumerate(["en", "de", "ja", "ar", "sw", "en"])))
def test_any_text_gives_terms_that_stand_where_they_are_said_to(seed, code):
    generator, language = random.Random(seed), get_language(code)
    words = ["rotor", "Rotors", "the", "of", "(", ")", "RB", "blade", ".", "7", "-", "\n", "回転翼", "دوار", "😀", ""]
    passages = [" ".join(generator.choices(words, k=generator.randint(0, 40))) for _ in range(1 + 4 * seed)]
    found = text_terms(language, passages, limit=30)
    assert len({language.key(term.source) for term in found}) == len(found) <= 30
    assert [term.score for term in found] == sorted((term.score for term in found), reverse=True)
    for term in found:
        assert {language.tidy(at(use, passages)) for use in term.uses} == {form.text for form in term.forms}
        assert term.frequency == len(term.uses) and 0 < term.score < 1


@pytest.mark.parametrize("passages", [[], [""], ["12 ... the"]])
def test_a_text_without_terms_gives_none(passages):
    assert text_terms(ENGLISH, passages) == []


def test_too_long_a_text_is_refused(monkeypatch):
    monkeypatch.setattr("mlcore.terms.texts.MAX_CHARACTERS", 100)
    with pytest.raises(InputError, match="Divide it"):
        text_terms(ENGLISH, TEXT)
