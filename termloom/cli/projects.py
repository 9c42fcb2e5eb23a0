import sys
from typing import Annotated

import typer

from curation.project_languages import change_languages
from lexicon.data.resources import remove_resource
from lexicon.models import Project, Resource
from lexicon.projects.configuration import change_build_settings, create_project, find_project
from lexicon.projects.deletion import clear_deleted_projects, delete_project
from mlcore.build import BuildSettings
from mlcore.errors import InputError
from termloom.cli.jobs import run
from termloom.cli.terminal import Slug, SourceLanguage, TargetLanguage, print_csv, print_json, say

app = typer.Typer()

Changes = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A build setting.")]


def _parsed(changes: list[str] | None) -> dict[str, str]:
    for change in changes or ():
        if "=" not in change:
            raise InputError(f"--set takes NAME=VALUE, not “{change}”.")
    return dict(change.split("=", 1) for change in changes or ())


@app.command()
def create(
    slug: Slug,
    source: SourceLanguage,
    target: TargetLanguage,
    name: Annotated[str, typer.Option(help="The name shown on its pages.")] = "",
    preset: Annotated[str, typer.Option(help="default, or paper for the paper's own bounds.")] = "default",
    changes: Changes = None,
) -> None:
    """Create a project."""
    project = create_project(slug, source, target, name=name, preset=preset, build_settings=_parsed(changes))
    say(f"Created {project.slug} ({project.source} → {project.target}). Next: termloom import corpus {slug} FILE")


@app.command()
def configure(
    slug: Slug, preset: Annotated[str, typer.Option(help="Start again from this preset.")] = "", changes: Changes = None
) -> None:
    """Change a project's build settings, and print them all."""
    project = find_project(slug)
    if preset or changes:
        kept = {} if preset else project.build_settings
        change_build_settings(project, kept | _parsed(changes), preset=preset or "default")
    print_json(BuildSettings.from_dict(project.build_settings).as_dict())


@app.command()
def languages(slug: Slug, source: SourceLanguage, target: TargetLanguage) -> None:
    """Correct a project's languages, while nothing is judged or edited. Its files are imported again."""
    project = find_project(slug)
    for job in change_languages(project, source, target):
        try:
            say(f"Imported {run(job)['rows']:,} rows from {job.subject}.")
        except InputError as error:
            say(f"Left out: {error}")
    say(f"{slug} is {project.source} → {project.target}. Next: termloom build {slug}")


@app.command()
def delete(
    slug: Slug,
    confirm: Annotated[str, typer.Option(metavar="NAME", help="Its name or slug, to show that you mean it.")] = "",
) -> None:
    """Delete a project for good, with its jobs, files, judgments and term base."""
    project = find_project(slug)
    if not confirm:
        if not sys.stdin.isatty():
            raise InputError(f"Nothing was deleted. To delete “{project}” for good, add --confirm {slug}.")
        confirm = typer.prompt(f"To delete “{project}” for good, type its name", err=True)
    is_cleared = delete_project(project, confirm, seconds=None)
    clear_deleted_projects()  # there may never be a worker to do it
    say(f"Deleted {slug}." if is_cleared else f"Deleted {slug}. A worker clears away the files that are still in use.")


@app.command()
def projects() -> None:
    """List the projects."""
    columns = ["slug", "name", "source", "target"]
    print_csv(columns, Project.objects.order_by("slug").values_list(*columns))


@app.command()
def resources(slug: Slug) -> None:
    """List what has been imported into a project."""
    rows = find_project(slug).resources.ready()
    print_csv(
        ["id", "kind", "name", "rows", "attached"],
        ([r.pk, r.kind, str(r), r.report.get("rows"), " + ".join(name for _, name in r.attachments)] for r in rows),
    )


@app.command()
def remove(slug: Slug, resource: Annotated[int, typer.Argument(help="Its id, from `termloom resources`.")]) -> None:
    """Remove a resource. Judgments stay."""
    found = find_project(slug).resources.exclude(state=Resource.State.REMOVED).filter(pk=resource).first()
    if not found:
        raise InputError(f"“{slug}” has no resource {resource}. `termloom resources {slug}` lists them.")
    remove_resource(found)
    say(f"Removed {found}. Run `termloom build {slug}` to build without it.")
