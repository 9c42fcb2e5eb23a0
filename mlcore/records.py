"""Plain records that pass between readers, builds, the classifier and the application."""

from typing import Literal, NamedTuple

Side = Literal["source", "target"]
Span = tuple[int, int]
"""Start and end, in code points."""


class Segment(NamedTuple):
    """One pair of a corpus, as written, with where it came from."""

    source: str
    target: str
    file: str = ""
    unit: str = ""
    """The line number or the unit's id."""
    source_tokens: str | None = None
    """The user's own tokens, space-separated and perhaps Moses-escaped; None when the build tokenises."""
    target_tokens: str | None = None
    links: str | None = None
    """Zero-based Pharaoh links between those tokens; None when the build aligns."""


class Candidate(NamedTuple):
    """A member of a candidate set, with the figures that it was found with."""

    source: str
    target: str
    step: int | None = None
    """The walk step that reached it; None for a pair that no walk found."""
    frequency: int | None = None
    forward_probability: float | None = None
    """p(target | source)"""
    backward_probability: float | None = None
    """p(source | target)"""
    parent: int | None = None
    """The position, in the same list, of the member whose term the walk expanded to reach this one."""
