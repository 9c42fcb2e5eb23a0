"""Telling a Celery node that takes jobs from one that merely runs.

A node touches a file from within the loop that receives its jobs, so the pulse stops if that loop never starts,
hangs, or loses the broker.
"""

import threading
import time
from pathlib import Path
from typing import Any

BEAT_SECONDS = 1
# Counted in looks and not by the clock, which jumps when a laptop wakes. Workers look every two seconds.
LOOKS_TO_START, LOOKS_TO_FALL_SILENT = 45, 10


def keep_beating(consumer: Any, file: Path) -> None:
    def ask_the_loop() -> None:
        while True:
            consumer.call_soon(file.touch)
            time.sleep(BEAT_SECONDS)

    threading.Thread(target=ask_the_loop, daemon=True).start()


class Pulse:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.last_beat: int | None = None
        self.silent_looks = 0

    def look(self) -> None:
        beat = self.file.stat().st_mtime_ns if self.file.exists() else self.last_beat
        self.silent_looks = self.silent_looks + 1 if beat == self.last_beat else 0
        self.last_beat = beat

    @property
    def is_beating(self) -> bool:
        return self.last_beat is not None and self.silent_looks < LOOKS_TO_FALL_SILENT

    @property
    def is_awaited(self) -> bool:
        return self.last_beat is None and self.silent_looks < LOOKS_TO_START
