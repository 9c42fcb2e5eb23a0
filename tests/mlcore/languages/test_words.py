"""Frequencies, lemmas and entries, and the lists behind them."""

import tracemalloc
from itertools import islice

import pytest
import Stemmer
import wordfreq
from hypothesis import given, settings
from hypothesis import strategies as st
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES, DefaultDictionaryFactory

from mlcore import cache
from mlcore.languages import dictionary, get_language
from mlcore.languages.attachments import hosts, separable_parts
from mlcore.languages.dictionary import has_dictionary
from mlcore.languages.forms import citation
from mlcore.languages.keys import caseless_key, unaccented
from mlcore.languages.rows import FOLDER, row_for


@pytest.mark.parametrize("folder", ["cache", "file/cache"])
def test_the_dictionary_says_what_simplemma_says_whatever_becomes_of_the_cache(folder, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("TERMLOOM_CACHE", str(tmp_path / folder))
    monkeypatch.setattr(cache, "cache_folder", cache.cache_folder.__wrapped__)
    monkeypatch.setattr(dictionary, "FEW_LOOK_UPS", 100)
    theirs = DefaultDictionaryFactory().get_dictionary("ms")
    forms = ["", "\t", "\uffff", *islice(theirs, 0, None, 40), *(form + "q" for form in islice(theirs, 50))]

    def agrees():
        ours = dictionary.LemmaDictionary("ms")
        return list(map(ours.get, forms)) == list(map(theirs.get, forms)) and ours.get("\ud800") is None

    assert agrees() and agrees()
    tables = list(tmp_path.rglob("ms.lemmas"))
    assert len(tables) == (folder == "cache")
    for table in tables:
        whole = table.read_bytes()
        table.write_bytes(whole[:1000] + bytes(len(whole) - 1000))
        assert agrees() and table.read_bytes() == whole


def test_frequencies_are_wordfreqs():
    assert get_language("de").frequency("straße") == pytest.approx(
        wordfreq.get_frequency_dict("de", "small")["strasse"]
    )
    assert get_language("zh").frequency("銀行") == get_language("zh").frequency("银行") > 1e-5
    assert 0 < get_language("en").frequency("film-coated") < get_language("en").frequency("coated")
    assert get_language("en").frequency("zorbite") == get_language("zu").frequency("futhi") == 0


def test_every_language_of_the_libraries_gets_them():
    assert all(get_language(code).code_in(has_dictionary) for code in [*SUPPORTED_LANGUAGES, "no", "hr", "sr", "fil"])
    assert all(get_language(code).has_frequencies for code in [*wordfreq.available_languages(), "no", "hr", "tl"])
    for code, algorithm, word in [("hu", "hungarian", "házakban"), ("nb", "norwegian", "bilene")]:
        assert get_language(code).stem(word) == Stemmer.Stemmer(algorithm).stemWord(word) != word


def test_every_row_can_be_read():
    assert all(row_for(path.stem).function_words for path in FOLDER.glob("??.toml"))


@pytest.mark.parametrize(("code", "word"), [("hu", "hogy"), ("eu", "eta"), ("is", "sem"), ("pt-BR", "não")])
def test_function_words_come_from_a_row_a_library_or_frequency(code, word):
    assert not get_language(code).is_term(word)


@pytest.mark.parametrize(
    ("code", "alike", "others"),
    [
        ("en", "tumour cells,Tumor cell,tumor-cell", "tumor"),
        ("en", "organ,organs", "organization,organic,organism"),
        ("en", "marketing", "market,markets"),
        ("de", "operativer Eingriff,operativen Eingriffen", "Operation"),
        ("de", "Computertomographie,Computer-Tomografien", "Computertomograph"),
        ("de", "Leber", "Leben"),
        ("de", "Unternehmer,Unternehmers,Unternehmern", "Unternehmen"),
        ("de", "systemisch,systemische,systemischen,systemischer,systemisches", "System"),
        ("de", "koronar,koronare,koronaren,koronarem", "Korona"),
        ("de", "Restenose,Restenosen", "Stenose"),
        ("ru", "развивающаяся страна,развивающихся странах", "развитая страна"),
        ("cs", "nápověda,nápovědu,nápovědy", "odpověď"),
        ("ar", "التهاب الحلق,والتهاب الحلق", "الحلق"),
        ("es", "paciente,pacientes", "paciencia"),
        ("ru", "тест,теста,тестами", "тесто,тестирование"),
        ("ru", "тяжёлый случай,тяжелого случая", "случай"),
        ("cs", "nežádoucí,nežádoucích", "žádoucí"),
        ("tr", "İLAÇ,ilacı,İlaçların", "ilan"),
        ("ar", "إصابة,الاصابة,والإصابات,بالإِصابة", "مصاب"),
        ("ja", "ユーザー・インターフェース,ユーザインタフェース", "ユーザー"),
        ("ja", "ビール", "ビル"),
        ("ja", "読み込み,読込", "書き込み"),
        ("zh", "銀行體系,银行 体系", "銀行"),
    ],
)
def test_an_entry_holds_inflections_and_spellings_only(code, alike, others):
    language = get_language(code)
    [key] = {language.entry_key(term) for term in alike.split(",")}
    assert key not in map(language.entry_key, others.split(","))


@pytest.mark.parametrize(
    ("code", "word", "forms", "strangers"),
    [
        ("en", "newline", "newlines", "new,line"),
        ("en", "http", "http", "https"),
        ("de", "krankenhaus", "krankenhäusern,krankenhauses", "krank"),
        ("de", "arbeiter", "arbeitern", "arbeit"),
        ("fr", "public", "publiques", "publier"),
        ("ru", "день", "дня,днями", "дно"),
        ("pl", "badanie", "badań,badaniami", "badacz"),
        ("fi", "kliininen", "kliinisissä", "klinikka"),
        ("ar", "تجربة", "التجارب,وبالتجربة", "تجارة"),
    ],
)
def test_forms_of_a_word_share_a_lemma(code, word, forms, strangers):
    language = get_language(code)
    met = [other for other in f"{forms},{strangers}".split(",") if language.lemmas(word) & language.lemmas(other)]
    assert met == forms.split(",")


@pytest.mark.parametrize(
    ("code", "nouns", "others"),
    [
        ("en", "chest pain,social distancing,clinical trials", "treated,significantly,hepatic,well adapted"),
        ("en", "state of the art", "click the button,press the key,restart the service"),
        ("de", "malignes Melanom,Entzündung der Haut", "behandelt,idiopathisch,Patienten erhielten"),
        ("de", "Träger künstlicher Herzklappen,Lichen striatus", "Schaltfläche klicken,Option weist SSSD"),
        ("es", "insuficiencia renal,alto riesgo", "administrar,rápidamente"),
        ("ru", "острый бронхит,боль в груди", "острый,вирус связывается,хорошо адаптировались"),
        ("pl", "niewydolność nerek,badanie kliniczne", "kliniczny,przetworzyć"),
    ],
)
def test_noun_phrases_are_told_from_other_phrases(code, nouns, others):
    language = get_language(code)
    assert [term for term in f"{nouns},{others}".split(",") if language.noun_phrase(term) > 0.5] == nouns.split(",")


@pytest.mark.parametrize(
    ("code", "singular", "plural"),
    [
        ("en", "list of files", "lists of files"),
        ("de", "klinischen Bildes", "klinische Bilder"),
        ("es", "dosis alta", "dosis altas"),
        ("ru", "острый бронхит", "острые бронхиты"),
        ("pl", "tabletka powlekana", "tabletki powlekane"),
        ("tr", "yan etki", "yan etkiler"),
    ],
)
def test_number_is_that_of_the_head(code, singular, plural):
    assert [get_language(code).number(term) for term in (singular, plural)] == ["singular", "plural"]


@pytest.mark.parametrize(
    ("code", "nouns", "doubtful"),
    [
        ("en", "patient,outbreak,clinical trial,configuration", "fever,update,click the button,antiviral,running"),
        ("de", "Fieber,malignes Melanom,LDAP-Attribut", "Speichern,chronisch"),
        ("ru", "лихорадка,острый бронхит", "стекло,больной"),
        ("ja", "ディレクトリ,設定画面", "削除,読む"),
        ("ko", "", "파일"),
    ],
)
def test_a_part_of_speech_is_given_only_if_no_other_is_possible(code, nouns, doubtful):
    sure = get_language(code).sure_part_of_speech
    terms = f"{nouns},{doubtful}".split(",")
    assert {term: name for term in terms if (name := sure(term))} == dict.fromkeys(
        filter(None, nouns.split(",")), "noun"
    )


@pytest.mark.parametrize("code", sorted({*SUPPORTED_LANGUAGES, *wordfreq.available_languages(), "th", "zu"} - {"ko"}))
@settings(derandomize=True, deadline=None, max_examples=4)
@given(st.lists(st.sampled_from([*"aeI-'sыو", "en", "ال", "ка", "ung"]), min_size=1, max_size=3).map("".join))
def test_a_long_word_costs_memory_in_step_with_its_length(code, piece):
    language, word = get_language(code), "b" + piece * (3000 // len(piece)) + "b"
    calls = [language.entry_key, language.base_form, language.variant_key, language.lemmas, language.stem]
    calls += [language.number, language.noun_phrase, language.part_of_speech, language.sure_part_of_speech]
    calls += [language.frequency, lambda text: citation(language, {text: 1, text.upper(): 1})]
    calls += [lambda text: hosts(language, text), lambda text: separable_parts(language, text)]
    for call in calls:
        call(word[:100] + "b")  # loads the word lists
    tracemalloc.start()
    try:
        for call in calls:
            call(word)
        assert tracemalloc.get_traced_memory()[1] < 300 * len(word)
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("marks", ["\u0301\u0327", "\u0f73", "\u0301\uff9e"])
def test_a_key_sorts_only_so_many_marks_of_a_letter(marks):
    for key in (get_language("de").key, get_language("ja").key, caseless_key, unaccented):
        assert key("ж" + marks * 50_000) == key("ж" + marks * 30)
