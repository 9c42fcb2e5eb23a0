"""Languages whose words a segmenter has to find."""

import regex

from mlcore.languages.base import MARKUP, WORD, Language
from mlcore.records import Span

SCRIPT = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ーｰﾞﾟ\u3099\u309a"
# Segmenters refuse, or slow down on, very long input.
RUN = rf"[{SCRIPT}]{{1,1000}}"
FOREIGN_WORD = WORD.replace(r"\w", rf"[^\W{SCRIPT}]")


class UnspacedLanguage(Language):
    """Only runs of the language's own script go to the segmenter, so that Latin words, identifiers and placeholders
    come out as they do on the other side of the corpus."""

    script_run = regex.compile(RUN)
    token_pattern = regex.compile(rf"({RUN})|{MARKUP}|{FOREIGN_WORD}|\S")

    def split_run(self, run: str) -> list[Span]:
        raise NotImplementedError

    def spans(self, text: str) -> list[Span]:
        spans: list[Span] = []
        for match in self.token_pattern.finditer(text):
            at, end = match.span()
            if match.lastindex and end - at > 1:
                spans += [(at + start, at + stop) for start, stop in self.split_run(match.group()) if stop > start]
            else:
                spans.append((at, end))
        return spans
