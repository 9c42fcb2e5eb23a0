from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from lexicon.formats import preview as previews
from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.corpus_folder import is_corpus_folder, pack_folder
from lexicon.formats.language_codes import normalize_tag
from lexicon.formats.records import ReadOptions
from termloom.cli import read_options as read
from termloom.cli.terminal import SourceLanguage, TargetLanguage, print_json

app = typer.Typer()


@app.command()
def preview(
    context: typer.Context,
    kind: Annotated[
        str, typer.Argument(help="corpus, general-corpus, phrase-table, dictionary, glossary, documents or judgments")
    ],
    file: read.File,
    source: SourceLanguage,
    target: TargetLanguage,
    target_file: read.TargetFile = None,
    tokenized: read.Tokenized = False,
    alignments: read.Alignments = None,
    original: read.Original = None,
    reverse: read.Reverse = False,
    encoding: read.Encoding = "",
    delimiter: read.Delimiter = "",
    source_column: read.SourceColumn = None,
    target_column: read.TargetColumn = None,
    columns: read.Column = None,
    header: read.Header = None,
    sheet: read.Sheet = "",
    source_code: read.SourceCode = "",
    target_code: read.TargetCode = "",
    language_check: read.LanguageCheck = True,
    header_row: read.HeaderRow = None,
) -> None:
    """Show what would be read from a file, storing nothing."""
    options = ReadOptions(normalize_tag(source), normalize_tag(target), **read.given_options(context.params))
    files = read.given_files(context.params)
    with TemporaryDirectory() as scratch:
        if is_corpus_folder(kind, files):
            files["main"] = pack_folder(files["main"], Path(scratch, f"{files['main'].absolute().name}.zip"))
        print_json(asdict(previews.preview(kind, CorpusFiles(**files), options)))
