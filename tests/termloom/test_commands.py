import csv
import io
import json
import queue
import re
import shlex
import sys
from pathlib import Path

import pytest
from django.test import Client

from lexicon.models import Project
from termloom.cli import main
from tests.fixtures.judged_sets import write_judgments
from tests.fixtures.sample import write_sample
from tests.lexicon.formats.support import write

pytestmark = pytest.mark.django_db


@pytest.fixture
def termloom(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        assert not stop.value.code
        return capsys.readouterr().out

    return run


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_from_a_corpus_to_candidates(termloom, tmp_path):
    termloom("create", "cli", "--source", "French", "--target", "en", "--set", "max_steps=1")
    termloom("import", "corpus", "cli", write_sample(tmp_path / "sample.tsv"))
    termloom("build", "cli")
    found = rows(termloom("candidates", "cli", "Clavier"))
    assert list(found[0].items()) == [
        ("start", "Clavier"), ("source", "clavier"), ("target", "keyboard"), ("step", "1"), ("frequency", "24"),
    ]  # fmt: skip
    assert {row["step"] for row in found} == {"1"}


def test_from_judgments_to_scores_a_simulation_and_an_export(termloom, empty_project, tmp_path):
    judged = write_judgments(tmp_path / "judged.csv")
    termloom("import", "judgments", "sample", judged)
    termloom("train", "sample", "--from-scratch")
    scored = rows(termloom("score", "sample", judged))
    yeses, noes = ([float(row["probability"]) for row in scored if row["synonym"] == label] for label in "10")
    assert min(yeses) > max(noes)
    simulated = rows(termloom("simulate", "sample", judged, "--shown"))
    assert [row["accepted"] for row in simulated] == [row["synonym"] for row in simulated]
    assert sum(row["asked"] == "1" for row in simulated) < len(simulated) / 2
    assert all(row["shown"] == "1" for row in simulated if row["asked"] == "1")
    assert [row["origin"] for row in rows(termloom("export", "sample"))].count("confirmed") == len(yeses)


def test_the_demo_opens_the_browser_with_another_link_than_it_prints(termloom, admin, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setenv("BROWSER", "any")
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr("termloom.demo.prepare", lambda *_: admin)
    monkeypatch.setattr("termloom.server.serving.run", lambda *_, **__: None)
    printed = termloom("demo", "--port", "0").split()[1]
    for link in (opened.get(timeout=60), printed):
        client = Client()
        client.get(link)
        assert client.session["_auth_user_id"] == str(admin.pk)


def test_messages_are_utf_8_in_a_pipe_of_another_encoding(monkeypatch):
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(pipe := io.BytesIO(), "cp1252"))
    monkeypatch.setattr("sys.stderr", sys.stdout)
    with pytest.raises(SystemExit):
        main(["create", "用語", "--用語"])
    sys.stdout.flush()
    assert "用語".encode() in pipe.getvalue()


def test_the_paper_preset_sets_its_bounds(termloom):
    termloom("create", "cli", "--source", "ja", "--target", "en", "--preset", "paper")
    assert json.loads(termloom("configure", "cli"))["min_frequency"] == 6


def test_a_missing_option_exits_like_other_bad_input(capsys):
    with pytest.raises(SystemExit) as stop:
        main(["create", "cli"])
    assert stop.value.code == 1
    assert "source" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("create sample --source fr --target en", "already exists"),
        ("create other --source fr --target en --set depth=3", "no setting called depth"),
        ("build missing", "no project “missing”"),
        ("build sample", "nothing to build from"),
        ("candidates sample mot", "has not been built"),
        ("import corpus sample absent.tsv", "does not exist"),
        ("evaluate sample", "10 more fully judged sets"),
        ("token create nobody", "no account"),
    ],
)
def test_bad_input_gets_one_clear_message(empty_project, command, message):
    with pytest.raises(SystemExit, match=message):
        main(command.split())
    assert Project.objects.count() == 1
    assert not empty_project.resources.ready().exists()


def test_the_commands_of_the_formats_page(termloom, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs" / "formats.md").read_text("utf-8")
    preview, strings, glossary = (shlex.split(line) for line in re.findall(r"^termloom (.*)", page, re.MULTILINE))
    for slug in ("app", "manuals"):
        termloom("create", slug, "--source", "en", "--target", "de")
    for folder, text in (("values", "Open"), ("values-de", "Öffnen")):
        write(f"res/{folder}/strings.xml", f'<resources><string name="a">{text}</string></resources>')
    termloom(*strings)
    assert Project.objects.get(slug="app").resources.get().report["sample"] == [["Open", "Öffnen"]]
    shown = termloom("preview", "corpus", "res", "--source", "en", "--target", "de")
    assert json.loads(shown)["sample"] == [["Open", "Öffnen"]]

    write("terms.csv", "English,German,Icelandic,Forbidden\nvalve,Ventil,loki,no\n")
    assert json.loads(termloom(*preview))["roles"] == ["en", "de", "is", "forbidden"]
    write("terms.csv", "English,German,Icelandic,Forbidden\nvalve,Ventil,loki,yes\n")
    with pytest.raises(SystemExit, match='--column "4=is forbidden"'):
        main(glossary[:-2])
    termloom(*glossary)
    assert termloom("export", "manuals", "--format", "deepl") == "valve\tVentil\n"
