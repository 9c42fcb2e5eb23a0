"""One reading of a corpus for several target languages."""

import pytest

from lexicon.formats.corpus import CorpusFiles, read_by_language
from lexicon.formats.files import InputFile
from lexicon.formats.preview import guess_kind, languages_in, preview_by_language
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.targets import languages_in_name
from mlcore.errors import InputError
from tests.lexicon.formats.support import tmx, tsv, unit, workbook, write, zipped

WORDS = {"en": "key", "de": "Taste", "fr": "touche", "ja": "キー"}
EXPECTED = {code: [("key", WORDS[code])] for code in ("de", "fr")}


def po(language, *pairs):
    header = f'msgid ""\nmsgstr ""\n"Language: {language}\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
    return header + "".join(f'\nmsgid "{source}"\nmsgstr "{target}"\n' for source, target in pairs)


def xliff(*codes):
    part = '<file source-language="en" target-language="{}"><body><trans-unit id="1">{}</trans-unit></body></file>'
    parts = (part.format(code, f"<source>key</source><target>{WORDS[code]}</target>") for code in codes)
    return f'<xliff version="1.2">{"".join(parts)}</xliff>'


def read(path, targets="de fr", source="en", unnamed=""):
    found, reports = {}, {target: Report() for target in targets.split()}
    for target, segment in read_by_language(CorpusFiles(path), ReadOptions(source, unnamed), reports):
        found.setdefault(target, []).append(segment[:2])
    assert {target: report.rows for target, report in reports.items() if report.rows} == {
        target: len(rows) for target, rows in found.items()
    }
    return found


FILES = {
    "a.tmx": tmx(unit(*WORDS.items())).replace('srclang="de"', 'srclang="en"'),
    "a.tsv": tsv([WORDS, WORDS.values()]),
    "columns.xlsx": workbook(Sheet=[["English", "German", "French", "Japanese"], list(WORDS.values())]),
    "sheets.xlsx": workbook(**{code: [["en", code], ["key", WORDS[code]]] for code in ("de", "fr", "ja")}),
    "flat.zip": zipped({f"{code}.po": po(code, ("key", WORDS[code])) for code in ("de", "fr", "ja")}),
    "unheaded.zip": zipped({f"{code}/app.po": po("", ("key", WORDS[code])) for code in ("de", "fr", "ja")}),
    "keyed.zip": zipped({f"{code}.po": po(code, ("button.1", word)) for code, word in WORDS.items()}),
    "xliff.zip": zipped({f"{at}.xlf": xliff(code) for at, code in zip("123", ("de", "fr", "ja"), strict=True)}),
    "tables.zip": zipped({f"app.en-{code}.tsv": f"key\t{WORDS[code]}\n" for code in ("de", "fr", "ja")}),
}


@pytest.mark.parametrize("name", FILES)
def test_each_language_of_a_file_is_found_and_read(name):
    path = write(name, FILES[name])
    assert read(path) == EXPECTED
    source, *targets = languages_in("corpus", CorpusFiles(path))
    assert (source, sorted(targets)) == ("en", ["de", "fr", "ja"])


def test_lines_and_parts_of_one_file_go_to_their_languages():
    assert read(write("a.zip", zipped({f"train.{code}": word for code, word in WORDS.items()}))) == EXPECTED
    assert read(write("a.xlf", xliff("fr", "ja", "de"))) == EXPECTED


@pytest.mark.parametrize("name", ["a.tmx", "a.tsv"])
def test_more_languages_do_not_mean_more_readings(name, monkeypatch):
    def readings(targets):
        opened.clear()
        read(write(name, FILES[name]), targets)
        return len(opened)

    opened, chunks = [], InputFile.chunks
    monkeypatch.setattr(InputFile, "chunks", lambda file, *size: opened.append(file) or chunks(file, *size))
    assert readings("de fr ja") == readings("de")


def test_varieties_of_a_language_are_kept_apart():
    words = {"pt": "ficheiro", "pt_BR": "arquivo", "es": "fichero", "es_AR": "archivo"}
    archive = write("a.zip", zipped({f"{code}/a.po": po(code, ("file", word)) for code, word in words.items()}))
    memory = tmx(unit(("en", "file"), *words.items()), unit(("en", "screen"), ("pt", "ecrã")))
    expected = {"pt-BR": [("file", "arquivo")], "pt-PT": [("file", "ficheiro")], "es": [("file", "fichero")]}
    assert read(archive, "pt-BR pt-PT es") == expected
    expected["pt-PT"].append(("screen", "ecrã"))
    assert read(write("a.tmx", memory), "pt-BR pt-PT es") == expected


def test_catalogues_meet_through_their_ids_when_the_source_is_not_english():
    assert read(write("a.zip", FILES["flat.zip"]), "en fr", "de") == {
        "en": [("Taste", "key")],
        "fr": [("Taste", "touche")],
    }


def test_text_that_names_no_language_is_not_guessed_at():
    with pytest.raises(InputError, match=r"manuel de style\.tsv does not say which language.*--target.*de, fr"):
        read(write("manuel de style.tsv", "key\ttouche\n"))
    assert read(write("a.tsv", "key\ttouche\n"), unnamed="fr") == {"fr": EXPECTED["fr"]}
    assert read(write("a.fr.tsv", "key\ttouche\n")) == {"fr": EXPECTED["fr"]}


@pytest.mark.parametrize("name", FILES)
def test_a_file_in_other_languages_says_which(name):
    with pytest.raises(InputError, match=r"\bde\b.*Add"):
        read(write(name, FILES[name]), "es it")


@pytest.mark.parametrize(
    ("name", "tags"),
    [("a.en-de.tsv", "en de"), ("a_en-US_de-DE.csv", "en-US de-DE"), ("zh_Hans/a.po", "zh-Hans"), ("it news.txt", "")],
)
def test_a_name_gives_its_languages(name, tags):
    assert languages_in_name(name) == tags.split()


def test_a_preview_shows_the_start_of_every_language():
    pairs = [(f"key {number}", "x") for number in range(30)]
    files = {f"{code}/{name}.po": po(code, *pairs) for code in ("de", "fr") for name in "ab"}
    reports = {"de": Report(), "fr": Report()}
    preview_by_language("corpus", CorpusFiles(write("a.zip", zipped(files))), ReadOptions("en", ""), reports, 40)
    assert [(report.rows, report.partial) for report in reports.values()] == [(20, True)] * 2


@pytest.mark.parametrize(
    ("header", "kind"), [("", "dictionary"), ("fr\ten\n", "dictionary"), ("fr\ten\tstatus\n", "glossary")]
)
def test_thousands_of_bare_pairs_are_a_dictionary(header, kind):
    assert guess_kind(write("a.tsv", header + "clé\tkey\nporte\tdoor\n" * 2600)) == kind
