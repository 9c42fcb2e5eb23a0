from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table

from curation.exchange.judgment_tables import replay_rows, score_rows
from lexicon.data.builds import require_build
from lexicon.formats.records import ReadOptions
from lexicon.formats.tables.judgments import JudgmentTable, read_judgments
from lexicon.jobs.queue import create_job
from mlcore.synonyms.walk import walk
from termloom.cli.jobs import find_built_pair, run
from termloom.cli.terminal import AsJson, Slug, Target, print_csv, print_json, progress_bar, say

app = typer.Typer()

JudgmentsFile = Annotated[Path, typer.Argument(help="A CSV of seed_source, seed_target, source, target, synonym.")]


@app.command()
def candidates(
    slug: Slug, terms: Annotated[list[str], typer.Argument(help="Source terms to start from.")], target: Target = ""
) -> None:
    """Walk the term graph from each term, and print the pairs reached."""
    current, rows = require_build(find_built_pair(slug, target)), []
    for term in terms:
        members = walk(current, term)
        if not members:
            say(f"No pair was reached from “{term}”.")
        rows += [(term, member.source, member.target, member.step, member.frequency) for member in members]
    print_csv(["start", "source", "target", "step", "frequency"], rows)


@app.command()
def train(
    slug: Slug,
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Use nothing of the starter model, and always adopt the result.")
    ] = False,
    target: Target = "",
) -> None:
    """Fit the classifier to the project's verdicts, and adopt it if it does better."""
    result = run(create_job(find_built_pair(slug, target), "train", {"from_scratch": from_scratch}))
    outcome = f"Model v{result['version']} is now in use." if result["adopted"] else "The current model stays."
    say(f"{outcome} {result['reason']}")


@app.command()
def evaluate(slug: Slug, as_json: AsJson = False, target: Target = "") -> None:
    """Run the paper's ten-fold protocol on the fully judged sets."""
    result = run(create_job(find_built_pair(slug, target), "evaluate"))
    if as_json:
        print_json(result)
        return
    print(f"{result['sets']:,} sets, {result['members']:,} members, {result['synonyms']:,} synonyms")
    for name, figures in result["feature_sets"].items():
        title = f"Features: {name} (average precision {_percent(figures['average_precision'])})"
        table = Table("Method", "Precision", "Recall", "F", "Questions", "Pairs shown", title=title)
        for row in figures["rows"]:
            effort = f"{row['questions']:,} ({row['asked']:.1%})", f"{row['pairs_shown']:,} ({row['shown']:.1%})"
            table.add_row(row["method"], *(_percent(row[column]) for column in ("precision", "recall", "f")), *effort)
        Console().print(table)


def _percent(share: float | None) -> str:
    return "undefined" if share is None else f"{share:.1%}"


def _print_with(table: JudgmentTable, added: Sequence[str], values: Sequence[Sequence[Any]]) -> None:
    """The file's own rows and columns, then the added ones, which replace any of the same name."""
    kept = [index for index, name in enumerate(table.columns) if name.strip().lower() not in added]
    rows = (
        [*(row.cells[index] if index < len(row.cells) else "" for index in kept), *extra]
        for row, extra in zip(table.rows, values, strict=True)
    )
    print_csv([*(table.columns[index] for index in kept), *added], rows)


@app.command()
def score(slug: Slug, file: JudgmentsFile, target: Target = "") -> None:
    """Add to each row the probability that its pair is a synonym of its seed."""
    pair = find_built_pair(slug, target)
    table = read_judgments(file, need_answers=False, options=ReadOptions(pair.source, pair.target))
    with progress_bar() as progress:
        probabilities = score_rows(pair, table.rows, progress)
    _print_with(table, ["probability"], [[f"{probability:.6g}"] for probability in probabilities])


@app.command()
def simulate(
    slug: Slug,
    file: JudgmentsFile,
    shown: Annotated[bool, typer.Option("--shown", help="Add a column for the pairs that questions show.")] = False,
    target: Target = "",
) -> None:
    """Replay guided review with the file's answers, storing nothing."""
    pair = find_built_pair(slug, target)
    table = read_judgments(file, options=ReadOptions(pair.source, pair.target))
    with progress_bar() as progress:
        outcomes = replay_rows(pair, table.rows, progress)
    columns = ["asked", "accepted", *(["shown"] if shown else [])]
    _print_with(table, columns, [[int(getattr(row, name)) for name in columns] for row in outcomes])
    questions, pairs = sum(row.asked for row in outcomes), sum(row.shown for row in outcomes)
    say(f"Rows: {len(outcomes):,}. Questions: {questions:,}. Pairs shown in them: {pairs:,}.")
