from typing import Annotated

import typer

from lexicon.projects.lookup import find_project
from lexicon.termbase.differences import CHANGE_COLUMNS
from lexicon.termbase.snapshots import compare, find_snapshot, take_snapshot
from termloom.cli.terminal import Slug, print_csv, progress_bar, say

app = typer.Typer()
snapshots = typer.Typer(no_args_is_help=True)
app.add_typer(snapshots, name="snapshot", help="Name the term base as it stands, and see what has changed since.")

Name = Annotated[str, typer.Argument(help="The snapshot's name.", show_default=False)]


@snapshots.command()
def create(slug: Slug, name: Name) -> None:
    """Keep the term base as it stands under a name, for `export --snapshot`."""
    with progress_bar() as progress:
        snapshot = take_snapshot(find_project(slug), name, progress=progress)
    say(f"Took the snapshot “{snapshot}”. Concepts: {snapshot.size:,}.")


@snapshots.command("list")
def list_snapshots(slug: Slug) -> None:
    """CSV of the snapshots, oldest first."""
    rows = find_project(slug).snapshots.order_by("pk").values_list("name", "size", "created_at")
    print_csv(["name", "concepts", "created"], ((*row, when.isoformat(timespec="seconds")) for *row, when in rows))


@snapshots.command()
def diff(
    slug: Slug,
    name: Name,
    later: Annotated[str, typer.Argument(help="Compare with this snapshot, not with the term base.")] = "",
) -> None:
    """CSV of what differs from a snapshot."""
    project = find_project(slug)
    changed = compare(project, find_snapshot(project, name), find_snapshot(project, later) if later else None)
    print_csv(
        CHANGE_COLUMNS,
        ((concept.record.id, concept.change, *each) for concept in changed for each in concept.differences),
    )
    say(f"Concepts that differ: {len(changed):,}.")
