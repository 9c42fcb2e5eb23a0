import random

import pytest

from mlcore.consistency.batches import tokenized_batches
from mlcore.consistency.checking import USE, Checker, with_untranslated
from mlcore.consistency.glossary import Glossary, Sense
from mlcore.languages import get_language
from mlcore.records import Segment


def sense(term, concept=1, **flags):
    return Sense(concept, term, term, **flags)


def findings(languages, sources, targets, *pairs, **options):
    source, target = map(get_language, languages.split())
    (batch,) = tokenized_batches([Segment(*pair) for pair in pairs], source, target)
    glossaries = Glossary(source, sources), Glossary(target, with_untranslated(target, sources, targets))
    return [each for each in Checker(*glossaries, **options).check(*batch) if each.kind != USE]


def kinds(languages, sources, targets, *pairs, **options):
    """For each segment, its findings' kinds."""
    found = findings(languages, sources, targets, *pairs, **options)
    return [" ".join(each.kind for each in found if each.segment == n) for n in range(len(pairs))]


def written(code, listed, text):
    listed = sense(listed) if isinstance(listed, str) else listed
    return [text[hit.start : hit.end] for _, hit in Glossary(get_language(code), [listed]).find(text)]


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("en", "differential diagnosis", "differential diagnoses"),
        ("de", "malignes Melanom", "malignen Melanomen"),
        ("de", "Krankenhaus", "Krankenhäusern"),
        ("fr", "tribunal régional", "tribunaux régionaux"),
        ("es", "reacción adversa", "reacciones adversas"),
        ("it", "farmaco generico", "farmaci generici"),
        ("pt", "infecção viral", "infecções virais"),
        ("nl", "klinisch onderzoek", "klinische onderzoeken"),
        ("ru", "лёгкий кашель", "легким кашлем"),
        ("uk", "запобіжний клапан", "запобіжних клапанів"),
        ("pl", "badanie kliniczne", "badań klinicznych"),
        ("cs", "pojistný ventil", "pojistného ventilu"),
        ("tr", "ilaç", "İlaçların"),
        ("tr", "emniyet valfi", "emniyet valfini"),
        ("fi", "kliininen tutkimus", "kliinisissä tutkimuksissa"),
        ("ar", "لقاح", "واللقاحات"),
        ("ar", "تجربة سريرية", "التجارب السريرية"),
        ("sv", "klinisk prövning", "kliniska prövningarna"),
        ("es", "principio(s) activo(s)", "principios activos"),
    ],
)
def test_any_form_of_a_term_finds_any_other(code, one, other):
    assert written(code, one, f"1 {other} 2") == [other]
    assert written(code, other, f"1 {one} 2") == [one.removesuffix("(s)")]


@pytest.mark.parametrize(
    ("code", "listed", "text", "found"),
    [
        ("en", "ON", "On top, turn it on: ON.", ["ON"]),
        ("en", "IT department", "Is it department work for IT departments?", ["IT departments"]),
        ("en", "ICU", "Two ICUs", ["ICUs"]),
        ("en", "COVID-19", "Covid-19 or covid-19", ["Covid-19", "covid-19"]),
        ("en", "type A", "Type a word of type A", ["type A"]),
        ("en", "who", "Those who trust the WHO", ["WHO"]),
        ("en", "aid", "First aid for AIDS, and AID", ["aid", "AID"]),
        ("en", "organ", "The organization of organs", ["organs"]),
        ("de", "MIT", "Mit dem MIT", ["MIT"]),
        ("ru", "ВОЗ", "воз сена и ВОЗ", ["ВОЗ"]),
        ("en", sense("Word", case_sensitive=True), "A word on WORD and Word", ["Word"]),
        ("ru", sense("Орёл", case_sensitive=True), "орла из Орла", ["Орла"]),
    ],
)
def test_capitals_and_endings_keep_other_words_out(code, listed, text, found):
    assert written(code, listed, text) == found


def test_a_term_that_capitals_rule_out_hides_no_other():
    glossary = Glossary(get_language("en"), [sense("CATS"), sense("cat", 2), sense("ON switch", 3), sense("switch", 4)])
    assert [(each.concept, hit.nested) for each, hit in glossary.find("cats on switch")] == [(2, False), (4, False)]


def test_capitals_count_in_the_target_too_but_not_in_a_heading_of_capitals():
    pairs = (
        ("Set it to ON.", "Auf EIN stellen."),
        ("Set it to ON.", "Schalte es ein."),
        ("PUT IT ON TOP", "OBEN ABLEGEN"),
    )
    assert kinds("en de", [sense("ON")], [sense("EIN")], *pairs) == ["", "missing", ""]


def test_a_case_sensitive_translation_is_missing_in_another_case():
    pairs = [("The pH", f"Der {each}") for each in ("pH", "pH-Wert", "PH", "Ph-Wert")]
    assert kinds("en de", [sense("pH")], [sense("pH", case_sensitive=True)], *pairs) == ["", "", "missing", "missing"]


