"""Checking a few segments at once, for a person or a program that waits for the answer."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from lexicon.check.findings import Finding, check_texts
from lexicon.check.project_terms import current_terms
from lexicon.formats.records import Message
from lexicon.models import LanguagePair
from lexicon.views.slow_lane import slow_lane
from mlcore.errors import InputError

MOST_SEGMENTS, MOST_CHARACTERS, QUICK_CHARACTERS = 1000, 200_000, 10_000


def _lines(text: str) -> list[tuple[int, str]]:
    """Those with text, each with its offset."""
    lines = text.split("\n")
    starts = accumulate((len(line) + 1 for line in lines), initial=0)
    return [(start, line) for start, line in zip(starts, lines, strict=False) if line.strip()]


def _parts(source: str, target: str) -> Iterator[tuple[tuple[int, str], tuple[int, str]]]:
    """Line by line where the lines match, or a term that is right once would pass everywhere."""
    sources, targets = _lines(source), _lines(target)
    return zip(sources, targets, strict=True) if len(sources) == len(targets) else iter([((0, source), (0, target))])


def check_segments(
    pair: LanguagePair, segments: Sequence[tuple[str, str]], *, preferred: bool = False, proposed: bool = False
) -> list[tuple[int, Finding]]:
    """Each finding with its segment's place. Dismissed ones are left out, and nothing is stored."""
    size = sum(len(source) + len(target) for source, target in segments)
    if size > MOST_CHARACTERS or len(segments) > MOST_SEGMENTS:
        raise InputError(
            f"At most {MOST_SEGMENTS:,} segments, of {MOST_CHARACTERS:,} characters in all, are checked at once. "
            "Give them in parts."
        )
    parts = [(place, *part) for place, segment in enumerate(segments) for part in _parts(*segment)]
    texts = [
        Message(source, target.rstrip(), pair.source, pair.target, "", 0, "") for _, (_, source), (_, target) in parts
    ]
    with slow_lane.turn(size > QUICK_CHARACTERS), current_terms(pair.project, proposed=proposed) as terms:
        found = list(check_texts(terms, texts, demands_preferred=preferred)) if texts else []
    dismissed, findings = set(pair.dismissals.values_list("fingerprint", flat=True) if found else ()), []
    for at, finding in found:
        if dismissed.isdisjoint((finding.id, finding.group, finding.rule)):
            place, (source_start, _), (target_start, _) = parts[at]
            whole = finding._replace(
                source=segments[place][0],
                target=segments[place][1],
                source_spans=[(start + source_start, end + source_start) for start, end in finding.source_spans],
                target_spans=[(start + target_start, end + target_start) for start, end in finding.target_spans],
            )
            findings.append((place, whole))
    return findings
