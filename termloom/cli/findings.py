"""What `check` and `lint` share: their options, their summary and their exit code."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated

import typer

from lexicon.check.findings import COUNTED, TITLES
from mlcore.consistency.checking import DEPRECATED, MISSING
from mlcore.errors import InputError
from termloom.cli.terminal import say

# 1 is bad input, so a pipeline can tell a failed check from a broken one.
FINDINGS_STATUS = 3

Only = Annotated[str, typer.Option(help=f"One kind of finding: {', '.join(TITLES)}.")]
Allow = Annotated[int, typer.Option(min=0, help="Pass with up to this many findings.")]
Preferred = Annotated[bool, typer.Option("--preferred", help="Also report admitted terms: demand the preferred one.")]


def chosen_kinds(only: str) -> tuple[str, ...]:
    if only and only not in TITLES:
        raise InputError(f"--only takes {' or '.join(TITLES)}.")
    return (only,) if only else COUNTED


def counted(kinds: Counter[str]) -> dict[str, int]:
    return {kind: kinds[kind] for kind in TITLES}


def summarise(
    segments: int, counts: Mapping[str, int], skipped: Mapping[str, int], notes: Iterable[str], dismissed_as: str
) -> None:
    names = TITLES | {"dismissed": dismissed_as}
    parts = (
        f"{name}: {counts[kind]:,}." for kind, name in names.items() if counts[kind] or kind in (MISSING, DEPRECATED)
    )
    say(" ".join([f"Segments checked: {segments:,}.", *parts]))
    for line in (*(f"{count:,} skipped: {reason}" for reason, count in skipped.items()), *notes):
        say(f"  {line}")


def exit_with_findings(found: int, allowed: int) -> None:
    if found > allowed:
        raise typer.Exit(FINDINGS_STATUS)
