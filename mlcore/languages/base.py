"""What the rest of Termloom asks of a language, answered for any language that is written with spaces."""

import unicodedata
from typing import NamedTuple

import regex

# `&amp;` comes last, so that `&amp;lt;` decodes once.
MOSES_ESCAPES = {
    "&#124;": "|", "&bar;": "|", "&lt;": "<", "&gt;": ">", "&apos;": "'", "&quot;": '"',
    "&#91;": "[", "&#93;": "]", "&bra;": "[", "&ket;": "]", "@-@": "-", "&amp;": "&",
}  # fmt: skip
RIGHT_TO_LEFT = frozenset({"ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"})
TOKEN = regex.compile(r"\w+(?:[-'’]\w+)*|\S")
SPACED_JOINER = regex.compile(r" ?([-']) ?")


class Token(NamedTuple):
    text: str
    start: int
    end: int
    part_of_speech: str = ""


def unescape(text: str) -> str:
    """Undo the Moses tokeniser's escapes."""
    if "&" in text or "@-@" in text:
        for escape, character in MOSES_ESCAPES.items():
            text = text.replace(escape, character)
    return text


class Language:
    """The generic module. A language with its own module overrides what it knows better."""

    spaced = True
    function_words: frozenset[str] = frozenset()

    def __init__(self, code: str) -> None:
        self.code = code

    @property
    def direction(self) -> str:
        return "rtl" if self.code in RIGHT_TO_LEFT else "ltr"

    def tokenize(self, text: str) -> list[Token]:
        """Words and punctuation, with their offsets in `text`."""
        return [Token(match.group(), *match.span()) for match in TOKEN.finditer(text)]

    def key(self, term: str) -> str:
        """What terms are matched by, however they were tokenised."""
        words = unicodedata.normalize("NFKC", unescape(term)).lower().replace("’", "'").split()
        return SPACED_JOINER.sub(r"\1", " ".join(words)) if self.spaced else "".join(words)

    def words(self, term: str) -> list[str]:
        """The words or morphemes of a term's key."""
        return [token.text for token in self.tokenize(self.key(term))]

    def variant_key(self, term: str) -> str:
        """Equal for spelling and inflection variants. It may over-merge, so a person can always split a group."""
        return self.key(term).replace("-", "").replace(" ", "")

    def base_form(self, term: str) -> str:
        """The key of the uninflected term. Unlike `variant_key`, it keeps spelling variants apart."""
        return self.key(term)

    def part_of_speech(self, term: str) -> str:
        """One of noun, verb, adjective, adverb and other; empty when the module cannot tell."""
        return ""
