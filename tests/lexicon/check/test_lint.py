import csv
import io
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from tests.lexicon.formats.support import write

ROOT = Path(__file__).parents[3]
SARIF_SCHEMA = os.environ.get("SARIF_SCHEMA")
GLOSSARY = """id,language,term,status
1,en,folder,preferred
1,en,directory,deprecated
1,de,Ordner,preferred
1,de,Mappe,admitted
1,fr,dossier,preferred
1,fr,répertoire,deprecated
2,en,invoice,preferred
2,de,Rechnung,preferred
"""
PO = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n\nmsgid "The folder"\nmsgstr "{}"\n'
REPOSITORY = {
    "glossary.csv": GLOSSARY,
    "package.json": '{"name": "directory"}',
    "docs/guide.md": "# Guide\n\nOpen the directories.\n",
    "locales/en.json": '{\n"open": "Open the folder.",\n"pay": {\n"now": "Pay the invoice."}}',
    "locales/de.json": '{\n"pay": {"now": "Zahlen Sie die Faktura."},\n\n"open": "Öffnen Sie die Mappe."}',
    "locales/fr.json": '{\n"open": "Ouvrez le répertoire.",\n"pay": {"now": "Payez la note."}}',
    "locales/it.json": '{"open": "Apri la cartella."}',
    "locales/po/de/LC_MESSAGES/app.po": PO.format("Das Verzeichnis"),
}
FOUND = [
    ("docs/guide.md", 3, "deprecated", "en", "directories", "folder"),
    ("locales/de.json", 2, "missing", "de", "Faktura", "Rechnung"),
    ("locales/fr.json", 2, "deprecated", "fr", "répertoire", "dossier"),
    ("locales/po/de/LC_MESSAGES/app.po", 5, "missing", "de", "Verzeichnis", "Ordner"),
]


@pytest.fixture
def lint(termloom):
    for name, text in REPOSITORY.items():
        write(name, text)
    return lambda *arguments: termloom("lint", "glossary.csv", *arguments)


def found(result):
    names = "file", "line", "kind", "language", "used", "expected"
    return [tuple(map(each.get, names)) for each in json.loads(result[1])["findings"]]


def test_a_repository_is_checked_in_every_language_with_file_and_line(lint):
    assert found(result := lint(".", "--format", "json")) == FOUND
    assert result[0] == 3
    assert "no translations into Italian" in result[2]
    assert "glossary.csv" not in result[2]
    assert lint("locales")[1].splitlines()[0] == (
        "locales/de.json:2: Glossary term not used [de]: “invoice” is translated as “Faktura”. "
        "Use “Rechnung”. (unit pay.now)"
    )


def test_options_choose_the_language_the_kind_and_the_preferred_terms(lint):
    assert found(lint("locales", "--format", "json", "--target", "fr")) == [FOUND[2]]
    assert found(lint("locales/de.json", "--format", "json")) == [FOUND[1]]
    assert found(lint(".", "--format", "json", "--only", "deprecated")) == [FOUND[0], FOUND[2]]
    admitted = ("locales/de.json", 4, "admitted", "de", "Mappe", "Ordner")
    assert found(lint("locales/de.json", "--format", "json", "--preferred")) == [FOUND[1], admitted]
    assert [lint(".", "--allow", allowed)[0] for allowed in (3, 4)] == [3, 0]


@pytest.mark.parametrize(
    ("name", "source", "translation"),
    [
        ("res/values{}/strings.xml", "", "-de"),
        ("app_{}.arb", "en", "de"),
        ("messages{}.properties", "", "_de"),
        ("{}/app.ftl", "en-US", "de"),
        ("Strings{}.resx", "", ".de"),
    ],
)
def test_keyed_files_are_paired_by_key(lint, name, source, translation):
    content = {
        ".xml": '<resources>\n<string name="k">TEXT</string></resources>',
        ".arb": '{\n"k": "TEXT", "@k": {"description": "A directory"}}',
        ".properties": "# A directory\nk=TEXT\n",
        ".ftl": "# A directory\nk = TEXT\n",
        ".resx": '<root>\n<data name="k"><value>TEXT</value></data></root>',
    }[Path(name).suffix]
    write(f"app/{name.format(source)}", content.replace("TEXT", "The folder"))
    path = write(f"app/{name.format(translation)}", content.replace("TEXT", "Das Verzeichnis"))
    assert found(lint("app", "--format", "json")) == [(path.as_posix(), 2, "missing", "de", "Verzeichnis", "Ordner")]


def test_a_fault_in_a_source_string_is_reported_once(lint):
    for code, text in ("en", "A directory"), ("de", "Ein Ordner"), ("fr", "Un dossier"):
        write(f"app/{code}.json", json.dumps({"k": text}))
    assert [each[:3] for each in found(lint("app", "--format", "json"))] == [("app/en.json", 1, "deprecated")]


