"""The commands in docs/, run page by page as they are written, and the links between the pages."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from django.utils.text import slugify

from termloom.cli import main
from termloom.cli.findings import FINDINGS_STATUS
from tests.fixtures.browsers import product_environment
from tests.fixtures.manual import DOCS, MANUALS, blocks, write_readers_files

PAGES = [*sorted(DOCS.glob("*.md")), DOCS.parent / "README.md", DOCS.parent / "CHANGELOG.md"]
OWN_PROCESS = ("backup.md", "deployment.md")
TESTED_ELSEWHERE = {"formats.md": "test_commands.py", "README.md": "test_demo.py"}


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.lstrip().startswith("termloom ")]


@pytest.mark.parametrize(
    "page",
    [page.name for page in PAGES if commands(page) and page.name not in (*OWN_PROCESS, *TESTED_ELSEWHERE)],
)
def test_a_pages_commands_run(page, db, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_readers_files()
    documented = commands(DOCS / page)
    if any("manuals" in words for words in documented):
        documented = [*map(str.split, MANUALS), *documented]
    for words in documented:
        arguments = words[: words.index(">")] if ">" in words else words
        with pytest.raises(SystemExit) as stop:
            main(arguments)
        printed = capsys.readouterr()
        assert (stop.value.code or 0) in ((0, FINDINGS_STATUS) if words[0] in ("check", "lint") else (0,)), printed.err
        if words[0] in ("terms", "suggest", "prepare", "candidates", "induce", "map"):
            assert len(printed.out.splitlines()) > 1, words
        for option in {"-o", "--feedback"} & set(words):
            assert Path(words[words.index(option) + 1]).stat().st_size


def test_the_backup_commands_run(tmp_path):
    def termloom(home, *arguments):
        environment = product_environment(tmp_path / home) | {"DATABASE_URL": "", "REDIS_URL": ""}
        command = [sys.executable, "-m", "termloom", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8", check=True)

    termloom("old", "create", "manuals", "--source", "en", "--target", "de")
    for page in OWN_PROCESS:
        for words in commands(DOCS / page):
            termloom("new" if words[0] == "restore" else "old", *words)
    assert "manuals" in termloom("new", "projects").stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / path if path else page
        assert linked.is_file(), path
        if heading:
            assert heading in map(slugify, re.findall("^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)), path
