"""The keys that any text is compared by, whatever its language. Each sets more aside than `caseless_key`.

The keys that depend on the language are methods of `Language`: `key`, `base_form`, `entry_key` and `variant_key`.
"""

import re
import unicodedata
from typing import Literal

import regex
from anyascii import anyascii

ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}])\pM+")
PILED_MARKS = regex.compile(r"([\pM\uff9e\uff9f]{30})[\pM\uff9e\uff9f]+")
JOINER = re.compile(r"[\s'-]+")
NO_LETTER = re.compile(r"[\W_]")
SOUNDS = str.maketrans("kzqsyjw", "cccciiv", "h'`-")
DOUBLED = re.compile(r"(.)\1+")
LONGEST_SOUND = 64


def normalized(text: str, form: Literal["NFC", "NFD", "NFKC"] = "NFKC") -> str:
    """Unicode's normal form. Sorting a letter's marks costs the square of their number, so it keeps only thirty."""
    return text if text.isascii() else unicodedata.normalize(form, PILED_MARKS.sub(r"\1", text))


def caseless_key(text: str) -> str:
    """Equal whatever the capitals, the width of the letters and the shape of the apostrophe."""
    return normalized(text).casefold().replace("’", "'")


def compact_key(text: str) -> str:
    """Without spaces, hyphens and apostrophes too, for searching: "E-Mail address" gives "emailaddress"."""
    return JOINER.sub("", caseless_key(text))


def letters_key(text: str) -> str:
    """Letters and digits alone, for keywords and abbreviations: "U.S." gives "us"."""
    return NO_LETTER.sub("", caseless_key(text))


def sound_key(word: str) -> str:
    """Alike for cognates in any script: Resektion, resection and резекция."""
    letters = anyascii(word).lower().replace("ph", "f").replace("x", "c").translate(SOUNDS)
    return DOUBLED.sub(r"\1", letters)[:LONGEST_SOUND]


def unaccented(text: str) -> str:
    """Only Latin and Greek letters lose their marks. In other scripts a mark makes another letter."""
    return text if text.isascii() else ACCENT.sub("", normalized(text, "NFD"))
