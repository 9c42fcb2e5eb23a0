"""The names of languages, scripts and territories.

language-data holds them in one module that takes 300 MB to import and is never freed. So a process of its own draws
what is needed from it, once, and that is cached.
"""

import json
import subprocess
import sys
from functools import cache
from itertools import product
from string import ascii_lowercase, ascii_uppercase

from language_data.names import code_to_names, name_to_code, normalize_name

from mlcore.cache import cached

SHORT_NAMES = {"Hans": "Simplified", "Hant": "Traditional", "bn": "Bengali", "HK": "Hong Kong", "MO": "Macao"}


def english_name(subtag: str) -> str:
    return SHORT_NAMES.get(subtag) or _names().get(subtag, [subtag])[0] or subtag


def code_named(kind: str, name: str, language: str) -> str:
    """The code of the language, script or territory that has exactly this name in a language, or "und" for any."""
    name = normalize_name(name)
    code = name_to_code(kind, name, language) or ""
    # The library also finds a name with anything after it, such as "English notes".
    if code and name_to_code(kind, name[:-1], language) == code:
        return code if name in map(normalize_name, _names().get(code, ())) else ""
    return code


@cache
def _names() -> dict[str, list[str]]:
    """Each code's English name, and then its others."""
    command = [sys.executable, "-P", "-m", __name__]
    return json.loads(bytes(cached("names.json", "language-data", lambda: subprocess.check_output(command))))


def _print_names() -> None:
    letters = [[ascii_lowercase] * 2, [ascii_lowercase] * 3, [ascii_uppercase] * 2, ["0123456789"] * 3]
    codes = ("".join(code) for each in [*letters, [ascii_uppercase, *[ascii_lowercase] * 3]] for code in product(*each))
    found = ((code, names) for code in codes if (names := code_to_names(code)))
    table = {code: [names.get("en", ""), *(set(names.values()) if len(code) == 2 else ())] for code, names in found}
    json.dump(table, sys.stdout)


if __name__ == "__main__":
    _print_names()
