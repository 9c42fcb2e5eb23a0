import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from curation.exporting import export_lexicon
from lexicon.projects import find_project
from termloom.cli.terminal import Slug, say

app = typer.Typer()


@app.command()
def export(
    slug: Slug,
    format: Annotated[str, typer.Option(help="csv, xlsx, tbx2, tbx3, deepl, omegat, solr or json.")] = "csv",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write here, not to standard output.")] = None,
    inferred: Annotated[bool, typer.Option("--inferred", help="Add the members that nobody has confirmed.")] = False,
) -> None:
    """Write out the lexicon."""
    written = io.BytesIO()
    notes = export_lexicon(find_project(slug), written, format=format, inferred=inferred)
    if output:
        output.write_bytes(written.getvalue())
    else:
        sys.stdout.buffer.write(written.getvalue())
    for note in notes:
        say(note)
