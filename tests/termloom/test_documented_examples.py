"""The programs in docs/, run as they are written."""

import csv
import time
from pathlib import Path

import pytest

from lexicon.jobs.running import run_job
from lexicon.models import Job, User
from lexicon.projects.tokens import issue_token
from termloom.cli import main
from tests.fixtures.manual import DOCS, MANUALS, blocks, write_readers_files
from tests.fixtures.sample import write_sample


@pytest.fixture
def run_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_sample(tmp_path / "memory.tsv")

    def run(page):
        names = {"input": lambda question: "n" if "annuaire" in question else "y"}
        exec("".join(blocks(DOCS / page, "python")), names)
        return names

    return run


@pytest.fixture
def server(live_server, monkeypatch):
    monkeypatch.setenv("TERMLOOM_URL", live_server.url)
    monkeypatch.setenv("TERMLOOM_TOKEN", issue_token(User.objects.create_superuser("admin"), "example"))
    monkeypatch.setenv("NO_PROXY", "localhost")


def test_the_api_example(run_example, server, monkeypatch):
    # The example's pauses are when this process does the worker's job.
    monkeypatch.setattr(time, "sleep", lambda _: run_job(Job.objects.unfinished().earliest("pk").pk))
    run_example("api.md")
    sources = {row["source"] for row in csv.DictReader(Path("lexicon.csv").read_text("utf-8-sig").splitlines())}
    assert {"dossier", "répertoire"} <= sources
    assert "annuaire" not in sources


def test_the_language_model_example(run_example, server, capsys):
    write_readers_files()
    for command in (MANUALS[0], MANUALS[-1]):
        with pytest.raises(SystemExit, match=r"^(0|None)$"):
            main(command.split())
    run_example("language-models.md")
    *_, prompt, finding = capsys.readouterr().out.splitlines()
    assert prompt.startswith('- "folder": use "Ordner"')
    assert finding.endswith("Mappe Ordner [[15, 20]]")


def test_the_sable_example(run_example):
    write_readers_files()
    assert ("imprimante", "printer") in [
        (each.source, each.target) for each in run_example("sable.md")["lexicon"].entries
    ]


def test_the_python_example(run_example):
    synonyms = run_example("python.md")["synonyms"]
    assert ("répertoire", "folder") in synonyms
    assert ("annuaire", "directory") not in synonyms


def test_the_languages_example(run_example):
    names = run_example("languages.md")
    assert names["dictionary_form"](names["polish"], {"ostrej niewydolności nerek": 3}) == "ostra niewydolność nerek"
