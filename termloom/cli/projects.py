import sys
from typing import Annotated

import typer

from curation.projects.languages import change_languages
from lexicon.data.builds import build_is_due
from lexicon.data.resources import remove_resource
from lexicon.formats.language_codes import language_name
from lexicon.models import Project, Resource
from lexicon.projects.configuration import change_build_settings, create_project
from lexicon.projects.deletion import clear_deleted_projects, delete_project
from lexicon.projects.languages import package_warnings
from lexicon.projects.lookup import find_project
from mlcore.build import BuildSettings
from mlcore.errors import InputError
from termloom.cli.jobs import run
from termloom.cli.terminal import Slug, SourceLanguage, print_csv, print_json, say

app = typer.Typer()

Changes = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A build setting.")]


def _direction(project: Project) -> str:
    return f"{project.source} → {', '.join(project.targets)}"


def _parsed(changes: list[str] | None, usage: str = "--set takes NAME=VALUE") -> dict[str, str]:
    for change in changes or ():
        if "=" not in change:
            raise InputError(f"{usage}, not “{change}”.")
    return dict(change.split("=", 1) for change in changes or ())


@app.command()
def create(
    slug: Slug,
    source: SourceLanguage,
    targets: Annotated[list[str], typer.Option("--target", help="A target language, such as en. Repeat it for more.")],
    name: Annotated[str, typer.Option(help="The name shown on its pages.")] = "",
    preset: Annotated[str, typer.Option(help="default, or paper for the paper's own bounds.")] = "default",
    changes: Changes = None,
) -> None:
    """Create a project."""
    project = create_project(slug, source, *targets, name=name, preset=preset, build_settings=_parsed(changes))
    say(f"Created {project.slug} ({_direction(project)}). Next: termloom import corpus {slug} FILE")
    for warning in package_warnings([project.source, *project.targets]):
        say(warning)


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
def languages(
    slug: Slug,
    source: Annotated[str, typer.Option(help="The right source language.")] = "",
    target: Annotated[str, typer.Option(help="The right target language, in a project that has one.")] = "",
    add: Annotated[list[str] | None, typer.Option(help="A target language to add, or to bring back.")] = None,
    retire: Annotated[list[str] | None, typer.Option(help="A target language to retire. Its work is kept.")] = None,
    correct: Annotated[list[str] | None, typer.Option(metavar="WRONG=RIGHT", help="A language to correct.")] = None,
) -> None:
    """List a project's languages, or change them. The files that a change concerns are read again."""
    project = find_project(slug)
    if not (source or target or add or retire or correct):
        roles = {project.source: "source"} | {
            p.target: "retired" if p.retired_at else "target" for p in project.all_pairs()
        }
        print_csv(["language", "name", "role"], ((code, language_name(code), role) for code, role in roles.items()))
        return
    corrections = _parsed(correct, "--correct takes WRONG=RIGHT")
    jobs = change_languages(project, source, target, correct=corrections, add=add or (), retire=retire or ())
    for job in jobs:
        try:
            say(f"Imported {run(job)['rows']:,} rows from {job.subject}.")
        except InputError as error:
            say(f"Left out: {error}")
    project.refresh_from_db()
    is_due = any(map(build_is_due, project.active_pairs))
    say(f"{slug} is {_direction(project)}." + (f" Next: termloom build {slug}" if is_due else ""))
    for warning in package_warnings([project.source, *project.targets]):
        say(warning)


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
def remove(slug: Slug, resource: Annotated[int, typer.Argument(help="Its id, from `termloom resources`.")]) -> None:
    """Remove a resource. Judgments stay."""
    found = find_project(slug).resources.exclude(state=Resource.State.REMOVED).filter(pk=resource).first()
    if not found:
        raise InputError(f"“{slug}” has no resource {resource}. `termloom resources {slug}` lists them.")
    remove_resource(found)
    say(f"Removed {found}. Run `termloom build {slug}` to build without it.")
