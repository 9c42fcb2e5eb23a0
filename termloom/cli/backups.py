from pathlib import Path
from typing import Annotated

import typer

from mlcore.errors import InputError
from termloom.backup.archive import Manifest
from termloom.backup.restoring import restore_backup
from termloom.backup.writing import write_backup
from termloom.cli.jobs import run
from termloom.cli.terminal import progress_bar, say

app = typer.Typer()

File = Annotated[Path, typer.Argument(help="The backup, a zip file.", show_default=False)]


def _contents(manifest: Manifest) -> str:
    counts = {"project": manifest.tables["lexicon.project"].rows, "judgment": manifest.tables["curation.judgment"].rows}
    return " and ".join(f"{count:,} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items())


@app.command()
def backup(
    file: File,
    with_builds: Annotated[bool, typer.Option("--with-builds", help="Larger, but a restore need not build.")] = False,
) -> None:
    """Save everything that cannot be rebuilt in one file. People can go on judging meanwhile."""
    with progress_bar() as progress:
        manifest = write_backup(file, with_builds=with_builds, progress=progress)
    say(f"Saved {_contents(manifest)} in {file}.")


@app.command()
def restore(
    file: File,
    force: Annotated[bool, typer.Option("--force", help="Replace all projects and accounts that are there.")] = False,
    build: Annotated[bool, typer.Option(help="Make the builds again now, or leave that to the workers.")] = True,
) -> None:
    """Bring a backup back, into SQLite or PostgreSQL. Stop the server and the workers first."""
    with progress_bar() as progress:
        manifest, rebuilds = restore_backup(file, overwrite=force, progress=progress)
    say(f"Restored {_contents(manifest)} as of {manifest.made_at}.")
    failed = []
    for job in rebuilds if build else ():
        say(f"Making the build of “{job.project}” again.")
        try:
            run(job)
        except InputError as error:
            failed.append(f"The records of “{job.project}” are restored, but its build is not. {error}")
    if failed:
        raise InputError("\n".join(failed))
