"""What the rest of Termloom asks of a language, answered for any language that is written with spaces."""

import unicodedata
from typing import NamedTuple

import regex

from mlcore.languages import shape
from mlcore.records import Span

# `&amp;` comes last, so that `&amp;lt;` decodes once.
MOSES_ESCAPES = {
    "&#124;": "|", "&bar;": "|", "&lt;": "<", "&gt;": ">", "&apos;": "'", "&quot;": '"',
    "&#91;": "[", "&#93;": "]", "&bra;": "[", "&ket;": "]", "@-@": "-", "&amp;": "&",
}  # fmt: skip
RIGHT_TO_LEFT = frozenset({"ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"})
UNSPACED = frozenset({"bo", "ja", "km", "ko", "lo", "my", "th", "zh"})
# Placeholders, tags and addresses are one token each, so that no word inside them can become a term.
MARKUP = (
    r"%(?:\(\w{1,60}\)|\d{1,2}\$)?[-#0+]?\d{0,3}(?:\.\d{1,2})?l{0,2}[a-zA-Z](?![a-zA-Z])|%[A-Za-z0-9_]{1,60}%?"
    r"|[$%#]?\{\{?[ -z|]{0,60}\}\}?|\$[A-Za-z0-9_]+|</?[A-Za-z][ -;=?-~]{0,200}>|&#?[A-Za-z0-9]{2,8};|\\[A-Za-z]+"
    r"|(?:https?|ftp)://[!#-&*-;=?-~]*[A-Za-z0-9/]"
)
WORD = r"\w+(?:(?:[-'’]|\.(?=[a-z0-9_])|::)\w+)*"
TERM_WORD = regex.compile(r"(?=.*\pL)[\pL\pM\pN\u200c\u200d]+(?:[-'][\pL\pM\pN]+)*")
MAX_WORD_LENGTH = 64
SPACE_BESIDE_UNSPACED = regex.compile(r"(?<=[^!-\u052f]) | (?=[^!-\u052f])")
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
    """Keys of the words that never begin or end a term."""
    linking_words: frozenset[str] = frozenset()
    """The function words that may stand inside a term, as in "table of contents"."""
    loose_words: frozenset[str] = frozenset()
    """The linking words that more often join a free phrase, as in "number of rows", than a fixed term."""
    general_words: frozenset[str] = frozenset()
    """Modifiers such as "following" and "new": a phrase that has one at its edge is seldom a term."""
    noun_markers_before: frozenset[str] = frozenset()
    """Words that show that what follows is a noun."""
    noun_markers_after: frozenset[str] = frozenset()
    token_pattern = regex.compile(rf"{MARKUP}|{WORD}|\S")

    def __init__(self, code: str) -> None:
        self.code = code
        self.spaced = code not in UNSPACED

    @property
    def direction(self) -> str:
        return "rtl" if self.code in RIGHT_TO_LEFT else "ltr"

    def tokenize(self, text: str) -> list[Token]:
        """Words and punctuation, with their offsets in `text`."""
        return [Token(text[start:end], start, end) for start, end in self.spans(text)]

    def spans(self, text: str) -> list[Span]:
        """The tokens' offsets alone, which is faster."""
        return [match.span() for match in self.token_pattern.finditer(text)]

    def key(self, term: str) -> str:
        """What terms are matched by, however they were tokenised."""
        words = unicodedata.normalize("NFKC", unescape(term)).lower().replace("’", "'").split()
        return SPACED_JOINER.sub(r"\1", " ".join(words)) if self.spaced else "".join(words)

    def tidy(self, spelling: str) -> str:
        """A term without the spaces that a tokeniser put into it."""
        spelling = SPACED_JOINER.sub(r"\1", " ".join(spelling.split()))
        return spelling if self.spaced else SPACE_BESIDE_UNSPACED.sub("", spelling)

    def role(self, word: str) -> int:
        """The places in a term that a word, given as its key, may take: flags from `shape`."""
        if word in self.linking_words or word == "-":
            return shape.INSIDE
        if word in self.function_words or len(word) > MAX_WORD_LENGTH or not TERM_WORD.fullmatch(word):
            return shape.CODE_MARKS.get(word, 0)
        return shape.INSIDE | shape.LAST if len(word) == 1 and word < "\u0530" else shape.ANYWHERE

    def is_term(self, phrase: str) -> bool:
        """Whether a phrase has the shape of a term."""
        return shape.is_term([self.role(self.key(phrase[start:end])) for start, end in self.spans(phrase)])

    def stem(self, word: str) -> str:
        """A word's key without its endings."""
        return word

    def words(self, term: str) -> list[str]:
        """The words or morphemes of a term's key."""
        key = self.key(term)
        return [key[start:end] for start, end in self.spans(key)]

    def variant_key(self, term: str) -> str:
        """Equal for spelling and inflection variants. It may over-merge, so a person can always split a group."""
        return self.key(term).replace("-", "").replace(" ", "")

    def base_form(self, term: str) -> str:
        """The key of the uninflected term. Unlike `variant_key`, it keeps spelling variants apart."""
        return self.key(term)

    def part_of_speech(self, term: str) -> str:
        """One of noun, verb, adjective, adverb and other; empty when the module cannot tell."""
        return ""
