"""Requests that compute for seconds take turns, on threads that the server adds for them."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mlcore.errors import InputError

MOST_AT_ONCE = 12


class LaneIsFull(InputError):
    pass


class SlowLane:
    def __init__(self) -> None:
        self.lend_threads: Callable[[int], None] = lambda count: None
        """Told how many requests are in the lane, so that as many threads as before stay free for the others."""
        self._present, self._counting, self._working = 0, threading.Lock(), threading.Lock()

    def _count(self, change: int) -> None:
        with self._counting:
            if self._present + change > MOST_AT_ONCE:
                raise LaneIsFull(f"{MOST_AT_ONCE} large downloads are waiting already. Try again in a minute.")
            self._present += change
            self.lend_threads(self._present)

    @contextmanager
    def turn(self, is_slow: bool = True) -> Iterator[None]:
        if not is_slow:
            yield
            return
        self._count(1)
        try:
            with self._working:
                yield
        finally:
            self._count(-1)


slow_lane = SlowLane()
