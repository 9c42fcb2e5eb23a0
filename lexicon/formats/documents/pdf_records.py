"""What is taken from a PDF's pages."""

from typing import NamedTuple


class Line(NamedTuple):
    """In points from the top left corner of the page as it is shown."""

    text: str
    left: float
    right: float
    baseline: float
    size: float


class Page(NamedTuple):
    height: float
    has_image: bool
    lines: list[Line]
