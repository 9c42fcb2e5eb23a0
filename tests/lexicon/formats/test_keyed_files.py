import json
from pathlib import Path

import pytest

from lexicon.formats.corpus import CorpusFiles, read_by_language
from lexicon.formats.localisation.families import families
from lexicon.formats.messages import read_messages
from lexicon.formats.records import ReadOptions, Report
from mlcore.errors import InputError
from tests.lexicon.formats.support import corpus, write, zipped

PAIRS = [("Open the folder.", "Öffnen Sie den Ordner."), ("… file", "… Datei")]


def android(first, one, other):
    return f"""<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
<string name="open">"{first}"</string><string name="app" translatable="false">Acme</string>
<plurals name="n"><item quantity="one">%d {one}</item>
<item quantity="other"><xliff:g id="n">%d</xliff:g> {other}</item></plurals>
<string name="alias">@string/open</string></resources>"""


def nested(first, one, other):
    files = {"n_one": f"{{{{count}}}} {one}", "n_other": f"{{{{count}}}} {other}"}
    return json.dumps({"version": 2, "menu": {"open": first, "on": True, **files}}, indent=1)


def arb(first, one, other):
    plural = f"{{n, plural, one {{# {one}}} other {{# {other}}}}}"
    return json.dumps({"open": first, "@open": {"description": "For developers"}, "n": plural})


def extension(first, one, other):
    count = {"message": f"$N$ {one}", "placeholders": {"N": {"content": "$1", "example": "three"}}}
    return json.dumps({"open": {"message": first, "description": "For developers"}, "n": count})


def properties(first, one, other):
    first = first.encode("ascii", "backslashreplace").decode().replace("\\x", "\\u00").replace(" ", " \\\r\n   ", 1)
    return f"# A comment \\\r\nthe\\ key : {first}\r\nn={{0}} {one}\r\n"


def fluent(first, one, other):
    choice = f"{{ $n ->\n  [one] {{ $n }} {one}\n *[other] {{ $n }} {other}\n}}"
    return f"# A comment\nopen =\n  .label = {first}\n  .accesskey = O\nn = {choice}\n"


def resx(first, one, other):
    return f"""<root><resheader name="version"><value>2.0</value></resheader>
<data name="open"><value>{first}</value><comment>For developers</comment></data>
<data name="&gt;&gt;open.Name"><value>button</value></data><data name="n"><value>{{0}} {one}</value></data>
<data name="open.Size" type="System.Drawing.Size, System.Drawing"><value>wide</value></data></root>"""


FAMILIES = [
    (android, "res/values/strings.xml", "res/values-de/strings.xml"),
    (android, "values/strings.xml", "values-de-rAT/strings.xml"),
    (nested, "locales/en.json", "locales/de.json"),
    (nested, "en-US/nav.json", "de/nav.json"),
    (arb, "app_en.arb", "app_de_DE.arb"),
    (extension, "_locales/en/messages.json", "_locales/de/messages.json"),
    (properties, "sign_in.properties", "sign_in_de.properties"),
    (lambda *texts: fluent(*texts).replace("\n", "\r"), "en.ftl", "de.ftl"),
    (fluent, "en-US/main.ftl", "de/main.ftl"),
    (resx, "Strings.resx", "Strings.de.resx"),
]
QT = """<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n<TS version="2.1" language="de_DE">
<context><name>Main</name>
<message><source>&amp;Open the folder.</source><translation>Öffnen Sie den Ordner.</translation></message>
<message><source>Close the lid.</source><translation type="unfinished">Zu</translation></message>
<message numerus="yes"><source>%n file</source><translation><numerusform>%n Datei</numerusform>
<numerusform>%n Dateien</numerusform></translation></message></context></TS>"""


def string_unit(value):
    return {"stringUnit": {"state": "translated", "value": value}}


def plural(one, other):
    return {"variations": {"plural": {"one": string_unit(one), "other": string_unit(other)}}}


CATALOGUE = {
    "sourceLanguage": "EN",
    "strings": {
        "Open the folder.": {"comment": "Menu", "localizations": {"de": string_unit("Öffnen Sie den Ordner.")}},
        "Acme": {"shouldTranslate": False, "localizations": {"de": string_unit("Acme")}},
        "Alone": {},
        "Close": {"localizations": {"de": {"stringUnit": {"state": "needs_review", "value": "Zu"}}}},
        "n": {"localizations": {"de": plural("%lld Datei", "%lld Dateien"), "en": plural("%lld file", "%lld files")}},
    },
}


def family(make, source, target):
    return {source: make(PAIRS[0][0], "file", "files"), target: make(PAIRS[0][1], "Datei", "Dateien")}


def translations(*paths, source=""):
    found = read_messages(map(Path, paths), ReadOptions(source, ""), Report())
    return [message for message in found if message.target and not message.skipped]


