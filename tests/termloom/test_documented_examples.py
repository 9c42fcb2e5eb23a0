"""The programs in docs/, run as they are written."""

import csv
import re
import time
from pathlib import Path

import pytest

from lexicon.jobs.running import run_job
from lexicon.models import Job, User
from lexicon.projects.tokens import issue_token
from tests.fixtures.sample import write_sample

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def run_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_sample(tmp_path / "memory.tsv")

    def run(page):
        names = {"input": lambda question: "n" if "annuaire" in question else "y"}
        exec(re.search(r"```python\n(.*?)```", (DOCS / page).read_text(), re.DOTALL).group(1), names)
        return names

    return run


def test_the_api_example(run_example, live_server, monkeypatch):
    monkeypatch.setenv("TERMLOOM_URL", live_server.url)
    monkeypatch.setenv("TERMLOOM_TOKEN", issue_token(User.objects.create_superuser("admin"), "example"))
    monkeypatch.setenv("NO_PROXY", "localhost")
    # The example's pauses are when this process does the worker's job.
    monkeypatch.setattr(time, "sleep", lambda _: run_job(Job.objects.unfinished().earliest("pk").pk))
    run_example("api.md")
    sources = {row["source"] for row in csv.DictReader(Path("lexicon.csv").read_text("utf-8-sig").splitlines())}
    assert {"dossier", "répertoire"} <= sources
    assert "annuaire" not in sources


def test_the_python_example(run_example):
    synonyms = run_example("python.md")["synonyms"]
    assert ("répertoire", "folder") in synonyms
    assert ("annuaire", "directory") not in synonyms


def test_the_languages_example(run_example):
    names = run_example("languages.md")
    assert names["dictionary_form"](names["polish"], {"ostrej niewydolności nerek": 3}) == "ostra niewydolność nerek"
