"""What the rest of Termloom asks of a language, answered for any language that is written with spaces."""

import pkgutil
import re
import unicodedata
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import regex

from mlcore.languages import shape
from mlcore.languages.frequencies import frequencies, has_frequencies
from mlcore.languages.grammar.base import LONGEST_WORD, WORDS_REMEMBERED, Grammar
from mlcore.languages.keys import normalized
from mlcore.languages.rows import row_for
from mlcore.languages.stop_lists import library_function_words
from mlcore.records import Span

if TYPE_CHECKING:
    from mlcore.languages.usage import Usage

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
PLAIN_WORD = r"\w++(?![-'’.:])"
"""Most tokens are such, so trying it first saves time."""
TERM_WORD = regex.compile(r"(?=.*\pL)[\pL\pM\pN\u200c\u200d]+(?:[-'][\pL\pM\pN]+)*")
LONGEST_PHRASE = 200
SPACE_BESIDE_UNSPACED = regex.compile(r"(?<=[^!-\u052f]) | (?=[^!-\u052f])")
SPACED_JOINER = regex.compile(r" ?([-']) ?")
MARK = regex.compile(r"[1-9]\d?|[a-z]")
NUMBER = regex.compile(r"\d{2,}")
GRAMMARS = {
    "": "base:Grammar", "arabic": "arabic:ArabicGrammar", "dutch": "germanic:GermanicGrammar",
    "english": "english:EnglishGrammar", "finnish": "finnish:FinnishGrammar", "german": "germanic:GermanGrammar",
    "romance": "romance:RomanceGrammar", "russian": "russian:RussianGrammar", "slavic": "slavic:SlavicGrammar",
    "turkish": "turkish:TurkishGrammar",
}  # fmt: skip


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


def is_overlong(text: str) -> bool:
    """Whether it is too long to be a term. The grammar is not asked about it, and nothing is remembered of it."""
    return len(text) > LONGEST_PHRASE or any(len(word) > LONGEST_WORD for word in text.split())


def _closed_up(words: list[str]) -> str:
    text = " ".join(words)
    return SPACED_JOINER.sub(r"\1", text) if len(words) > 1 and ("-" in text or "'" in text) else text


