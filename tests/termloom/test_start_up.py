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
COMPUTING = {"numba", "sklearn", "scipy"}


def test_the_help_lists_every_command():
    assert set(typer.main.get_command(application()).list_commands(None)) == set(COMMANDS)


@pytest.mark.parametrize(("arguments", "unused"), [("--version", {"django", "numpy"}), ("--help", {"django", "numpy"})])
def test_a_command_loads_no_library_that_it_does_not_use(tmp_path, arguments, unused):
    command = [sys.executable, "-c", SHOW_MODULES, *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, env=product_environment(tmp_path), check=True)
    loaded = set(done.stdout.splitlines()[-1].split())
    assert "typer" in loaded
    assert loaded & (COMPUTING | unused) == set()
