import typer

from lexicon.models import Project
from lexicon.projects.lookup import find_project
from termloom.cli.terminal import Slug, print_csv

app = typer.Typer()


@app.command()
def projects() -> None:
    """List the projects."""
    rows = ((each.slug, each.name, each.source, " ".join(each.targets)) for each in Project.objects.order_by("slug"))
    print_csv(["slug", "name", "source", "target"], rows)


@app.command()
def resources(slug: Slug) -> None:
    """List what has been imported into a project."""
    rows = []
    for each in find_project(slug).resources.ready():
        attached = " + ".join(name for _, name in each.attachments)
        rows.append([each.pk, each.kind, str(each), each.report.get("rows"), attached, " ".join(each.rows_by_language)])
    print_csv(["id", "kind", "name", "rows", "attached", "languages"], rows)
