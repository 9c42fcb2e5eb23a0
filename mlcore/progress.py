from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Takes a stage in plain words and the share of the whole work done, 0 to 1. It may raise to cancel the work."""


def silent(stage: str, done: float) -> None:
    """The progress callback of a caller who is not watching."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Report a step's own 0 to 1 as the stretch from `start` to `end` of a larger piece of work."""
    return lambda stage, done: progress(stage, start + (end - start) * done)
