import subprocess
import sys

import pytest
import typer

from termloom.cli import application
from termloom.cli.commands import COMMANDS
from tests.fixtures.browsers import product_environment

SHOW_MODULES = """
import atexit, sys
atexit.register(lambda: print(*{name.partition(".")[0] for name in sys.modules}))
from termloom.cli import main
main()
"""
NEVER_AT_START = {"numba", "sklearn", "celery", "mcp", "pypdfium2", "simplemma", "wordfreq"}
READERS_AND_BUILDS = {"pyarrow", "scipy", "rapidfuzz", "lxml", "polib", "chardet"}


def test_the_help_lists_every_command():
    assert set(typer.main.get_command(application()).list_commands(None)) == set(COMMANDS)


@pytest.mark.parametrize(
    ("arguments", "unused"),
    [
        ("--version", {"django", "numpy", *READERS_AND_BUILDS}),
        ("--help", {"django", "numpy", *READERS_AND_BUILDS}),
        ("projects", READERS_AND_BUILDS),
        ("lint --help", {"django"}),
    ],
)
def test_a_command_loads_no_library_that_it_does_not_use(tmp_path, arguments, unused):
    command = [sys.executable, "-c", SHOW_MODULES, *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, env=product_environment(tmp_path), check=True)
    loaded = set(done.stdout.splitlines()[-1].split())
    assert "typer" in loaded
    assert loaded & (NEVER_AT_START | unused) == set()
