from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from lexicon.check.annotations import as_github_annotation, as_sarif, as_text
from lexicon.check.baseline import Baseline, write_baseline
from lexicon.check.findings import COLUMNS, COUNTED
from lexicon.check.lint import lint as lint_files
from lexicon.formats.language_codes import normalize_tag
from lexicon.formats.records import ReadOptions
from mlcore.consistency.checking import ADMITTED
from mlcore.errors import InputError
from termloom.cli import findings as shared
from termloom.cli.read_options import Column, Encoding
from termloom.cli.terminal import print_csv, print_json, print_lines, say

app = typer.Typer()


class Format(StrEnum):
    TEXT = "text"
    CSV = "csv"
    JSON = "json"
    GITHUB = "github"
    SARIF = "sarif"


@app.command()
def lint(
    glossary: Annotated[Path, typer.Argument(help="Any glossary that Termloom reads.", show_default=False)],
    paths: Annotated[list[Path], typer.Argument(help="Files or folders.", show_default=False)],
    source: Annotated[str, typer.Option(help="The source language, if the files do not name it.")] = "",
    target: Annotated[str, typer.Option(help="Check only this language, and assume it where none is named.")] = "",
    output_format: Annotated[Format, typer.Option("--format", help="How findings are printed.")] = Format.TEXT,
    baseline: Annotated[Path | None, typer.Option(help="A file that lists old findings, which stay quiet.")] = None,
    update: Annotated[bool, typer.Option("--update-baseline", help="Write today's findings to it.")] = False,
    only: shared.Only = "",
    allow: shared.Allow = 0,
    preferred: shared.Preferred = False,
    encoding: Encoding = "",
    columns: Column = None,
) -> None:
    """Check files against a glossary, with no project. Exits with 3 if there are findings."""
    kinds = shared.chosen_kinds(only)
    if update and not baseline:
        raise InputError("--update-baseline needs --baseline with the file's name.")
    quiet = Baseline(baseline) if baseline and not update else ()
    options = ReadOptions(
        source and normalize_tag(source), target and normalize_tag(target), encoding, columns=columns or ()
    )
    linted = lint_files(glossary, paths, options, demands_preferred=preferred or only == ADMITTED, baseline=baseline)
    if baseline and update:
        counted = [each for each in linted.findings if each.kind in COUNTED]
        write_baseline(baseline, counted, linted.languages)
        say(f"Findings written to {baseline}: {len(counted):,}.")
        return
    new = [each for each in linted.findings if each not in quiet]
    counts = shared.counted(Counter(each.kind for each in new)) | {"dismissed": len(linted.findings) - len(new)}
    findings = [each for each in new if each.kind in kinds]
    if output_format == Format.CSV:
        print_csv(COLUMNS, (each.row for each in findings))
    elif output_format == Format.JSON:
        print_json({"segments": linted.segments, **counts, "findings": [each.as_json() for each in findings]})
    elif output_format == Format.SARIF:
        print_json(as_sarif(findings))
    else:
        print_lines(map(as_text if output_format == Format.TEXT else as_github_annotation, findings))
    shared.summarise(linted.segments, counts, linted.skipped, linted.notes, dismissed_as="In the baseline")
    shared.exit_with_findings(len(findings), allow)
