"""What the memory has to say to the term base, for the home page."""

from typing import NamedTuple

from curation.translations.grid import Grid
from curation.translations.search import search_when_due
from lexicon.models import Project, User


class News(NamedTuple):
    fillable: int
    """Empty cells for which the memory has a translation."""
    sure: int
    """Those of them that one action accepts."""
    drifted: int
    """Filled cells where the memory is sure of a translation that the term base lacks."""
    is_complete: bool
    """Not while the memory is still being searched."""


def translation_news(project: Project, user: User) -> News:
    """In the person's languages."""
    grid = Grid(project, user, project.languages_of(user))
    is_complete = not search_when_due(grid)
    counts = grid.select().counts
    return News(counts["open"], counts["sure"], counts.get("drifted", 0), is_complete)
