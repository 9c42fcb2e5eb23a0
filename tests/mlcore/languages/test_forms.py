import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.languages import get_language
from mlcore.languages.forms import citation, citation_pair, dictionary_form
from mlcore.languages.usage import Usage

# Each is `as written > dictionary form`, or a phrase that must stay as it is.
FORMS = {
    "en": """film-coated tablets > film-coated tablet, solutions for injection > solution for injection, SARS,
        diagnostic criteria > diagnostic criterion, necroses > necrosis, NSAIDs > NSAID, human rights, diabetes,
        Crohn's diseases > Crohn's disease, lists of allergens > list of allergens""",
    "de": """malignen Melanoms > malignes Melanom, operativen Eingriffen > operativer Eingriff, Lichen striatus,
        prospektiven Studien > prospektive Studie, Lebermetastasen > Lebermetastase, klinischen Daten > klinische Daten,
        HLA-DR-Antigene > HLA-DR-Antigen, Jahre altes Mädchen,
        Acetabulumfrakturen > Acetabulumfraktur, Installationsquellen > Installationsquelle, Installationsquelle,
        neuen Schalters > neuer Schalter, neues Image, kalten Sekunden > kalte Sekunde,
        geringen Aufwands > geringer Aufwand,
        Rechte und Pflichten, Mitgliedstaaten > Mitgliedstaat, Tumoren der Leber > Tumor der Leber""",
    "nl": "klinische onderzoeken > klinisch onderzoek, werkzame stoffen > werkzame stof, bestandskiezer",
    "fr": """autorités nationales > autorité nationale, conflits d'intérêts > conflit d'intérêts, tribunaux > tribunal,
        mots-clés > mot-clé, cas graves > cas grave, biens et services""",
    "es": """reacciones adversas > reacción adversa, dosis altas > dosis alta, vías respiratorias, análisis,
        terceros países > tercer país, medidas de protección individuales > medida de protección individual""",
    "it": "studi clinici > studio clinico, cellule staminali > cellula staminale, file di input",
    "pt": "infecções virais > infecção viral, níveis séricos > nível sérico",
    "ru": """острого бронхита > острый бронхит, боли в груди > боль в груди, дыхательных путей > дыхательные пути,
        высшего образования > высшее образование, вспышки COVID-19 > вспышка COVID-19, данных > данные,
        преждевременных родов > преждевременные роды, лимфопения""",
    "uk": """гострого бронхіту > гострий бронхіт, клінічних дослідженнях > клінічне дослідження, меню, прапорець,
        держав-членів > держава-член, серцевою недостатністю > серцева недостатність""",
    "pl": """ostrej niewydolności nerek > ostra niewydolność nerek, działań niepożądanych > działanie niepożądane,
        zapalenia górnych dróg > zapalenie górnych dróg, ciężkiej postaci > ciężka postać, leczenie chorych,
        Unii Europejskiej > Unia Europejska, danych osobowych > dane osobowe""",
    "cs": """nežádoucích účinků > nežádoucí účinek, léčivé látky > léčivá látka, nový řádek,
        kupní smlouvy > kupní smlouva""",
    "fi": """kliinisissä tutkimuksissa > kliininen tutkimus, sydämen vajaatoiminnan > sydämen vajaatoiminta,
        vaikeaa maksan vajaatoimintaa > vaikea maksan vajaatoiminta, haittavaikutuksia > haittavaikutus""",
    "tr": """kalp yetmezliğinin > kalp yetmezliği, yan etkiler > yan etki, piksel türünü > piksel türü,
        İlacın > ilaç, HIV'in > HIV""",
    "ar": "والفيروسات > فيروس, السُّعال > سعال, وباء, التهاب, الصين, بفيروس كورونا > فيروس كورونا",
    "sv": "läkemedlet > läkemedel, kliniska studier",
    "zh": "金融管 理局 > 金融管理局",
}


@pytest.mark.parametrize("code", FORMS)
def test_a_form_is_made_from_one_inflection_and_stays_in_its_entry(code):
    language = get_language(code)
    pairs = [(case.split(">")[0].strip(), case.split(">")[-1].strip()) for case in FORMS[code].split(",")]
    assert [(written, dictionary_form(language, {written: 2})) for written, _ in pairs] == pairs
    assert [pair for pair in pairs if len(set(map(language.entry_key, pair))) > 1] == []
    assert [form for _, form in pairs if dictionary_form(language, {form: 2}) != form] == []


def form(code, spellings, *text):
    language = get_language(code)
    return dictionary_form(language, spellings, Usage(language, text))