@pytest.mark.parametrize("targets", [[], [sense("Fenster")]])
def test_a_term_that_is_not_to_be_translated_must_stay(targets):
    pairs = [("Start Windows.", f"Starte {each}.") for each in ("Windows", "Fenster")]
    assert kinds("en de", [sense("Windows", untranslatable=True)], targets, *pairs) == ["", "missing"]


def test_a_concept_that_awaits_its_translation_demands_none():
    assert kinds("en de", [sense("valve")], [], ("The valve", "Das Ventil")) == [""]


@pytest.mark.parametrize(
    ("language", "term", "target", "kind"),
    [
        ("ru", "острый бронхит", "Острым и хроническим бронхитом", ""),
        ("ru", "коронавирус", "Это коронавирусная болезнь", ""),
        ("ru", "острый бронхит", "Острый кашель. Бронхит", "missing"),
        ("fi", "venttiili", "Varoventtiilien kansi", ""),
        ("es", "inyección", "Suspensión inyectable", ""),
        ("es", "blíster", "Esto es un blister", ""),
        ("ru", "эпидемический", "Это была эпидемия", ""),
        ("ru", "кашель", "Они здесь кашляют", ""),
        ("ru", "коронавирус", "Это корона здесь", "missing"),
        ("es", "hipertensión", "Es una hipertrofia", "missing"),
        ("es", "anestesia", "Es una raquianestesia", ""),
        ("es", "infección", "Es una desinfección", "missing"),
        ("es", "tratamiento", "Son pacientes tratados", ""),
    ],
)
def test_a_translation_may_be_derived_joined_or_interrupted(language, term, target, kind):
    assert kinds(f"en {language}", [sense("thing")], [sense(term)], ("This is the thing here", target)) == [kind]


def test_a_verb_does_not_demand_the_translation_of_a_noun():
    pairs = ("He was tested.", "Le examinaron."), ("Two tests.", "Dos exámenes.")
    assert kinds("en es", [sense("test")], [sense("prueba")], *pairs) == ["", "missing"]


def test_a_name_that_is_copied_needs_no_translation_but_a_copied_segment_does():
    name = "Patient Safety Survey"
    pairs = (f"See the {name}.", f"Véase la {name}."), (name, name), ("The PaTient test", "La prueba PT")
    assert kinds("en es", [sense("patient")], [sense("paciente")], *pairs) == ["", "missing", ""]


def test_a_word_in_a_compound_that_never_has_its_translation_is_passed():
    hay = [(f"{word} hay fever", "la alergia") for word in ("my", "your", "the")]
    swine = [
        (f"{word} swine fever", target)
        for word, target in [("my", "peste porcina"), ("your", "peste porcina"), ("a", "fiebre porcina")]
    ]
    found = kinds("en es", [sense("fever")], [sense("fiebre")], *hay, *swine, *[("a word", "una palabra")] * 500)
    assert found[:6] == ["", "", "", "missing", "missing", ""]


def test_singular_and_plural_as_two_concepts_both_accept_either():
    sources, targets = [sense("trial"), sense("trials", 2)], [sense("ensayo"), sense("ensayos", 2)]
    assert kinds("en es", sources, targets, ("The trial", "Los ensayos"), ("The trials", "El ensayo")) == ["", ""]


@pytest.mark.parametrize(
    ("language", "term", "whole", "cut"),
    [
        (
            "es",
            "vacuna",
            "Tras dos semanas en el hospital, todos los niños recibieron el fármaco.",
            "Tras dos semanas en",
        ),
        (
            "es",
            "vacuna",
            "Tras dos semanas, los niños recibieron el fármaco.",
            "Tras dos semanas en el hospital, todos los niños recibieron la",
        ),
        (
            "es",
            "vacuna",
            "Tras dos semanas, los niños recibieron el fármaco.",
            "21 hospital, todos los niños recibieron esto y más, sin falta alguna.",
        ),
        ("zh", "疫苗", "住院两周后，所有儿童都接受了该药。", "住院两周"),
    ],
)
def test_a_target_that_stops_short_is_set_apart_even_in_a_small_file(language, term, whole, cut):
    source = "After two weeks in the hospital, all of the children were given the vaccine."
    pairs = (source, whole), (source, cut), ("Vaccine", "X")
    assert kinds(f"en {language}", [sense("vaccine")], [sense(term)], *pairs) == ["missing", "misaligned", "missing"]


def test_another_sentence_of_the_same_length_is_set_apart_by_its_words():
    generator = random.Random(0)
    words = ["".join(generator.choices("bcdfgklmnp", k=6)) for _ in range(150)]
    sentences = [generator.sample(words, 9) for _ in range(300)]
    pairs = [(" ".join(each), " ".join(word[::-1] for word in each)) for each in sentences]
    pairs[0], pairs[1] = (f"{pairs[0][0]} term", f"{pairs[0][1]} else"), (f"{pairs[1][0]} term", pairs[2][1])
    assert kinds("xx yy", [sense("term")], [sense("word")], *pairs)[:3] == ["missing", "misaligned", ""]
