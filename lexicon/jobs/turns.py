"""Leaving SQLite's one write lock free for others."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from django.db import connection

# SQLite keeps no queue of writers. One that waits tries again every 100 ms, and misses any shorter gap.
PAUSE_SECONDS = 0.15
TURN_SECONDS = 1.0


class TakingTurns:
    """A wrapper for `connection.execute_wrapper` that pauses a run of transactions once a second."""

    def __init__(self) -> None:
        self.turn_began = self.last_held = 0.0

    def __call__(self, execute: Callable[..., Any], sql: str, values: Any, many: bool, context: Any) -> Any:
        if sql.startswith("BEGIN") and (now := time.monotonic()) - self.turn_began > TURN_SECONDS:
            time.sleep(max(0.0, PAUSE_SECONDS - (now - self.last_held)))
            self.turn_began = time.monotonic()
        try:
            return execute(sql, values, many, context)
        finally:
            if context["connection"].in_atomic_block:
                self.last_held = time.monotonic()


def taking_turns() -> AbstractContextManager[None]:
    """For this thread's connection."""
    return connection.execute_wrapper(TakingTurns())
