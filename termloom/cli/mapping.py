import sys
from pathlib import Path
from typing import Annotated

import typer

from lexicon.formats.documents.pairs import read_document
from lexicon.formats.glossaries.reader import read_dictionary
from lexicon.formats.records import ReadOptions, Report
from mlcore.bitext import map_bitext
from mlcore.languages import get_language
from termloom.cli import read_options as read
from termloom.cli.terminal import SourceLanguage, TargetLanguage, progress_bar, say

app = typer.Typer()


@app.command("map")
def map_command(
    source_file: Annotated[Path, typer.Argument(help="A document; it may be gzipped.", show_default=False)],
    target_file: Annotated[Path, typer.Argument(help="Its translation.", show_default=False)],
    source: SourceLanguage,
    target: TargetLanguage,
    dictionary: Annotated[Path | None, typer.Option(help="Word pairs to start from, if few words look alike.")] = None,
    encoding: read.Encoding = "",
) -> None:
    """Print the bitext map of two documents, as pairs of character offsets, storing nothing."""
    languages = get_language(source), get_language(target)
    texts = read_document(source_file, source, encoding), read_document(target_file, target, encoding)
    entries = read_dictionary(dictionary, ReadOptions(source, target), Report()) if dictionary else ()
    seed_lexicon = [(entry.source, entry.target) for entry in entries]
    with progress_bar() as progress:
        bitext_map = map_bitext(*texts, *languages, seed_lexicon=seed_lexicon, progress=progress)
    sys.stdout.writelines(f"{x}\t{y}\n" for x, y in bitext_map.points.tolist())
    say(f"{bitext_map.coverage:.1%} of the text has a counterpart. Passages left out: {len(bitext_map.gaps):,}.")
