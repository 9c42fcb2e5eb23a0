import shutil
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from curation.termbase.export.files import export_lexicon
from lexicon.formats.records import ORIGINS, STATUSES
from lexicon.formats.writers.catalogue import FORMATS
from lexicon.projects.lookup import find_project
from termloom.cli.terminal import Slug, progress_bar, say

app = typer.Typer()


def _listed(values: list[str] | None) -> list[str]:
    return [item.strip().lower() for value in values or () for item in value.split(",")]


@app.command()
def export(
    slug: Slug,
    format: Annotated[str, typer.Option(help=f"One of {', '.join(FORMATS)}.")] = "csv",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")] = None,
    source: Annotated[str, typer.Option(help="From this language, which may be any of the term base's.")] = "",
    target: Annotated[str, typer.Option(help="Into this one. Without the two, a multilingual format has all.")] = "",
    proposed: Annotated[bool, typer.Option("--proposed", help="Add the terms that are not approved yet.")] = False,
    plain: Annotated[bool, typer.Option("--plain", help="Leave out Termloom's own notes and columns.")] = False,
    inferred: Annotated[bool, typer.Option("--inferred", help="Add the members that nobody has confirmed.")] = False,
    reverse: Annotated[bool, typer.Option("--reverse", help="From the target language to the source.")] = False,
    origin: Annotated[
        list[str] | None, typer.Option(help=f"Only pairs of these origins: {', '.join(ORIGINS)}.")
    ] = None,
    status: Annotated[list[str] | None, typer.Option(help=f"Only these terms: {', '.join(STATUSES)}.")] = None,
    snapshot: Annotated[str, typer.Option(help="Export this snapshot, not the term base as it is now.")] = "",
    together_with: Annotated[
        list[str] | None, typer.Option("--with", help="Join this project's term base too, as tbx2, tbx3 or xlsx.")
    ] = None,
) -> None:
    """Write out the term base."""
    # Written aside first, so that a refused export leaves an earlier file as it was.
    with tempfile.TemporaryFile() as written:
        with progress_bar() as progress:
            notes = export_lexicon(
                find_project(slug),
                written,
                format=format.lower(),
                source=source,
                target=target,
                proposed=proposed,
                plain=plain,
                inferred=inferred,
                reverse=reverse,
                origins=_listed(origin),
                statuses=_listed(status),
                snapshot=snapshot,
                progress=progress,
                together_with=[find_project(other) for other in together_with or ()],
            )
        written.seek(0)
        if output:
            with output.open("wb") as file:
                shutil.copyfileobj(written, file)
        else:
            shutil.copyfileobj(written, sys.stdout.buffer)
    for note in filter(None, [*notes, FORMATS[format.lower()].caution]):
        say(note)
