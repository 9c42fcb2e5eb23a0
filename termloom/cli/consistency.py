import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer

from lexicon.check.dismissals import dismiss, reinstate
from lexicon.check.reading import ALL_KINDS, StoredReport
from lexicon.check.tables import FINDING_COLUMNS, VARIANT_COLUMNS, finding_rows, variant_rows, write_workbook
from lexicon.check.writing import check_corpus, check_translation
from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.records import ReadOptions
from lexicon.models import Project
from lexicon.projects.configuration import find_project
from mlcore.consistency.checking import MISALIGNED
from mlcore.errors import InputError
from termloom.cli import read_options as read
from termloom.cli.jobs import find_built_pair
from termloom.cli.terminal import AsJson, Slug, print_csv, print_json, progress_bar, say

app = typer.Typer()

# 1 is bad input and 2 is bad usage, so a pipeline can tell a failed check from a broken one.
FINDINGS_STATUS = 3


def _run(project: Project, parameters: dict[str, Any], folder: Path) -> dict[str, Any]:
    files = read.given_files(parameters)
    for path in files.values():
        if not path.is_file():
            raise InputError(f"{path} is not a file. Check the name; to check a folder, pack it as a zip archive.")
    with progress_bar() as progress:
        if not files:
            return check_corpus(project, folder, progress)
        options = ReadOptions(project.source, project.target, **read.given_options(parameters))
        return check_translation(project, CorpusFiles(**files), options, folder, progress)


@app.command()
def check(
    context: typer.Context,
    slug: Slug,
    file: Annotated[Path | None, typer.Argument(help="A translation. Without one, the corpus is checked.")] = None,
    target_file: read.TargetFile = None,
    only: Annotated[str, typer.Option(help=f"One kind of finding: {', '.join(ALL_KINDS)}.")] = "",
    allow: Annotated[int, typer.Option(min=0, help="Pass with up to this many findings.")] = 0,
    variants: Annotated[bool, typer.Option("--variants", help="Print the ranked concepts, not the findings.")] = False,
    as_json: AsJson = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the report here as XLSX.")] = None,
    to_dismiss: Annotated[list[str] | None, typer.Option("--dismiss", help="First dismiss this id or rule.")] = None,
    to_reinstate: Annotated[list[str] | None, typer.Option("--reinstate", help="First take back a dismissal.")] = None,
    reverse: read.Reverse = False,
    encoding: read.Encoding = "",
    delimiter: read.Delimiter = "",
    source_column: read.SourceColumn = None,
    target_column: read.TargetColumn = None,
    header: read.Header = None,
    sheet: read.Sheet = "",
    source_code: read.SourceCode = "",
    target_code: read.TargetCode = "",
    language_check: read.LanguageCheck = True,
) -> None:
    """Check a translation, or the corpus, against the lexicon. Prints CSV, and exits with 3 if there are findings."""
    project = find_project(slug) if file else find_built_pair(slug, "").project
    if only and only not in ALL_KINDS:
        raise InputError(f"--only takes {' or '.join(ALL_KINDS)}.")
    if output and output.suffix.lower() != ".xlsx":
        raise InputError("--output writes a workbook, so its name must end in .xlsx. For CSV, redirect the output.")
    dismiss(project, to_dismiss or ())
    reinstate(project, to_reinstate or ())
    with tempfile.TemporaryDirectory() as folder:
        summary = _run(project, context.params, Path(folder))
        report = StoredReport(project, Path(folder))
        counts, findings = report.counts() | {MISALIGNED: len(report.findings(MISALIGNED))}, report.findings(only)
        columns, rows = (
            (VARIANT_COLUMNS, variant_rows(report)) if variants else (FINDING_COLUMNS, finding_rows(findings))
        )
        if output:
            with output.open("wb") as stream:
                write_workbook(report, stream)
        if as_json:
            listed = [dict(zip(columns, row, strict=True)) for row in rows]
            print_json({"segments": summary["segments"], **counts, "variants" if variants else "findings": listed})
        elif not output:
            print_csv(columns, rows)
    say(
        f"Segments checked: {summary['segments']:,}. Deprecated terms: {counts['deprecated']:,}. "
        f"Missing translations: {counts['missing']:,}. Dismissed: {counts['dismissed']:,}. "
        f"Set apart as misaligned: {counts[MISALIGNED]:,}."
    )
    for line in [
        *(f"{n:,} skipped: {reason}" for reason, n in summary.get("skipped", {}).items()),
        *summary.get("notes", ()),
    ]:
        say(f"  {line}")
    if len(findings) > allow:
        raise typer.Exit(FINDINGS_STATUS)
