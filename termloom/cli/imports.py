from pathlib import Path
from typing import Annotated

import typer

from lexicon.data.resources import create_import, remove_resource, stage_resource
from lexicon.formats.language_codes import language_name
from lexicon.formats.records import ReadOptions
from lexicon.models import Resource
from lexicon.projects.guard import guarding
from lexicon.projects.languages import find_pair, other_languages
from lexicon.projects.lookup import find_project
from lexicon.termbase.differences import CHANGE_COLUMNS
from lexicon.termbase.imports import preview_glossary
from termloom.cli import read_options as read
from termloom.cli.jobs import run
from termloom.cli.terminal import Slug, Target, print_csv, progress_bar, say

app = typer.Typer()
group = typer.Typer(no_args_is_help=True)
app.add_typer(group, name="import", help="Add a file to a project.")

Targets = Annotated[
    list[str] | None,
    typer.Option("--target", help="Read only this target. Needed where a project has several and the file names none."),
]


def _print_changes(resource: Resource) -> None:
    try:
        with progress_bar() as progress:
            preview = preview_glossary(resource, progress)
    finally:
        remove_resource(resource)
        resource.delete()
    changed = [(each, "changed" if each.concept_id else "added") for each in preview.concepts if each.differences]
    print_csv(CHANGE_COLUMNS, ((each.identifier, change, *row) for each, change in changed for row in each.differences))
    say(f"Nothing was stored. Concepts that would change: {len(changed):,}.")
    for each in preview.concepts:
        for held, objection in each.held:
            about = ", ".join(filter(None, (each.identifier, held.source or held.target, held.what)))
            say(f"  Not taken ({about}): “{held.after[:60]}”. {objection}")
    for note in preview.notes:
        say(f"  {note}")


def _import(context: typer.Context) -> None:
    """Import the files that the command names, as the kind of resource that it is named after."""
    project, kind = find_project(context.params["slug"]), Resource.Kind(str(context.info_name))
    options = read.given_options(context.params)
    if targets := context.params.get("targets"):
        options["targets"] = list(dict.fromkeys(find_pair(project, target).target for target in targets))
    resource = stage_resource(project, kind, read.given_files(context.params), options)
    if context.params.get("dry_run"):
        _print_changes(resource)
        return
    job = create_import(resource)
    try:
        run(job)
    except BaseException:
        remove_resource(resource)
        job.delete()
        raise
    resource.refresh_from_db()
    report = resource.report
    say(f"Imported {report['rows']:,} rows from {resource}; skipped {report['skipped']:,}.")
    if len(project.targets) > 1:
        for target, rows in resource.rows_by_language.items():
            say(f"  {language_name(target)}: {rows:,} rows")
    if kind != Resource.Kind.GLOSSARY and (others := other_languages(project, report["languages"])):
        say(f"  It also has {', '.join(others[:20])}. To add one: termloom languages {project.slug} --add {others[0]}")
    for reason, count in report["skipped_reasons"].items():
        say(f"  {count:,} skipped: {reason}")
    for line in [*report["skipped_examples"][:5], *report["notes"]]:
        say(f"  {line}")
    for proposing in project.jobs.filter(kind="propose-synonyms", pk__gt=job.pk).order_by("pk"):
        say(f"Sets proposed for the synonyms that it lacks: {run(proposing)['proposals']:,}.")


@group.command("corpus", help="Parallel text: one bilingual file, or two line-parallel ones.")
@group.command("general-corpus", help="Everyday parallel text, to tell general words from the domain's.")
def corpus(
    context: typer.Context,
    slug: Slug,
    file: read.File,
    target_file: read.TargetFile = None,
    tokenized: read.Tokenized = False,
    alignments: read.Alignments = None,
    original: read.Original = None,
    reverse: read.Reverse = False,
    encoding: read.Encoding = "",
    delimiter: read.Delimiter = "",
    source_column: read.SourceColumn = None,
    target_column: read.TargetColumn = None,
    header: read.Header = None,
    sheet: read.Sheet = "",
    source_code: read.SourceCode = "",
    target_code: read.TargetCode = "",
    targets: Targets = None,
    language_check: read.LanguageCheck = True,
    header_row: read.HeaderRow = None,
) -> None:
    _import(context)


@group.command("phrase-table")
def phrase_table(
    context: typer.Context,
    slug: Slug,
    file: read.File,
    reverse: read.Reverse = False,
    encoding: read.Encoding = "",
    targets: Targets = None,
    language_check: read.LanguageCheck = True,
) -> None:
    """A Moses phrase table."""
    _import(context)


@group.command("dictionary", help="A general dictionary, for features, seeding and filters.")
def dictionary(
    context: typer.Context,
    slug: Slug,
    file: read.File,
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
    targets: Targets = None,
    language_check: read.LanguageCheck = True,
    header_row: read.HeaderRow = None,
) -> None:
    _import(context)


@group.command("glossary", help="An existing glossary, whose entries become concepts.")
def glossary(
    context: typer.Context,
    slug: Slug,
    file: read.File,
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
    targets: Targets = None,
    language_check: read.LanguageCheck = True,
    header_row: read.HeaderRow = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Store nothing, and print the changes as CSV.")] = False,
) -> None:
    _import(context)


@group.command()
def documents(
    context: typer.Context,
    slug: Slug,
    file: Annotated[Path, typer.Argument(metavar="SOURCE", help="A document, a folder or a zip archive.")],
    target_file: Annotated[Path, typer.Argument(metavar="TARGET", help="Its translation.")],
    encoding: read.Encoding = "",
    targets: Targets = None,
    language_check: read.LanguageCheck = True,
) -> None:
    """Documents and their translations, not aligned."""
    _import(context)


@group.command()
def judgments(slug: Slug, file: read.File, target: Target = "") -> None:
    """A CSV of seed_source, seed_target, source, target, synonym and, optionally, annotator."""
    # Imported here because it loads the classifier, which would slow the start of every other import.
    from curation.exchange.judgment_tables import import_judgments
    from lexicon.formats.tables.judgments import read_judgments

    pair = find_project(slug).pair(target)
    table = read_judgments(file, options=ReadOptions(pair.source, pair.target))
    with progress_bar() as progress, guarding(pair.project):
        imported = import_judgments(pair, table.rows, progress)
    say(f"Imported {imported.judgments:,} judgments in {imported.sets:,} sets.")
    if imported.unchanged:
        say(f"  {imported.unchanged:,} rows were already on record, or are superseded by a later row.")
