import csv
import io
import json
from collections import Counter
from pathlib import Path

import pytest
from python_calamine import CalamineWorkbook

from lexicon.check.answers import dismiss, reinstate
from lexicon.check.jobs import reports, reports_of, start_corpus_report
from lexicon.jobs.running import follow_job
from lexicon.projects.configuration import create_project
from lexicon.termbase.merge import merge_concepts
from termloom.cli import main
from tests.fixtures.concepts import concept_with, import_glossary
from tests.fixtures.projects import import_file
from tests.fixtures.sample import sample_pairs

CASES = Path(__file__).with_name("cases")
GLOSSARY = """id,French,English,status
1,imprimante,printer,preferred
2,clavier,keyboard,preferred
2,clavier,keypad,deprecated
3,annuaire,directory,preferred
3,annuaire,phone book,admitted
4,hôte,host,preferred
"""
XLIFF = """<xliff version="1.2"><file original="app" source-language="ja" target-language="en"><body>
<trans-unit id="good"><source>サーバーを再起動します。</source><target>Restart the servers.</target></trans-unit>
<trans-unit id="old"><source>サーバーに接続します。</source><target>Connect to the host.</target></trans-unit>
<trans-unit id="lost"><source>サーバーを停止します。</source><target>=Stop the machine.</target></trans-unit>
</body></file></xliff>"""


def test_the_corpus_report_ranks_lists_and_remembers_dismissals(project, reviewer, tmp_path):
    def run():
        return reports_of(project, follow_job(start_corpus_report(project, reviewer)))[0]

    import_glossary(project, tmp_path, GLOSSARY)
    report = run()
    assert [[(v["term"], v["share"]) for v in row["target_variants"]] for row in report.ranking()] == [
        [("directory", 0.5), ("phone book", 0.5)],
        [("keyboard", 0.75), ("keypad", 0.25)],
    ]
    sentences = report.sentences(concept_with(project, "annuaire").pk, "target", "phone book")
    assert [line["target"][slice(*line["target_spans"][0])] for line in sentences] == ["phone book"] * 8
    assert +Counter(report.counts()) == {"deprecated": 16, "missing": 8}
    for finding in report.findings():
        assert (finding.file, sample_pairs()[int(finding.unit) - 1][0]) == ("sample.tsv", finding.source)
    likeliest = report.likeliest_first(report.findings(["deprecated"]))
    assert ["clavier" in finding.source for finding in likeliest] == [True] * 8 + [False] * 8

    one, rule = report.findings(["deprecated"])[0].id, report.findings(["missing"])[0].rule
    dismiss(project.pair(), [one, rule], reviewer)
    merge_concepts(project, concept_with(project, "clavier"), concept_with(project, "imprimante"), reviewer)
    assert +Counter(run().counts()) == {"deprecated": 15, "dismissed": 9}
    reinstate(project.pair(), [rule])
    assert run().counts()["missing"] == 8
    assert reports(project).count() == len(list((project.folder / "reports").iterdir())) == 1


@pytest.fixture
def check(db, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "app.xlf").write_text(XLIFF, "utf-8")

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["check", "ja-en", *arguments])
        return stop.value.code, capsys.readouterr().out

    return run


def test_the_command_checks_a_japanese_file_with_a_status_for_ci(check, tmp_path):
    project = create_project("ja-en", "ja", "en")
    assert "term base is empty" in check("app.xlf")[0]
    import_glossary(project, tmp_path, "id,ja,en,status\n1,サーバー,server,preferred\n1,サーバー,host,deprecated\n")
    status, printed = check("app.xlf")
    rows = list(csv.DictReader(io.StringIO(printed)))
    assert status == 3
    assert [(row["kind"], row["unit"], row["term"], row["expected"]) for row in rows] == [
        ("deprecated", "old", "host", "server"),
        ("missing", "lost", "サーバー", "server"),
    ]
    assert [rows[1][name] for name in ("target", "language")] == ["'=Stop the machine.", "en"]
    assert check("app.xlf", "--allow", "1", "--only", "missing", "-o", "report.xlsx") == (0, "")
    workbook = CalamineWorkbook.from_path("report.xlsx")
    sheets = {name: workbook.get_sheet_by_name(name).to_python()[1:] for name in workbook.sheet_names}
    assert [len(rows) for rows in sheets.values()] == [3, 2, 1, 1]
    assert "=Stop the machine." in sheets["Glossary term not used"][0]
    status, printed = check("app.xlf", "--json", "--dismiss", rows[0]["id"], "--dismiss", rows[1]["rule"])
    assert (status, json.loads(printed)["dismissed"]) == (0, 2)
    assert "not a file" in check("absent.xlf")[0]
    assert "not been built" in check()[0]


@pytest.mark.parametrize(
    ("file", "glossary", "target", "flagged"),
    [
        ("capitals.tsv", "capitals", "de", [4, 7, 11]),
        ("russian.tsv", "russian", "ru", [4, 6]),
        ("polish.tsv", "polish", "pl", [3]),
        ("spanish.tsv", "spanish", "es", [3]),
        ("glued-placeholders.tsv", "office-de", "de", [1, 3]),
        ("addresses.tsv", "office-de", "de", [2, 4]),
        ("inner-mnemonics.tsv", "office-de", "de", [2, 4]),
        ("plural-forms.po", "office-de", "de", [7]),
        ("separable-verbs.tsv", "separable-verbs", "de", [5]),
        ("chinese-compounds.tsv", "chinese-compounds", "zh", [4]),
        ("persian.tsv", "persian", "fa", [4]),
    ],
)
def test_only_real_departures_are_flagged(db, termloom, file, glossary, target, flagged):
    import_file(create_project("case", "en", target), "glossary", glossary := CASES / f"{glossary}.csv")
    for command in ("check", "case"), ("lint", glossary, "--format", "csv", "--source", "en", "--target", target):
        printed = termloom(*command, CASES / file)[1]
        assert [int(row["unit"]) for row in csv.DictReader(io.StringIO(printed))] == flagged
