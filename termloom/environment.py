"""Environment variables that need checking before the settings can use them."""

import os
import re

from mlcore.errors import InputError

ORIGIN = re.compile(r"https?://(?P<host>[a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?")


def whole_number(name: str, default: int, *, least: int = 0) -> int:
    text = os.environ.get(name, "").strip() or str(default)
    if not text.isdecimal() or int(text) < least:
        raise InputError(f"{name} must be a whole number, {least} or more; it is “{text}”.")
    return int(text)


def public_address() -> tuple[str, str]:
    """The address that people open, with no final slash, and its host. Without TERMLOOM_URL, this machine."""
    address = os.environ.get("TERMLOOM_URL", "").strip().rstrip("/").lower()
    if not address:
        return "", "localhost"
    if not (origin := ORIGIN.fullmatch(address)):
        raise InputError(f"TERMLOOM_URL must look like https://terms.example.org, with no path; it is “{address}”.")
    return address, origin["host"]
