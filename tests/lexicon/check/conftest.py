import pytest

from termloom.cli import main


@pytest.fixture
def termloom(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, and gives its exit code or error, what it printed and what it said."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return stop.value.code, *capsys.readouterr()

    return run
