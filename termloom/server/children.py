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

# On Windows a virtual environment's python.exe is a launcher, which stands between a child and its parent.
PARENT = "TERMLOOM_PARENT_PID"


def _kill_group(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)


def _start(command: list[str], shared_files: Sequence[int]) -> subprocess.Popen[bytes]:
    """In a group of its own, so that Ctrl-C reaches the parent alone."""
    environment = os.environ | {PARENT: str(os.getpid()), "PYTHONIOENCODING": "utf-8"}
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, env=environment, creationflags=flags)
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, env=environment, start_new_session=True, pass_fds=shared_files
    )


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
                self.processes[number] = _start(command, self.shared_files)
        return not died

    def descendants(self, number: int) -> list[psutil.Process]:
        try:
            return psutil.Process(self.processes[number].pid).children(recursive=True)
        except psutil.Error:
            return []

    def stop(self) -> None:
        theirs = [descendant for number in self.processes for descendant in self.descendants(number)]
        for process in self.processes.values():
            _kill_group(process.pid)
            process.kill()
            process.communicate()
        for descendant in theirs:  # Windows cannot kill a group
            with suppress(psutil.Error):
                descendant.kill()
        psutil.wait_procs(theirs, timeout=2)


def _wait_for_parent_to_end() -> None:
    if sys.platform == "win32":
        # A thread that waits on standard input there blocks every other thread that loads a library.
        with suppress(psutil.NoSuchProcess):
            psutil.Process(int(os.environ.get(PARENT) or os.getppid())).wait()
    else:
        os.read(sys.stdin.fileno(), 1)  # the parent holds the other end


def end_with_parent() -> None:
    """However the parent dies."""

    def wait() -> None:
        _wait_for_parent_to_end()
        _kill_group(os.getpid())
        psutil.Process().kill()  # an exit on Windows would unload libraries under the threads that are using them

    threading.Thread(target=wait, daemon=True).start()