@pytest.mark.parametrize(
    "files", [*(family(*each) for each in FAMILIES), {"app.ts": QT}, {"a.xcstrings": json.dumps(CATALOGUE, indent=1)}]
)
def test_keyed_files_are_paired_by_key(files):
    archive = write("strings.zip", zipped(files | {"package.json": "{broken"}))
    assert corpus(archive, "en de")[0] == PAIRS
    assert corpus(archive, "de en")[0] == [pair[::-1] for pair in PAIRS]
    paths = [write(f"repo/{name}", text) for name, text in files.items()]
    assert corpus(CorpusFiles(*paths), "en de")[0] == PAIRS
    # Among several targets, the names of two files tell which is meant.
    if paths[1:] and "rAT" not in str(paths[1]):
        read = read_by_language(CorpusFiles(*paths), ReadOptions("en", ""), {"fr": Report(), "de": Report()})
        assert {code for code, _ in read} == {"de"}
    # A commit hook names only the file that changed.
    found = translations("repo")
    assert found == translations(paths[-1]) == translations(paths[-1], source="en")
    assert [message[:2] for message in found if not message.extra_form] == PAIRS
    assert {(message.language[:2], message.file) for message in found} == {("de", paths[-1].as_posix())}
    assert [message.target for message in found[2:]] == ["… Dateien"] * ("Dateien" in paths[-1].read_text())
    lines = paths[-1].read_text().splitlines()
    assert all(message.target.strip("… ")[1:5] in lines[message.line - 1] for message in found)


def test_each_target_takes_its_own_file_and_a_missing_form_translates_the_general_one():
    files = {"en.json": {"n_one": "a file", "n_other": "files"}, "pl.json": {"n_one": "plik", "n_few": "pliki"}}
    files |= {"pt.json": {"n_one": "ficheiro"}, "pt_BR.json": {"n_one": "arquivo", "gone": "velho"}}
    archive = write("a.zip", zipped({name: json.dumps(strings) for name, strings in files.items()}))
    reports = {"pt-BR": Report(), "pt": Report(), "fr": Report()}
    read = read_by_language(CorpusFiles(archive), ReadOptions("en", ""), reports)
    assert [(code, segment.target) for code, segment in read] == [("pt-BR", "arquivo"), ("pt", "ficheiro")]
    assert reports["pt-BR"].skipped_reasons == {"its key is not in the source language's file": 1}
    assert ("files", "pliki") in [message[:2] for message in translations(archive)]


@pytest.mark.parametrize(
    "shape",
    [
        lambda code, a, b: sorted(
            [{"id": "a", "translation": a}, {"id": "b", "translation": b}], reverse=code == "de", key=str
        ),
        lambda code, a, b: {"locale": code, "translations": {"1": a, "2": b}},
        lambda code, a, b: {code: {"a": a, "b": b}},
        lambda code, a, b: {"my": {"a": a}, "no": {"b": b}},
        lambda code, a, b: {"step_one": a, "step_two": b},
    ],
)
def test_json_is_paired_by_key_in_any_usual_shape(shape):
    sides = {"en": ("Open", "Close $t(a)"), "de": ("Auf", "Zu @:a")}
    files = {f"{code}.json": json.dumps(shape(code, *texts)) for code, texts in sides.items()}
    assert sorted(corpus(write("a.zip", zipped(files)), "en de")[0]) == [("Close …", "Zu …"), ("Open", "Auf")]


def test_an_android_string_may_be_in_another_file_than_its_translation():
    string = '<resources><string name="a">{}</string></resources>'.format
    files = {"res/values/menu.xml": string("Open"), "res/values-de/strings.xml": string("Auf")}
    assert corpus(write("a.zip", zipped(files)), "en de")[0] == [("Open", "Auf")]
    paths = [write(name, text) for name, text in files.items()]
    assert [message[:2] for message in translations(paths[1])] == [("Open", "Auf")]


def test_javas_choice_is_a_plural():
    choice = "n={{0,choice,0#-|1#{}|1<{{0}} {}}}".format
    write("a.properties", choice("one file", "files"))
    found = translations(write("a_de.properties", choice("eine Datei", "Dateien")))
    assert [message[:2] for message in found[1:]] == [("one file", "eine Datei"), ("… files", "… Dateien")]


def test_keys_that_are_english_text_need_no_english_file():
    assert corpus(write("de.json", json.dumps(dict(PAIRS[:1]))), "en de")[0] == PAIRS[:1]


@pytest.mark.parametrize(
    "paths",
    [
        {"it/ui/en.json": "en", "it/ui/zh-Hant.json": "zh-Hant", "it/ui/fil.json": "fil"},
        {"values/a.xml": "", "values-b+sr+Latn/a.xml": "sr-Latn", "values-pt-rBR/a.xml": "pt-BR"},
        {"en/how-to.json": "en", "de/how-to.json": "de"},
        {"en/app_en.arb": "en", "de/app_de.arb": "de"},
        {"src/api/config.json": ""},
        {"values-night/a.xml": ""},
    ],
)
def test_languages_are_told_from_names_and_folders(paths):
    assert families(paths) == [paths]


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("de.json", '{\n"a": "b",\n}', "line 3: the JSON is broken"),
        ("de.json", '{"a":' * 30 + "1" + "}" * 30, "limit of 20 deep"),
        ("de.json", "[" * 100_000, "limit of 20 deep"),
        ("de.ftl", "a = " + "{" * 5000, "too deeply"),
        ("de.json", '{"open": "Öffnen"}', "no translation beside it"),
    ],
)
def test_a_keyed_file_that_cannot_be_read_says_why(name, content, problem):
    with pytest.raises(InputError, match=problem):
        corpus(write(name, content), "en de")
