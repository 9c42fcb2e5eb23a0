"""Thai, Lao, Khmer and Burmese, whose words ICU finds with its dictionaries."""

import regex

from mlcore.languages.base import MARKUP, WORD
from mlcore.languages.unspaced import UnspacedLanguage
from mlcore.records import Span

SCRIPT = r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
RUN = rf"[{SCRIPT}]{{1,1000}}"
FOREIGN_WORD = WORD.replace(r"\w", rf"[^\W{SCRIPT}]")
# A key has the vowel "am" in two parts, while the dictionaries have it whole.
WHOLE_VOWELS = {"\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}


class SoutheastAsianLanguage(UnspacedLanguage):
    script_run = regex.compile(RUN)
    token_pattern = regex.compile(rf"({RUN})|{MARKUP}|{FOREIGN_WORD}|\S")

    def split_run(self, run: str) -> list[Span]:
        from icu4py.breakers import WordBreaker  # a large library

        return list(WordBreaker(run, self.code).segments())

    def words(self, term: str) -> list[str]:
        whole = self.key(term)
        for parts, vowel in WHOLE_VOWELS.items():
            whole = whole.replace(parts, vowel)
        return [self.key(whole[start:end]) for start, end in self.spans(whole)]
