"""Match a file with its translation by name."""

import re
from pathlib import PurePosixPath

from lexicon.formats.language_codes import code_for_label
from mlcore.languages.keys import caseless_key

SEPARATORS = re.compile(r"[\s._()\[\]-]+")
REGION = re.compile(r"[a-z]{2}|han[st]|latn|cyrl|\d{3}")


def without_extension(path: str, extensions: tuple[str, ...]) -> str:
    path = caseless_key(path).removesuffix(".gz")
    suffix = PurePosixPath(path).suffix
    return path.removesuffix(suffix) if suffix in extensions else path


def without_language(path: str, language: str) -> str | None:
    """`ja/intro`, `intro.ja` and `Intro_ja-JP` give `intro`, less only the last tag; None when it has no such tag."""
    parts = [[word for word in SEPARATORS.split(part) if word] for part in path.split("/")]
    for words in reversed(parts):
        for at in reversed(range(len(words))):
            if code_for_label(words[at], (language,)):
                before, after = words[at - 1 : at] if at else [], words[at + 1 : at + 2]
                if before and before[0] == words[at]:  # The second half of fr-FR.
                    del words[at - 1 : at + 1]
                elif after and REGION.fullmatch(after[0]) and code_for_label(f"{words[at]}-{after[0]}", (language,)):
                    del words[at : at + 2]
                else:
                    del words[at]
                return "/".join(" ".join(words) for words in parts if words)
    return None


def loose_name(path: str) -> str:
    """Equal for names that differ only in their separators."""
    return "/".join(filter(None, (SEPARATORS.sub(" ", part).strip() for part in path.split("/"))))
