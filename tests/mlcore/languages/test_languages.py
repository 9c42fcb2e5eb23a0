import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.errors import InputError
from mlcore.languages import get_language, korean

TEXT = st.text(st.sampled_from("ab É'’-_.%{}<>/$1 \n環境変数をサーバｶﾞ㍿的😀\u3099") | st.characters(codec="utf-8"))


def tokens(code, text):
    return [token.text for token in get_language(code).tokenize(text)]


@pytest.mark.parametrize("code", ["ja", "en", "fr", "de", "es", "zh", "th", "it"])
@settings(derandomize=True, deadline=None, max_examples=60)
@given(TEXT)
def test_tokens_cover_the_text_in_order(code, text):
    language = get_language(code)
    found = language.tokenize(text)
    assert [(token.start, token.end) for token in found] == language.spans(text)
    assert all(token.text == text[token.start : token.end] != "" for token in found)
    assert "".join("".join(token.text for token in found).split()) == "".join(text.split())
    for method in (language.variant_key, language.base_form, language.part_of_speech, language.tidy):
        assert isinstance(method(text), str)


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("ja", "環境変数をos.pathで読む", "環境 変数 を os.path で 読む"),
        ("en", "The user's read-only files don't.", "The user 's read-only files don't ."),
        ("fr", "L’appel n'a qu'un mot-clé", "L’ appel n' a qu' un mot-clé"),
        ("zh", "打开文件%s", "打开 文件 %s"),
        ("zh", "維持貨幣及銀行體系穩定", "維持 貨幣 及 銀行 體系 穩定"),
        ("it", "dell’insufficienza", "dell’ insufficienza"),
        ("th", "ตรวจน้ำตาลในเลือด COVID-19", "ตรวจ น้ำตาล ใน เลือด COVID-19"),
    ],
)
def test_tokenisation(code, text, expected):
    assert tokens(code, text) == expected.split()


@pytest.mark.parametrize("code", ["ja", "en", "fr", "fi"])
@pytest.mark.parametrize(
    "markup", ["%(count)d", "%s", "%1$s", "{name}", "{{ user }}", "${path}", "$HOME", '<a href="x">', "</b>", "&nbsp;"]
)
def test_markup_is_one_token_and_no_term(code, markup):
    assert tokens(code, f"1 {markup} 2") == ["1", markup, "2"]
    assert not get_language(code).is_term(markup)


@pytest.mark.parametrize(
    ("code", "terms", "others"),
    [
        (
            "ja",
            "環境変数,読み取り専用,ユーザー・インタフェース,符号なし整数,かっこ",
            "を設定,設定する,場合,新しい値,12",
        ),
        ("en", "environment variable,table of contents,UTF-8", "the file,of files,file of,array_map,1.5"),
        ("en", "solution for injection,head and neck,Crohn's disease", "solution for,and neck"),
        ("en", "type 2 diabetes,hepatitis A,T cell,COVID-19", "page 2,2 types,is a,x"),
        ("ru", "боль в груди,диабет 2 типа", "в груди"),
        ("ar", "ألم في الصدر", "وفي,الى,وهذا"),
        ("th", "การรักษา,น้ำตาลในเลือด", "การ,สำหรับ"),
        ("fr", "mot de passe,variable d'environnement,valeur par défaut", "l'appel,de passe,il est"),
        ("de", "Umgebungsvariable,regulärer Ausdruck", "die Datei,und"),
        ("es", "variable de entorno", "la variable"),
        ("zh", "环境变量,長期債券,法規及執行部", "的值,但是,長期"),
    ],
)
def test_term_shape(code, terms, others):
    assert list(filter(get_language(code).is_term, f"{terms},{others}".split(","))) == terms.split(",")


@pytest.mark.parametrize(
    ("code", "first", "second"),
    [("ja", "ＵＲＬ 文字 列", "url文字列"), ("fr", "l&apos; appel", "L’appel"), ("en", "read @-@ only", "Read-only")],
)
def test_keys_ignore_tokenisation(code, first, second):
    assert get_language(code).key(first) == get_language(code).key(second)


@pytest.mark.parametrize(
    ("code", "variants", "different"),
    [
        ("ja", "ユーザー・インターフェース,ユーザインタフェース", "ユーザー"),
        ("ja", "読み込み,読込", "書き込み"),
        ("en", "file names,filename,file-name", "file"),
        ("fr", "zone de texte,zones de texte,zone texte", "zone de liste"),
        ("de", "Umgebungs-Variablen,Umgebungsvariable", "Variable"),
    ],
)
def test_variant_keys(code, variants, different):
    language = get_language(code)
    keys = {language.variant_key(term) for term in variants.split(",")}
    assert len(keys) == 1
    assert language.variant_key(different) not in keys


@pytest.mark.parametrize(
    ("code", "term", "base"),
    [
        ("en", "Tables of Contents", "table of contents"),
        ("en", "line endings", "line ending"),
        ("en", "sub-directories", "sub-directory"),
        ("fr", "variables d'environnement", "variable d'environnement"),
        ("ja", "呼び出します", "呼び出す"),
        ("ja", "サーバ", "サーバ"),
    ],
)
def test_base_forms(code, term, base):
    assert get_language(code).base_form(term) == base


def test_a_stray_space_does_not_cut_a_chinese_word():
    assert tokens("zh-Hant", "銀 行體系 穩定") == ["銀 行", "體系", "穩定"]


def test_parts_of_speech():
    assert [get_language("ja").part_of_speech(t) for t in ("変数", "読む", "新しい")] == ["noun", "verb", "adjective"]
    assert [get_language("en").part_of_speech(t) for t in ("file name", "quickly", "of")] == ["noun", "adverb", "other"]


def test_japanese_takes_long_lines_from_many_threads():
    text = "環境変数を設定する" * 3000
    with ThreadPoolExecutor(4) as pool:
        assert {"".join(found) for found in pool.map(tokens, ["ja"] * 4, [text] * 4)} == {text}


def test_korean_without_its_extra_names_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "kiwipiepy", None)
    korean._analyser.cache_clear()
    with pytest.raises(InputError, match=f"{re.escape(sys.executable)}.* kiwipiepy"):
        tokens("ko", "환경 변수를")


def test_korean_takes_particles_off():
    pytest.importorskip("kiwipiepy")
    assert tokens("ko", "환경 변수를 파일에") == ["환경", "변수", "를", "파일", "에"]
    assert get_language("ko").is_term("환경 변수")
    assert not get_language("ko").is_term("변수를")
