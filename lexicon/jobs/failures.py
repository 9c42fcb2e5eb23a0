"""Telling what went wrong, in words that a user can act on."""

import errno
import re

from mlcore.errors import InputError

DISK_FULL = "The disk that holds Termloom's data is full. Free some space, then retry."

# SQLite, PostgreSQL and Arrow give no error number; the last is NumPy's wording for a short write.
SIGNS_OF_A_FULL_DISK = re.compile(r"No space left|disk is full|quota exceeded|^\d+ requested and \d+ written")


def is_disk_full(error: Exception) -> bool:
    if isinstance(error, InputError):
        return False
    return getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or bool(
        SIGNS_OF_A_FULL_DISK.search(str(error))
    )


def expected_cause(error: Exception) -> str | None:
    """None for a fault of Termloom's own."""
    if isinstance(error, InputError):
        return str(error)
    if is_disk_full(error):
        return DISK_FULL
    if isinstance(error, MemoryError):
        return "The worker ran out of memory. Close other programs or use a larger machine, then retry."
    return None