class Language:
    """A language as its row describes it. A subclass is only for a script that needs code to find its words."""

    spaced = True
    token_pattern = regex.compile(rf"{PLAIN_WORD}|{MARKUP}|{WORD}|\S")

    def __init__(self, code: str) -> None:
        self.code = code
        self.spaced = code not in UNSPACED
        self.row = row_for(code)
        self.compounds = self.row.compounds
        """Whether it writes a compound as one word."""
        if elided := [
            word[:-1] for word in self.row.function_words | self.row.links | self.row.joiners if word[-1] == "'"
        ]:
            elision = rf"""(?i:{"|".join(sorted(elided))})['’](?=[\w%{{<$«"])"""
            self.token_pattern = regex.compile(rf"{PLAIN_WORD}|{MARKUP}|{elision}|{WORD}|\S")
        self._spellings = (
            re.compile("|".join(f"({old})" for old, _ in self.row.spellings)) if self.row.spellings else None
        )
        self._plain = lru_cache(WORDS_REMEMBERED)(self._plain_spelling)

    @cached_property
    def grammar(self) -> Grammar:
        return pkgutil.resolve_name(f"mlcore.languages.grammar.{GRAMMARS[self.row.grammar]}")(self)

    @cached_property
    def function_words(self) -> frozenset[str]:
        """Keys of the words that never begin or end a term."""
        return (self._keys(self.row.function_words) or library_function_words(self)) | self.linking_words

    @cached_property
    def linking_words(self) -> frozenset[str]:
        """The function words that may stand inside a term, as in "table of contents" and "head and neck"."""
        return self._keys(self.row.links) | self.loose_words

    @cached_property
    def loose_words(self) -> frozenset[str]:
        """The linking words that more often join a free phrase, as in "number of rows", than a fixed term."""
        return self._keys(self.row.loose_links | self.row.joiners | self.row.conjunctions)

    @cached_property
    def general_words(self) -> frozenset[str]:
        """Modifiers such as "following" and "new": a phrase that has one at its edge is seldom a term."""
        return self.row.general_words

    @cached_property
    def noun_markers_before(self) -> frozenset[str]:
        """Words that show that what follows is a noun."""
        return self.row.before_nouns

    @cached_property
    def noun_markers_after(self) -> frozenset[str]:
        return self.row.after_nouns

    def _keys(self, words: frozenset[str]) -> frozenset[str]:
        return frozenset(map(self.key, words))

    def code_in(self, library_has: Callable[[str], bool]) -> str:
        """The code under which a library has this language, or nothing."""
        return next(filter(library_has, (self.code, *self.row.listed_as)), "")

    @property
    def has_frequencies(self) -> bool:
        return bool(self.code_in(has_frequencies))

    @cached_property
    def frequencies(self) -> dict[str, float]:
        return frequencies(self.code_in(has_frequencies)) if self.has_frequencies else {}

    @cached_property
    def rarest(self) -> float:
        """The frequency below which words are not listed."""
        return next(reversed(self.frequencies.values()), 0.0)

    def frequency(self, word: str) -> float:
        """A word's share of running text in the general language, or 0 if it is not listed. It takes a key."""
        listed = self.frequencies
        if share := listed.get(word) or (not word.isascii() and listed.get(self.fold(word).casefold())):
            return share
        if "-" not in word and "'" not in word:
            return 0.0
        # The lists split such words. The whole is rarer than its rarest part.
        parts = [NUMBER.sub(lambda digits: "0" * len(digits[0]), part) for part in regex.split("[-']", word) if part]
        return min(map(self.frequency, parts), default=0.0) * 0.01 ** (len(parts) - 1)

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
        if term.isalnum() and unicodedata.is_normalized("NFKC", term):
            return self.lower(term)
        words = self.lower(normalized(unescape(term))).split()
        return _closed_up(words) if self.spaced else "".join(words)

    def lower(self, text: str) -> str:
        return text.lower().replace("’", "'")

    def fold(self, word: str) -> str:
        """A key with the letters that writers interchange made one."""
        for letter, plain in self.row.letters:
            word = word.replace(letter, plain)
        return word

    def _plain_spelling(self, word: str) -> str:
        word = self.fold(word)
        if self._spellings:
            word = self._spellings.sub(lambda match: self.row.spellings[(match.lastindex or 0) - 1][1], word)
        return word.replace("-", "")

    def tidy(self, spelling: str) -> str:
        """A term without the spaces that a tokeniser put into it."""
        spelling = _closed_up(spelling.split())
        return spelling if self.spaced else SPACE_BESIDE_UNSPACED.sub("", spelling)

    def role(self, word: str) -> int:
        """The places in a term that a word, given as its key, may take: flags from `shape`."""
        if word in self.linking_words or word == "-":
            return shape.INSIDE
        if MARK.fullmatch(word) and (word.isdigit() or word in self.function_words):
            return shape.MARK
        if word in self.function_words or len(word) > LONGEST_WORD or not TERM_WORD.fullmatch(word):
            return shape.CODE_MARKS.get(word, 0)
        if word in self.row.prefixes:
            return shape.FIRST | shape.INSIDE
        return shape.LABEL if word in self.row.labels else shape.ANYWHERE

    def is_term(self, phrase: str) -> bool:
        """Whether a phrase has the shape of a term."""
        words = [self.key(phrase[start:end]) for start, end in self.spans(phrase)]
        is_lone_letter = len(words) == 1 and len(words[0]) == 1 and words[0] < "\u0530"
        return not is_lone_letter and shape.is_term([self.role(word) for word in words])

    def stem(self, word: str) -> str:
        """A word's key without its endings."""
        return self.fold(word)

    def lemma(self, word: str) -> str:
        """A word's key in its uninflected form."""
        return word

    def lemmas(self, word: str) -> frozenset[str]:
        """Readings of a word's key, to compare and not to show: two forms of one word have a reading in common."""
        return frozenset([word] if is_overlong(word) else map(self._plain, self.grammar.lemmas(word)))

    def words(self, term: str) -> list[str]:
        """The words or morphemes of a term's key."""
        key = self.key(term)
        if self.spaced and key.isalpha():
            return [key]
        return [key[start:end] for start, end in self.spans(key)]

    def entry_key(self, term: str) -> str:
        """Equal for a term's inflections and spellings, and seldom for anything else."""
        plain, entry_word = self._plain, self.grammar.entry_word
        return "".join([word if len(word) > LONGEST_WORD else plain(entry_word(word)) for word in self.words(term)])

    def variant_key(self, term: str) -> str:
        """Equal for spelling and inflection variants. It may over-merge, so a person can always split a group."""
        return self.key(term).replace("-", "").replace(" ", "")

    def base_form(self, term: str) -> str:
        """The key of the uninflected term. Unlike `variant_key`, it keeps spelling variants apart."""
        return self.key(term)

    def part_of_speech(self, term: str) -> str:
        """One of noun, verb, adjective, adverb and other; empty when the module cannot tell."""
        words = [] if is_overlong(term) else self.words(term)
        if len(words) != 1:
            return "noun" if self.noun_phrase(term) > 0.5 else ""
        return self.grammar.word_class(words[0])

    def sure_part_of_speech(self, term: str) -> str:
        """Empty unless the term can have no other, so that it may be suggested to a person."""
        if not self.spaced or is_overlong(term) or not self.is_term(term):
            return ""
        words = [token.text for token in self.tokenize(term)]
        name = self.grammar.sure_class(words[self.grammar.head(words)])
        return name if len(words) == 1 or (name == "noun" and self.noun_phrase(term) > 0.8) else ""

    def number(self, term: str) -> str:
        """Singular or plural; empty when the module cannot tell."""
        return "" if is_overlong(term) else self.grammar.number([token.text for token in self.tokenize(term)])

    def noun_phrase(self, term: str, usage: "Usage | None" = None) -> float:
        """How likely a phrase is to be a whole noun phrase, from 0 to 1."""
        words = () if is_overlong(term) else _term_words(self, term)
        return self.grammar.noun_phrase(words, usage) if words else 0.0


@lru_cache(maxsize=50_000)  # each target language's build asks about the same source terms
def _term_words(language: Language, term: str) -> tuple[str, ...]:
    return tuple(token.text for token in language.tokenize(term)) if language.is_term(term) else ()
