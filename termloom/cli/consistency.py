import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from lexicon.check.answers import dismiss, reinstate
from lexicon.check.feedback import write_feedback
from lexicon.check.findings import COLUMNS, DISMISSED
from lexicon.check.jobs import open_reports, reading
from lexicon.check.report import StoredReport
from lexicon.check.report_writer import check_corpus, check_translation
from lexicon.check.tables import VARIANT_COLUMNS, variant_rows, write_workbook
from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.language_codes import language_name
from lexicon.models import Project
from lexicon.projects.lookup import find_project
from mlcore.consistency.checking import ADMITTED
from mlcore.errors import InputError
from termloom.cli import findings as shared
from termloom.cli import read_options as read
from termloom.cli.terminal import AsJson, Slug, print_csv, print_json, progress_bar

app = typer.Typer()


def _run(project: Project, parameters: dict[str, Any], folder: Path) -> dict[str, Any]:
    files, target = read.given_files(parameters), parameters["target"]
    for path in files.values():
        if not path.is_file():
            raise InputError(f"{path} is not a file. Check the name; to check a folder, pack it as a zip archive.")
    asked = {"preferred": parameters["preferred"] or parameters["only"] == ADMITTED, "proposed": parameters["proposed"]}
    with progress_bar() as progress:
        if not files:
            return check_corpus(project, target, folder, progress, **asked)
        options = reading(project, target, read.given_options(parameters))
        return check_translation(project, CorpusFiles(**files), options, folder, progress, **asked)


def _change_dismissals(reports: Sequence[StoredReport], dismissed: list[str], reinstated: list[str]) -> None:
    if (dismissed or reinstated) and len(reports) > 1:
        reports[0].pair.project.pair()  # which asks for the language
    dismiss(reports[0].pair, dismissed)
    reinstate(reports[0].pair, reinstated)


@app.command()
def check(
    context: typer.Context,
    slug: Slug,
    file: Annotated[Path | None, typer.Argument(help="A translation. Without one, the corpus is checked.")] = None,
    target_file: read.TargetFile = None,
    target: Annotated[str, typer.Option(help="Check only this language, and assume it where none is named.")] = "",
    only: shared.Only = "",
    allow: shared.Allow = 0,
    preferred: shared.Preferred = False,
    proposed: Annotated[bool, typer.Option("--proposed", help="Take in the terms that wait for approval.")] = False,
    variants: Annotated[bool, typer.Option("--variants", help="Print the ranked concepts, not the findings.")] = False,
    as_json: AsJson = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write the report here as XLSX.")] = None,
    feedback: Annotated[Path | None, typer.Option(help="Write a workbook for the translator here.")] = None,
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
    """Check a translation, or the corpus, against the term base. Prints CSV, and exits with 3 if there are findings."""
    project, kinds = find_project(slug), shared.chosen_kinds(only)
    if any(path and path.suffix.lower() != ".xlsx" for path in (output, feedback)):
        raise InputError("A workbook's name must end in .xlsx. For CSV, redirect the output.")
    with tempfile.TemporaryDirectory() as folder:
        summary = _run(project, context.params, Path(folder))
        reports = open_reports(project, Path(folder), summary)
        _change_dismissals(reports, to_dismiss or [], to_reinstate or [])
        totals = sum((Counter(report.counts()) for report in reports), Counter[str]())
        counts = shared.counted(totals) | {DISMISSED: totals[DISMISSED]}
        found = [report.findings(kinds) for report in reports]
        for path, write in ((output, write_workbook), (feedback, write_feedback)):
            if path:
                with path.open("wb") as stream:
                    write(reports, stream)
        ranked, findings = chain(*map(variant_rows, reports)), chain(*found)
        if as_json and variants:
            listed = [dict(zip(VARIANT_COLUMNS, row, strict=True)) for row in ranked]
            print_json({"segments": summary["segments"], **counts, "variants": listed})
        elif as_json:
            print_json({"segments": summary["segments"], **counts, "findings": [each.as_json() for each in findings]})
        elif not output and not feedback:
            print_csv(*((VARIANT_COLUMNS, ranked) if variants else (COLUMNS, (each.row for each in findings))))
    bare = [each.pair.target for each in reports if not summary["pairs"][str(each.pair.pk)]["translated"]]
    notes = [*summary.get("notes", ()), *(f"The term base has no terms in {language_name(code)} yet." for code in bare)]
    shared.summarise(summary["segments"], counts, summary.get("skipped", {}), notes, dismissed_as="Dismissed")
    shared.exit_with_findings(sum(map(len, found)), allow)
