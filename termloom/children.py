"""Child processes that are started again when they die, and that never outlive their parent."""

import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

import psutil

logger = logging.getLogger(__name__)


def _kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


class Children:
    """Each command is a module of this package with its arguments. It must call `end_with_parent`."""

    def __init__(self, commands: Sequence[Sequence[object]], shared_files: Sequence[int] = ()) -> None:
        # Without -P, a file in the current folder could stand in for any module.
        self.commands = [[sys.executable, "-P", "-m", *map(str, command)] for command in commands]
        self.shared_files = shared_files
        self.processes: dict[int, subprocess.Popen[bytes]] = {}

    def start_missing(self) -> bool:
        """Returns whether none had died."""
        died = [number for number, process in self.processes.items() if process.poll() is not None]
        for number in died:
            process = self.processes.pop(number)
            logger.warning("%s ended with status %s, and starts again", self.commands[number][3], process.returncode)
            _kill_group(process.pid)  # its own children would carry on unwatched
            process.communicate()
        for number, command in enumerate(self.commands):
            if number not in self.processes:
                self.processes[number] = subprocess.Popen(
                    command, stdin=subprocess.PIPE, start_new_session=True, pass_fds=self.shared_files
                )
        return not died

    def stop(self) -> None:
        theirs: list[psutil.Process] = []
        for process in self.processes.values():
            with suppress(psutil.NoSuchProcess):
                theirs += psutil.Process(process.pid).children(recursive=True)
            _kill_group(process.pid)
            process.communicate()  # closes its input, which is its cue where there are no process groups
        psutil.wait_procs(theirs, timeout=2)


def end_with_parent() -> None:
    """The parent holds this process's input open, so the input ends when the parent does, however it dies."""

    def wait() -> None:
        os.read(sys.stdin.fileno(), 1)
        _kill_group(os.getpid())
        os._exit(0)

    threading.Thread(target=wait, daemon=True).start()
