import gzip
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Annotated, Any

import typer
from django.conf import settings
from django.urls import reverse
from rich.console import Console
from rich.table import Table

from curation.exchange.record_export import export_record
from curation.exchange.record_import import import_record
from curation.teams.agreement import project_agreement
from curation.teams.people import issue_password_link
from lexicon.formats.files import InputFile
from lexicon.models import User
from lexicon.projects.lookup import find_project
from mlcore.errors import InputError
from termloom.cli.terminal import AsJson, Slug, print_json, progress_bar, say

app = typer.Typer()
record = typer.Typer(no_args_is_help=True, help="Export or import the full record of judgments, as JSON Lines.")
app.add_typer(record, name="record")


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:z.3f}"


def _print_question(figures: dict[str, Any]) -> None:
    table = Table("Annotator", "Against", "Items", "Cohen's kappa")
    for pair in figures["pairs"]:
        table.add_row(*pair["annotators"], f"{pair['items']:,}", _figure(pair["kappa"]))
    for each in figures["against_group"]:
        table.add_row(each["annotator"], "the group", f"{each['items']:,}", _figure(each["kappa"]))
    print(f"{figures['title']}: Krippendorff's alpha {_figure(figures['alpha'])} on {figures['items']:,} items")
    Console(markup=False, emoji=False).print(table)


@app.command()
def agreement(slug: Slug, as_json: AsJson = False) -> None:
    """Print Cohen's kappa for each pair of annotators, and Krippendorff's alpha for all."""
    report = project_agreement(find_project(slug))
    if as_json:
        print_json(report)
        return
    for figures in report["questions"].values():
        _print_question(figures)
    if not report["questions"]:
        print("Agreement is undefined: no item has answers from two people.")


@record.command("export")
def record_export(
    slug: Slug,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write; gzipped if it ends in .gz.")
    ] = None,
) -> None:
    """Write every judgment, with the sets, word pairs and studies that they refer to."""
    project = find_project(slug)
    # An earlier record under this name must outlive an export that fails.
    with tempfile.TemporaryFile() as written:
        with progress_bar() as progress:
            written.writelines(export_record(project, progress))
        written.seek(0)
        if not output:
            shutil.copyfileobj(written, sys.stdout.buffer)
            return
        with gzip.open(output, "wb", 6) if output.suffix == ".gz" else output.open("wb") as stream:
            shutil.copyfileobj(written, stream)


@record.command("import")
def record_import(slug: Slug, file: Annotated[Path, typer.Argument(help="A record that Termloom exported.")]) -> None:
    """Add a record's judgments, and work out the verdicts. What is already there is not added again."""
    project = find_project(slug)
    with progress_bar() as progress:
        imported = import_record(project, InputFile.at(file), progress)
    say(f"Imported {imported.added:,} judgments; {imported.known:,} were on record already.")


@app.command()
def password_link(
    name: Annotated[str, typer.Argument(help="The account's name.")],
    port: Annotated[int, typer.Option(help="The server's port, unless TERMLOOM_URL gives its address.")] = 8000,
) -> None:
    """Print a link with which a person chooses a new password. It also opens an account that an import made."""
    user = User.objects.filter(username=name).first()
    if not user:
        known = ", ".join(User.objects.order_by("username").values_list("username", flat=True)[:30]) or "none yet"
        raise InputError(f"There is no account “{name}” (accounts: {known}).")
    base = settings.TERMLOOM_URL or f"http://127.0.0.1:{port}"
    print(base + reverse("choose-password", args=[issue_password_link(user)]))
    say("The link works once, within a day.")
