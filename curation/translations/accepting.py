"""Deciding on cells: one by one, or all the sure ones at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from curation.judgments.term_choices import TranslationChoice
from curation.judgments.term_decisions import PART_OF_A_KEY, Outcome, decide_translations, decisions, undo_decision
from curation.models import Judgment
from curation.terms.evidence import example_for, in_dictionary_form, uses_of
from curation.terms.screens import notices_of
from curation.translations.grid import Grid, GridRow
from curation.translations.search import search_when_due
from lexicon.database.batches import batches
from lexicon.jobs.queue import enqueue
from lexicon.models import Job, Project, User
from lexicon.termbase.spellings import checked_term
from mlcore.errors import InputError
from mlcore.progress import Progress, part_of

JOB_KIND = "accept-translations"
CELLS_AT_ONCE = 1000
"""So many are one transaction. A worker takes more, in parts, so that colleagues can save in between."""


@dataclass(frozen=True)
class CellChoice:
    concept: int
    language: str
    answer: str
    text: str = ""
    """Otherwise the suggestion."""
    is_selected: bool = False
    """The text is words of a sentence, and so not yet in dictionary form."""
    seen: int | None = None


def _completed(project: Project, row: GridRow, choice: CellChoice) -> TranslationChoice:
    pair, cell = project.pair(choice.language), row.cells[choice.language]
    if choice.answer == "reject":
        # A filled cell is emptied. Otherwise only this suggestion is turned down, and new data may bring another.
        is_emptied = choice.language in row.decisions and "" in row.decisions[choice.language].rejected
        text = choice.text or ("" if cell.state == "kept" or is_emptied else cell.proposal)
        return TranslationChoice(choice.concept, choice.language, "reject", text, seen=choice.seen)
    term, text = cell.looked_up or row.source, choice.text or cell.proposal
    if not text:
        raise InputError(f"The memory has no translation of “{row.source}”. Give one.")
    text = in_dictionary_form(pair, term, "target", text) if choice.is_selected else checked_term(text)
    source_example, example = example_for(pair, term, text)
    details = {"example": example, "source_example": source_example if term == row.source else ""}
    uses = uses_of(pair, term, text)
    return TranslationChoice(choice.concept, choice.language, "keep", text, frequency=uses, seen=choice.seen, **details)


def decide_cells(project: Project, user: User, choices: Sequence[CellChoice], *, key: str = "") -> Outcome:
    """An accepted translation brings its example."""
    languages = list(dict.fromkeys(choice.language for choice in choices))
    if foreign := set(languages) - set(project.languages_of(user)):
        raise InputError(f"“{min(foreign)}” is not one of your languages in this project.")
    grid = Grid(project, user, languages)
    rows = {row.concept.pk: row for row in grid.rows([choice.concept for choice in choices], search=True)}
    if any(choice.concept not in rows for choice in choices):
        raise InputError("That concept has been deleted or merged meanwhile. Reload the page.")
    return decide_translations(project, user, [_completed(project, rows[c.concept], c) for c in choices], key=key)


def _parts(project: Project, user: User, key: str) -> QuerySet[Judgment]:
    return decisions(project, user).filter(Q(key=key) | Q(key__startswith=key + PART_OF_A_KEY)).order_by("pk")


def _sure_choices(grid: Grid, concepts: Sequence[int]) -> Iterator[TranslationChoice]:
    for row in grid.rows(concepts):
        for code in (code for code, cell in row.cells.items() if cell.state == "sure"):
            yield _completed(grid.project, row, CellChoice(row.concept.pk, code, "keep", seen=row.decision_on(code)))


def accept_sure(
    project: Project, user: User, languages: Sequence[str], *, key: str, most: int, q: str = ""
) -> Outcome | Job | None:
    """Accept every sure cell, as one step for `undo_cells`. Returns a job if they are many, and None if there are none.

    `most` is how many the person was told of.
    """
    if earlier := project.jobs.filter(kind=JOB_KIND, created_by=user, arguments__key=key).first():
        return earlier
    if stored := _parts(project, user, key).first():
        return Outcome(stored, {}, [])
    grid = Grid(project, user, languages)
    if search_when_due(grid):
        raise InputError("The memory has not been searched to the end, so not all the sure cells are known yet.")
    selection = grid.select("sure", q)
    if selection.counts["sure"] > most:
        raise InputError(
            f"{selection.counts['sure']:,} cells are sure now, not {most:,}. Look again, then accept them."
        )
    if selection.counts["sure"] > CELLS_AT_ONCE:
        return enqueue(project, JOB_KIND, {"key": key, "languages": list(languages), "q": q}, user=user)
    choices = list(_sure_choices(grid, selection.numbers.tolist()))
    return decide_translations(project, user, choices, key=key) if choices else None


def undo_cells(project: Project, user: User, key: str) -> list[str]:
    """Take back a decision with all its parts. Returns what could not be."""
    if project.jobs.unfinished().filter(kind=JOB_KIND, created_by=user, arguments__key=key).exists():
        raise InputError("The cells are still being accepted. Reload the page when that has ended, and undo it then.")
    parts = list(_parts(project, user, key))
    if len(parts) > 1:
        enqueue(project, JOB_KIND, {"undoes": key}, user=user)
    return notices_of(undo_decision(parts[0])) if len(parts) == 1 else []


def run_accepting(job: Job, progress: Progress) -> dict[str, int]:
    """Run again, it finds only the cells that are still sure, and an undo that is repeated changes nothing."""
    project, user, given = job.project, job.created_by, job.arguments
    assert user
    if "undoes" in given:
        for done, part in enumerate(parts := list(_parts(project, user, given["undoes"]))):
            progress("Taking the translations back", done / len(parts))
            undo_decision(part)
        return {}
    grid, accepted = Grid(project, user, [code for code in given["languages"] if code in project.targets]), 0
    grid.search(part_of(progress, 0, 0.1))
    concepts = grid.select("sure", given["q"]).numbers.tolist()
    chunks = list(batches(concepts, max(1, CELLS_AT_ONCE // max(1, len(grid.languages)))))
    for number, chunk in enumerate(chunks):
        progress("Accepting the sure translations", 0.1 + 0.9 * number / len(chunks))
        if choices := list(_sure_choices(grid, chunk)):
            key = f"{given['key']}{PART_OF_A_KEY}{job.attempt}.{number}"
            outcome = decide_translations(project, user, choices, key=key)
            accepted += len(choices) - len(outcome.refusals)
    return {"accepted": accepted}