def test_capitals_are_those_of_running_text():
    text = ["They asked the World Health Organization about world health.", "Some came from Wuhan with cough and HIV."]
    for written, ordinary in {
        "OUTER PACKAGING": "outer packaging",
        "HIV INFECTION": "HIV infection",
        "Acute Myocardial Infarction": "acute myocardial infarction",
        "World Health Organization": "World Health Organization",
        "Wuhan": "Wuhan",
        "mRNA": "mRNA",
    }.items():
        assert form("en", {written: 2}, *text) == ordinary
    assert form("de", {"AKUTE PANKREATITIS": 1}) == form("de", {"Akute Pankreatitis": 1}) == "akute Pankreatitis"
    assert form("tr", {"IŞIK KAYNAĞI": 1}) == "ışık kaynağı"


def test_a_brand_keeps_its_capital_and_its_ending():
    assert form("en", {"Aranesp": 10, "aranesp": 1}) == "Aranesp"
    assert form("en", {"Coles": 3}, "Shoppers waited outside Coles this morning.") == "Coles"


def test_the_text_tells_what_no_dictionary_does():
    assert form("ru", {"ремдесивира": 3}, "Лечение ремдесивиром", "Ремдесивир помогает") == "ремдесивир"
    assert form("de", {"Zweitkarzinomen": 2, "Zweitkarzinome": 1}, "Zweitkarzinome") == "Zweitkarzinom"
    assert form("cs", {"potahované tablety": 1}, "Jedna tableta", "s tabletou") == "potahovaná tableta"
    assert form("de", {"neuen Zorbuk": 1}, "Das Zorbuk ist hier") == "neues Zorbuk"
    assert form("de", {"neuen Zorbuk": 1}, "Wir sehen einen Zorbuk") == "neuer Zorbuk"
    assert form("de", {"logische Volume": 4, "logisches Volume": 1}, "Logisches Volume") == "logisches Volume"
    assert (
        form("ru", {"нуклеокапсид": 2, "нуклеокапсида": 1, "нуклеокапсидом": 2}, "с нуклеокапсидом") == "нуклеокапсид"
    )
    assert form("ar", {"جسمًا مضادًا وحيد النسيلة": 1}) == "جسم مضاد وحيد النسيلة"
    assert form("ar", {"والالتهاب الرئوي": 1}) == "الالتهاب الرئوي"
    assert form("ar", {"والالتهاب الرئوي": 1}, "لديه التهاب رئوي") == "التهاب رئوي"


@pytest.mark.parametrize(
    ("code", "written"),
    [
        ("en", "zorbites"),
        ("de", "neuen Zorbuk"),
        ("de", "Tumorsuppressorgen"),
        ("de", "elektrische Kabel"),
        ("de", "digitalen Archiv"),
        ("de", "digitale Archive"),
        ("de", "neurologische Defizite"),
        ("de", "dynamische Updates"),
        ("de", "neuer Verein"),
        ("de", "neuen Staat"),
        ("de", "lokale Header"),
        ("de", "Aerodigestivzorbuks"),
        ("ru", "альпаками"),
        ("ru", "гималайские циветы"),
        ("de", "neurologischer Defizite"),
        ("uk", "консолі"),
        ("uk", "окремі деталі"),
        ("pl", "ostre krawędzie"),
        ("cs", "nové předpovědi"),
        ("nl", "nieuwe kantoren"),
        ("uk", "значка"),
        ("uk", "значком"),
        ("uk", "лоток"),
        ("tr", "afin"),
        ("tr", "böbrek hastalıkları"),
        ("ar", "أعراض خفيفة"),
        ("hi", "मान"),
    ],
)
def test_what_nothing_proves_is_left_as_written_and_marked(code, written):
    assert citation(get_language(code), {written: 3}) == (written, False)


@pytest.mark.parametrize(
    ("code", "spellings", "expected"),
    [
        ("de", {"Installationsquellen": 9, "Installationsquelle": 2}, "Installationsquelle"),
        ("de", {"Tumorsuppressorgen": 2, "Tumorsuppressorgene": 3, "Tumorsuppressorgens": 1}, "Tumorsuppressorgen"),
        ("de", {"elektrische Kabel": 5, "elektrisches Kabel": 1}, "elektrisches Kabel"),
        ("de", {"digitalen Archiven": 5, "digitales Archiv": 1}, "digitales Archiv"),
        ("de", {"neurologische Defizite": 5, "neurologisches Defizit": 1}, "neurologisches Defizit"),
        ("uk", {"консолі": 9, "консоллю": 1, "консоль": 2}, "консоль"),
        ("tr", {"piksel türü": 2, "piksel türünü": 3, "piksel türleri": 1}, "piksel türü"),
        ("hi", {"फ़ाइलों": 5, "फ़ाइलें": 3, "फ़ाइल": 2}, "फ़ाइल"),
        ("hi", {"लिफाफा": 30, "लिफाफ": 1}, "लिफाफा"),
        ("uk", {"хінтінгу": 3, "Хінтінг": 1}, "хінтінг"),
    ],
)
def test_among_a_terms_inflections_its_dictionary_form_is_found(code, spellings, expected):
    assert form(code, spellings, *spellings) == expected


