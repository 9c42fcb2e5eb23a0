"""The options that correct how a file is read, shared by `preview` and `import`."""

from pathlib import Path
from typing import Annotated, Any

import typer

File = Annotated[Path, typer.Argument(help="The file; it may be gzipped.", show_default=False)]
TargetFile = Annotated[Path | None, typer.Argument(help="The translations, line for line, if FILE has one language.")]
Tokenized = Annotated[bool, typer.Option("--tokenized", help="The text is already split into tokens by spaces.")]
Alignments = Annotated[Path | None, typer.Option(help="Pharaoh word links (i-j) for the tokens.")]
Original = Annotated[Path | None, typer.Option(help="The same lines as first written, in one bilingual file.")]
Reverse = Annotated[bool, typer.Option("--reverse", help="The file's first side is the project's target.")]
Encoding = Annotated[str, typer.Option(help="The text encoding, such as cp932, if it is misjudged.")]
Delimiter = Annotated[str, typer.Option(help="The character between columns, if it is misjudged.")]
SourceColumn = Annotated[int | None, typer.Option(min=1, help="The column of the source text, counted from 1.")]
TargetColumn = Annotated[int | None, typer.Option(min=1, help="The column of the target text, counted from 1.")]
Column = Annotated[
    list[str] | None,
    typer.Option("--column", help='What a glossary\'s column holds, as in 3=de, "4=de status" or 5=ignore. Repeat it.'),
]
Header = Annotated[bool | None, typer.Option("--header/--no-header", help="Whether the first row names the columns.")]
HeaderRow = Annotated[int | None, typer.Option(min=1, help="The line of the header; what is above it is left out.")]
Sheet = Annotated[str, typer.Option(help="The name of the workbook's sheet to read.")]
SourceCode = Annotated[str, typer.Option(help="The file's own code for the source language.")]
TargetCode = Annotated[str, typer.Option(help="The file's own code for the target language.")]
LanguageCheck = Annotated[
    bool, typer.Option("--language-check/--no-language-check", help="Refuse a file whose languages look swapped.")
]

PLAIN = (
    "tokenized",
    "reverse",
    "encoding",
    "delimiter",
    "header_row",
    "sheet",
    "source_code",
    "target_code",
    "columns",
)


def given_options(parameters: dict[str, Any]) -> dict[str, Any]:
    """The fields of `ReadOptions` that a command's parameters set."""
    options = {name: parameters[name] for name in PLAIN if parameters.get(name)}
    options |= {name: parameters[name] - 1 for name in ("source_column", "target_column") if parameters.get(name)}
    if parameters.get("header") is not None:
        options["header"] = parameters["header"]
    if parameters.get("language_check") is False:
        options["check_languages"] = False
    return options


def given_files(parameters: dict[str, Any]) -> dict[str, Path]:
    parts = {"main": "file", "target": "target_file", "alignments": "alignments", "original": "original"}
    return {part: Path(parameters[name]) for part, name in parts.items() if parameters.get(name)}
