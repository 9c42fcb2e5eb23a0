from functools import cache

import regex

from mlcore.languages import shape
from mlcore.languages.base import MARKUP
from mlcore.languages.unspaced import FOREIGN_WORD, SCRIPT, UnspacedLanguage
from mlcore.languages.usage import Usage
from mlcore.records import Span

# By the first letter of jieba's tag.
PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adjective", "b": "adjective", "d": "adverb"}
GRAMMATICAL_TAGS = frozenset("cdeopruy")
AS_LAST_WORD = {"verb": 0.5, "adjective": 0.3, "adverb": 0.05, "other": 0.05}


@cache
def _simplified() -> dict[int, str]:
    """A table for `str.translate`, one character for one, so that offsets hold."""
    from opencc import OpenCC

    characters = [chr(code) for code in range(0x3400, 0xA000)]
    pairs = zip(characters, OpenCC("t2s").convert(" ".join(characters)).split(" "), strict=True)
    return {ord(old): new for old, new in pairs if new != old and len(new) == 1}


def _tags(text: str) -> list[str]:
    import rjieba  # loads its dictionary

    return [tag for _, tag in rjieba.tag(text)]


class Chinese(UnspacedLanguage):
    """Traditional characters are looked up as their Simplified forms, so either script works under any tag."""

    # Text from a PDF has a space wherever a line ended, even inside a word.
    token_pattern = regex.compile(rf"([{SCRIPT}](?: ?[{SCRIPT}]){{0,999}})|{MARKUP}|{FOREIGN_WORD}|\S")

    def fold(self, word: str) -> str:
        return word if word.isascii() else word.translate(_simplified())

    def split_run(self, run: str) -> list[Span]:
        import rjieba  # loads its dictionary

        places = [place for place, character in enumerate(run) if character != " "]
        words = rjieba.tokenize(self.fold(run.replace(" ", "")))
        return [(places[start], places[end - 1] + 1) for _, start, end in words]

    def role(self, word: str) -> int:
        role = super().role(self.fold(word))
        if role == shape.ANYWHERE and len(word) > 1 and self.script_run.fullmatch(word):
            tags = {tag[0] for tag in _tags(self.fold(word))}
            if tags == {"d"}:  # many such words modify nouns too: 長期, 即時
                return shape.FIRST | shape.INSIDE
            return 0 if tags <= GRAMMATICAL_TAGS else role
        return role

    def variant_key(self, term: str) -> str:
        return self.fold(super().variant_key(term))

    def part_of_speech(self, term: str) -> str:
        key = self.key(term)
        if not self.script_run.fullmatch(key):
            return ""
        tag = _tags(self.fold(key))[-1]
        return (
            "noun"
            if tag == "vn"
            else PARTS_OF_SPEECH.get(tag[0], "other" if self.fold(key) in self.function_words else "")
        )

    def noun_phrase(self, term: str, usage: Usage | None = None) -> float:
        """Most verbs serve as nouns too, the more so at the end of a longer term."""
        if not self.is_term(term):
            return 0.0
        chance = AS_LAST_WORD.get(self.part_of_speech(term), 1.0)
        return chance**0.5 if len(self.key(term)) > 3 else chance