def test_the_text_proves_a_form():
    assert citation(get_language("en"), {"zorbites": 3, "zorbite": 1}) == ("zorbite", True)
    assert citation(get_language("de"), {"Installationsquelle": 3, "Installationsquellen": 1}).sure
    assert (
        form("de", {"elektrische Kabel": 3}, "Nehmen Sie das kurze Kabel, ein elektrisches Kabel")
        == "elektrisches Kabel"
    )
    assert (
        form("de", {"klinischen Parametern": 3}, "Der biologische Parameter", "die Parameter") == "klinischer Parameter"
    )
    assert form("tr", {"böbrek hastalıkları": 3, "böbrek hastalığına": 1}) == "böbrek hastalığı"
    assert form("es", {"cortafuegos": 3}, "Abra el cortafuegos") == "cortafuegos"


def test_a_language_with_no_grammar_gets_the_plainest_written_form():
    assert citation(get_language("sv"), {"kliniska metoder": 5, "klinisk metod": 1}) == ("klinisk metod", True)
    assert citation(get_language("sv"), {"kliniska studier": 5}) == ("kliniska studier", False)


def test_acronyms_and_names_keep_their_capitals_in_any_language():
    assert form("ja", {"LDAP": 30, "ldap": 40}) == "LDAP"
    assert form("ja", {"NFS": 12, "nfs": 20}) == form("de", {"NFS": 12, "nfs": 20}) == "NFS"
    assert form("hi", {"LDAP": 3, "ldap": 4}) == form("tr", {"LDAP": 3, "ldap": 4}) == "LDAP"
    assert form("en", {"CUPS": 100, "cups": 26}, "Please restart the CUPS daemon afterwards.") == "CUPS"
    assert form("uk", {"ІДПРОГРАМИ": 3}) == "ІДПРОГРАМИ"
    assert form("en", {"CUPS": 9}) == "CUPS"
    assert (
        form("en", {"Python Console": 5, "Python console": 3}, "Scripts written in Python start here.")
        == "Python console"
    )
    text = ["Please open the YaST Control Center before anything.", "Users control nothing from there."]
    assert form("en", {"YaST Control Center": 9, "YaST control center": 2}, *text) == "YaST Control Center"
    assert form("en", {"TSIG Key": 9}, "Please enter the TSIG Key, which is a key like any other key.") == "TSIG key"
    assert (
        form("de", {"Offline-Authentifizierung": 2}, "Sie können heute offline arbeiten") == "Offline-Authentifizierung"
    )


def test_everyday_words_are_a_name_if_sentences_have_them_so():
    ordinary = ["Choose any active user from some directory."] * 9
    named = ["Please join the Active Directory domain first."] * 3
    assert form("en", {"Active Directory": 9}, *ordinary, *named) == "Active Directory"
    assert form("en", {"Active Directory domain": 9}, *ordinary, named[0]) == "Active Directory domain"
    assert form("en", {"Active Directory": 9}, *ordinary) == "active directory"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (("difficulties", "dificultad"), ("difficulty", "dificultad")),
        (("side effects", "efectos adversos"), ("side effect", "efecto adverso")),
        (("airways", "vías respiratorias"), ("airways", "vías respiratorias")),
        (("nausea", "náuseas"), ("nausea", "náuseas")),
        (("OpenStack", "openstack"), ("OpenStack", "OpenStack")),
    ],
)
def test_number_and_a_copys_capitals_are_matched(written, expected):
    source, target = citation_pair((get_language("en"), get_language("es")), ({written[0]: 3}, {written[1]: 3}))
    assert (source.text, target.text) == expected


def test_a_name_is_plural_only_if_the_text_lacks_its_singular():
    english = get_language("en")
    assert dictionary_form(english, {"Member States": 200, "Member State": 40}) == "Member State"
    assert dictionary_form(english, {"Baltic States": 200}) == "Baltic States"


PIECES = ["", " ", " ", "-", "'", "’", ".", "(", "2", "A", "s", "İ", "ß", "und", "of", "и", "ого", "Ы", "ال", "ً", "ych"]
PIECES += ["ler", "en", "n", "и", "ความ", "的", "\u0301", "%s", "tests", "lääke", "ﬁ", "ǅ"]


@pytest.mark.parametrize("code", [*FORMS, "ja", "th", "eu", "zu"])
@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join))
def test_any_text_gets_an_answer(code, text):
    language = get_language(code)
    usage = Usage(language, [text])
    assert dictionary_form(language, {text: 1}, usage) or not text.strip()
    assert 0 <= language.noun_phrase(text, usage) <= 1
    assert language.number(text) in ("singular", "plural", "")
    assert all(language.lemmas(word) for word in language.words(text))
