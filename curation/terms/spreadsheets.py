"""The candidates as a spreadsheet to mark, and the decisions in one that comes back."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from curation.judgments.term_decisions import decide_terms
from curation.judgments.term_states import TermState, term_states
from curation.terms.choices import Choice, completed
from curation.terms.evidence import example_for
from curation.terms.listing import MARKS, STATES, Filters, Listed, Listing
from curation.terms.presenting import describe
from curation.terms.screens import notices_of
from lexicon.formats.records import ReadOptions
from lexicon.formats.tables.term_decisions import DecisionRow, read_term_decisions
from lexicon.formats.writers.spreadsheet import write_csv, write_xlsx
from lexicon.models import LanguagePair, Project, User
from mlcore.errors import InputError

DOWNLOAD_SIZES = (500, 1000, 2000)
"""The first is the default. Making dictionary forms takes some milliseconds a term."""
MOST_MARKS = 5000
COLUMNS = (
    "keep", "source", "target", "frequency", "other_translations", "marks", "source_example", "target_example",
    "state", "candidate", "version", "language",
)  # fmt: skip


def _decided_as(standing: TermState | None, language: str) -> tuple[Any, ...]:
    """The state and, of a term in the term base, its pair and whether it is not to be translated."""
    if not standing or standing.state == "skipped":
        return ()
    if standing.state not in ("kept", "known"):
        return (standing.state,)
    return "kept", standing.source, standing.translations.get(language, ""), standing.untranslated


def version_of(listed: Listed, language: str) -> str:
    return _version(_decided_as(listed.standing, language))


def _version(decided: tuple[Any, ...]) -> str:
    """The letter keeps a spreadsheet from reading it as a number."""
    return f"v{hashlib.sha256(repr(decided).encode()).hexdigest()[:8]}" if decided else ""


def _cells(pair: LanguagePair, listed: Listed) -> list[Any]:
    row, decided = describe(listed), _decided_as(listed.standing, pair.target)
    cell = row["cells"][pair.target]
    source, target = decided[1:3] or (row["source"], "")
    target = target or cell["target"]
    others = [f"{each['text']} ({each['share']:.0%})" for each in cell["translations"] if each["text"] != target]
    return [
        *(None, source, target, row["frequency"], "; ".join(others)),
        ", ".join(MARKS[mark] for mark in row["marks"]),
        *example_for(pair, listed.term, target),
        *(STATES[listed.state].lower(), listed.term, _version(decided), pair.target),
    ]


def write_sheet(rows: Iterator[Sequence[Any]], stream: BinaryIO, format: str) -> None:
    if format == "csv":
        write_csv(rows, stream)
    elif format == "xlsx":
        write_xlsx({"Terms": rows}, stream)
    else:
        raise InputError("The format must be xlsx or csv.")


def candidate_sheet(pair: LanguagePair, user: User, filters: Filters, limit: int) -> Iterator[Sequence[Any]]:
    """`keep` is always empty, so that the file decides nothing but what someone marks."""
    if limit > max(DOWNLOAD_SIZES):
        raise InputError(f"A download has {max(DOWNLOAD_SIZES):,} terms at most. `termloom terms` prints them all.")
    yield COLUMNS
    yield from (_cells(pair, listed) for listed in Listing(pair.project, user, [pair.target]).select(filters)[:limit])


def _choice(row: DecisionRow, language: str, standing: TermState | None) -> Choice | str | None:
    """What a mark asks for; or why it is too late; or None if things stand so already."""
    now = _decided_as(standing, language)
    if now[:3] == (("kept", row.source, row.target or "".join(now[2:3])) if row.keep else ("rejected",)):
        return None
    if now and row.version != _version(now):
        done = "decided by someone else" if now[0] == "taken" else now[0]
        return f"“{row.source}” was not changed: it has been {done} since the file was made."
    was_untranslated = now[3:] == (True,)
    return Choice(
        row.candidate or row.source,
        "keep" if row.keep else "reject",
        row.source,
        {language: row.target} if row.target else {} if row.language else None,
        untranslated=row.target in ("", row.source, now[2]) if was_untranslated else None,
        seen=standing.decision if standing else None,
    )


def decide_from_file(project: Project, user: User, path: Path) -> tuple[Counter[str], list[str]]:
    """Returns how often each answer was stored, and what was not. `candidate` ties a corrected row to its term."""
    languages = project.languages_of(user)
    rows = read_term_decisions(path, ReadOptions(project.source, project.targets[0]))
    if not rows:
        raise InputError(f"No row of {path.name} is marked. Write yes or no in the column “keep”, and save the file.")
    if len(rows) > MOST_MARKS:
        raise InputError(f"{path.name} marks {len(rows):,} rows, and the limit is {MOST_MARKS:,}. Split it.")
    named = {row.language for row in rows} - {""} or set(languages)
    if len(named) != 1:
        raise InputError(f"{path.name} must be in one language, named in a column “language”: {', '.join(languages)}.")
    if (language := project.pair(named.pop()).target) not in languages:
        raise InputError(f"{path.name} is in {language}, which is not one of your languages: {', '.join(languages)}.")
    names = [row.candidate or row.source for row in rows]
    standings = {each.text: each for each in term_states(project, user, languages=[language], texts=names)}
    asked = [_choice(row, language, standings.get(name)) for row, name in zip(rows, names, strict=True)]
    notices = [each for each in asked if isinstance(each, str)]
    if not (choices := [each for each in asked if isinstance(each, Choice)]):
        return Counter(), notices
    outcome = decide_terms(project, user, completed(project, [language], choices), imported=True)
    stored = Counter(choice.answer for place, choice in enumerate(choices) if place not in outcome.refusals)
    return stored, notices + notices_of(outcome)
