from pathlib import Path
from typing import Annotated

import typer

from curation.projects.fold import fold_project, plan_fold
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.tables.named_columns import NamedTable, yes_or_no
from lexicon.projects.lookup import find_project
from lexicon.termbase.namesakes import Match, Namesake
from mlcore.errors import InputError
from termloom.cli.terminal import Slug, print_csv, say

app = typer.Typer()
NAMING = ("concept", "other")


def _described(side: Namesake) -> list[str]:
    return [" | ".join(f"{code}: {'; '.join(texts)}" for code, texts in side.terms), side.definition]


def _ids(match: Match) -> tuple[str, str]:
    return match.own.concept.identifier, match.other.concept.identifier


def _read_answers(path: Path, doubts: list[Match]) -> dict[str, bool]:
    table = NamedTable(path, "answers", (*NAMING, "same"), (), ReadOptions("", ""), Report())
    given = {tuple(row.values[name] for name in NAMING): yes_or_no(row.values["same"]) for row in table}
    return {match.name: answer for match in doubts if (answer := given.get(_ids(match))) is not None}


@app.command()
def fold(
    slug: Slug,
    other: Annotated[str, typer.Argument(help="The project that becomes part of it.", show_default=False)],
    answers: Annotated[Path | None, typer.Option(help="The questions as printed, with yes or no under `same`.")] = None,
    keep_apart: Annotated[bool, typer.Option("--keep-apart", help="Take each unanswered question as no.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the questions, and change nothing.")] = False,
) -> None:
    """Fold a project into another of the same source language, with its files, decisions, term base and team.

    If some concepts may or may not be the same, it prints them as CSV and changes nothing until they are answered.
    """
    into, folded = find_project(slug), find_project(other)
    matches = plan_fold(into, folded)
    doubts = [match for match in matches if match.doubt]
    given = _read_answers(answers, doubts) if answers else {}
    unanswered = 0 if keep_apart else len(doubts) - len(given)
    if dry_run or unanswered:
        words = {True: "yes", False: "no", None: ""}
        header = ["same", "why", "terms", "definition", "other_terms", "other_definition", *NAMING]
        rows = ([words[given.get(m.name)], m.doubt, *_described(m.own), *_described(m.other), *_ids(m)] for m in doubts)
        print_csv(header, rows)
        say(f"Concepts that are surely the same: {len(matches) - len(doubts):,}. Open questions: {unanswered:,}.")
        if dry_run:
            return
        raise InputError(
            "Nothing was folded. Save the questions as a file, write yes or no under `same`, and give the file "
            "with --answers. Or add --keep-apart, and merge the concepts later in the term base."
        )
    result = fold_project(into, folded, None, given, rest_apart=keep_apart, seconds=None)
    say(f"{other} is now part of {slug}. {result} Next: termloom build {slug}")