def test_a_glossary_in_one_language_serves_writers(termloom):
    write("words.csv", "id,language,term,status\n1,de,Ordner,preferred\n1,de,Verzeichnis,deprecated\n")
    status, printed, _ = termloom("lint", "words.csv", write("text.txt", "In den Verzeichnissen.\n"))
    assert (status, printed) == (
        3,
        "text.txt:1: Deprecated term used [de]: “Verzeichnissen” is deprecated. Use “Ordner”.\n",
    )


@pytest.mark.parametrize("header", ["", "source\ttarget\n"])
def test_a_glossary_that_names_no_language_takes_those_of_the_files(lint, termloom, header):
    glossary = write("terms.txt", f"{header}folder\tOrdner\nprinter\tDrucker\n")
    assert found(termloom("lint", glossary, "locales/po", "--format", "json")) == [FOUND[3]]
    assert "--column" in termloom("lint", glossary, "locales")[0]
    assert termloom("lint", glossary, "locales", "--column", "1=en", "--column", "2=de")[0] == 3


def test_a_baseline_keeps_old_findings_quiet_wherever_they_move(lint):
    options = ".", "--format", "json", "--baseline", "old.csv"
    assert "--update-baseline" in lint(*options)[0]
    assert lint(*options, "--update-baseline")[0] == 0
    write("docs/guide.md", "# Guide\n\nMore text.\n\nOpen the directories.\n\nA new directory.\n")
    result = lint(*options)
    assert [each[:2] for each in found(result)] == [("docs/guide.md", 7)]
    assert "In the baseline: 4." in result[2]
    assert "old.csv" not in result[2]
    # Written anew for one language, it keeps what it says of the others.
    lint(*options, "--update-baseline", "--target", "fr")
    assert lint(*options)[0] == 0
    assert "not a baseline" in lint(".", "--baseline", "glossary.csv")[0]
    assert "not a baseline" in lint(".", "--baseline", "glossary.csv", "--update-baseline")[0]


def test_text_stays_text_in_every_format(lint):
    name = "a,b%.tsv"
    write(name, "en\tde\n=1+1 folder\t@SUM(1) Verzeichnis\n")
    (row,) = csv.DictReader(io.StringIO(lint(name, "--format", "csv")[1]))
    assert (row["source"], row["target"], row["used"], row["language"]) == (
        "'=1+1 folder", "'@SUM(1) Verzeichnis", "Verzeichnis", "de",
    )  # fmt: skip
    assert lint(Path(name).resolve(), "--format", "github")[1] == (
        "::error file=a%2Cb%25.tsv,line=2,title=Glossary term not used::"
        "“folder” is translated as “Verzeichnis”. Use “Ordner”.\n"
    )
    (result,) = json.loads(lint(name, "--format", "sarif")[1])["runs"][0]["results"]
    place = {"artifactLocation": {"uri": "a%2Cb%25.tsv"}, "region": {"startLine": 2}}
    assert (result["ruleId"], result["locations"]) == ("missing", [{"physicalLocation": place}])


@pytest.mark.skipif(not SARIF_SCHEMA, reason="SARIF_SCHEMA does not name the JSON schema of SARIF 2.1.0")
@pytest.mark.parametrize(("path", "results"), [(".", 4), ("locales/en.json", 0)])
def test_sarif_validates_against_its_schema(lint, path, results):
    log = json.loads(lint(path, "--format", "sarif")[1])
    jsonschema.validate(log, json.loads(Path(SARIF_SCHEMA).read_bytes()), format_checker=jsonschema.FormatChecker())
    assert len(log["runs"][0]["results"]) == results


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.po"], "absent.po"),
        (["locales/it.json"], "Nothing was checked. The glossary has no translations into Italian"),
        (["locales", "--target", "ja"], "no terms in Japanese"),
        (["plain.po"], "--target"),
        (["locales", "--only", "all"], "--only takes"),
        (["locales", "--update-baseline"], "needs --baseline"),
    ],
)
def test_nothing_passes_unchecked(lint, arguments, message):
    write("plain.po", PO.format("Das Verzeichnis"))
    assert message in lint(*arguments)[0]


def test_the_hook_and_the_workflow_run_with_no_django_and_no_data_folder(lint):
    workflow = re.findall("run: termloom (.*)", (ROOT / "docs/examples/terminology.yml").read_text("utf-8"))[0]
    hook = re.findall("entry: termloom (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"))[0]
    lint("docs", "--baseline", "terminology-baseline.csv", "--update-baseline")
    script = "import sys; sys.modules.update(django=None, numba=None, mcp=None); from termloom.cli import main; main()"
    command = [sys.executable, "-c", script, *shlex.split(workflow)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | {"TERMLOOM_HOME": "home"})
    assert (done.returncode, done.stdout.count("::error file=locales/"), hook) == (3, 3, "lint"), done.stderr
    assert not Path("home").exists()
