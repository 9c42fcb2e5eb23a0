from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.consistency.batches import tokenized_batches
from mlcore.consistency.checking import USE, Checker
from mlcore.consistency.glossary import Glossary, Sense
from mlcore.consistency.matching import TermMatcher, form_of, tokens_of
from mlcore.languages import get_language
from mlcore.records import Segment

PHRASES = st.lists(st.sampled_from(["a", "b", "ab", "c"]), max_size=6)


def found(code, terms, text):
    language = get_language(code)
    matcher = TermMatcher(language, [form_of(language, term) for term in terms])
    return [text[hit.start : hit.end] for hit in next(matcher.hits(tokens_of(language, [text]))) if not hit.nested]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(PHRASES.filter(lambda words: 0 < len(words) < 4), max_size=6), st.lists(PHRASES, max_size=4))
def test_one_pass_finds_what_trying_every_stretch_finds(terms, sentences):
    language, forms = get_language("xx"), {" ".join(term) for term in terms}
    hits = TermMatcher(language, forms).hits(tokens_of(language, map(" ".join, sentences)))
    for words, own in zip(sentences, hits, strict=True):
        places = [(a, b) for a in range(len(words)) for b in range(len(words), a, -1) if " ".join(words[a:b]) in forms]
        assert [(hit.form, hit.nested) for hit in own] == [
            (" ".join(words[a:b]), any(c <= a and b <= d and (c, d) != (a, b) for c, d in places)) for a, b in places
        ]


def test_terms_match_whole_words_in_any_case_and_inflection():
    text = "Important: Ports, newlines and C++ on a web site, over https."
    assert found("en", ["port", "newline", "c++", "website", "http"], text) == ["Ports", "newlines", "C++"]
    assert found("fr", ["mémoire virtuelle", "hôte"], "Les mémoires virtuelles de l’hôte") == [
        "mémoires virtuelles",
        "hôte",
    ]


def test_languages_without_spaces():
    assert found("ja", ["ログ", "サーバー", "環境変数"], "プログラムがｻｰﾊﾞｰの環境変数を読む") == ["ｻｰﾊﾞｰ", "環境変数"]
    assert found("zh", ["服务器"], "请重新启动服务器。") == ["服务器"]
    assert found("th", ["รหัสผ่าน", "log"], "กรุณาป้อนรหัสผ่านของคุณ login") == ["รหัสผ่าน"]


def findings(sources, targets, *pairs, languages=("fr", "en")):
    """A term is `concept:spelling`, with `!` after it if deprecated and `?` if a mistranslation."""

    def senses(terms):
        for concept, text in (term.split(":") for term in terms.split(", ")):
            yield Sense(int(concept), text.strip("!?"), text.strip("!?"), text[-1] in "!?", text[-1] == "?")

    modules = [get_language(code) for code in languages]
    checker = Checker(*map(Glossary, modules, (senses(sources), senses(targets))))
    (batch,) = tokenized_batches([Segment(*pair) for pair in pairs], *modules)
    return [(f.segment, f.kind, f.source_term or f.target_term) for f in checker.check(*batch) if f.kind != USE]


def test_a_deprecated_term_is_found_anywhere_but_a_mistranslation_only_opposite_its_concept():
    assert findings(
        "1:dossier",
        "1:folder, 1:dir!, 1:file?",
        ("Le chemin", "The dir"),
        ("Le fichier", "The file"),
        ("Le dossier", "The file"),
        ("Le fichier du dossier", "The file of the folder"),
        ("Le dossier", "The drawer"),
    ) == [(0, "deprecated", "dir"), (2, "deprecated", "file"), (4, "missing", "dossier")]


def test_a_term_inside_a_longer_one_is_not_checked():
    sources, targets = "1:mot, 2:mot de passe, 3:agenda", "1:word, 2:password, 3:phone book, 1:book!"
    assert not findings(sources, targets, ("Le mot de passe", "The password"), ("L'agenda", "The phone book"))


def test_a_homonym_passes_with_either_meaning_and_fails_once():
    assert findings(
        "1:clé, 2:clé, 3:touche",
        "1:key, 2:wrench, 2:key!, 3:key",
        ("La clé", "The wrench"),
        ("La clé", "The key"),
        ("La clé", "The thing"),
    ) == [(2, "missing", "clé")]


def test_spellings_that_differ_only_in_case_are_told_apart():
    pairs = [("Le script", f"The {name}") for name in ("JavaScript", "Javascript", "JAVASCRIPT")]
    assert findings("1:script", "1:JavaScript, 1:Javascript!", *pairs) == [(1, "deprecated", "Javascript")]


def test_a_translation_inside_a_compound_is_not_missing():
    pairs = ("The printer driver", "Der Druckertreiber"), ("The printer", "Das Gerät")
    assert findings("1:printer", "1:Drucker", *pairs, languages=("en", "de")) == [(1, "missing", "printer")]
    assert findings("1:port", "1:port", ("Le port", "A port-based rule"), ("Le port", "Important")) == [
        (1, "missing", "port")
    ]
