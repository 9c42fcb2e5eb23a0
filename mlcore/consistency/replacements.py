"""What to offer in place of the words that a translator used."""

from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel, Prefix

from mlcore.consistency.inflection import readings_of
from mlcore.consistency.prose import GAP, without_access_key
from mlcore.languages import Language
from mlcore.records import Span

WORD_OR_SIGN = regex.compile(r"[^\W\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+|.", regex.DOTALL)


class Edit(NamedTuple):
    """Of a translation's plain text. It replaces at least one character."""

    start: int
    end: int
    text: str

    def touches(self, spans: Iterable[Span]) -> bool:
        return any(self.start < end and self.end > start for start, end in spans)


def edited(text: str, edits: Iterable[Edit]) -> str:
    for start, end, words in sorted(edits, reverse=True):
        text = text[:start] + words + text[end:]
    return text


def suggested(language: Language, used: str, expected: str) -> str:
    """The expected term with the capital and access key of the words used, and their ending if a dictionary has it."""
    plain = without_access_key(used)
    term = _with_ending(language, plain, expected)
    if plain[:1].isupper() and not plain.isupper() and expected.islower():
        term = term[0].upper() + term[1:]
    return with_access_key(term, "_", used.partition("_")[2][:1]) if plain != used else term


def with_access_key(words: str, mark: str, letter: str) -> str:
    """Before the same letter as it was, or else before the first."""
    at = next((at for at, own in enumerate(words) if own.lower() == letter.lower()), 0)
    return words[:at] + mark + words[at:]


def _with_ending(language: Language, used: str, expected: str) -> str:
    if not (used.isalpha() and expected.isalpha()):
        return expected
    key, base = language.key(used), language.base_form(used)
    stem = Prefix.similarity(key, base)
    if key == base or not expected.endswith(base[stem:]):
        return expected
    form = expected.removesuffix(base[stem:]) + key[stem:]
    is_form = not readings_of(language, language.key(form)).isdisjoint(readings_of(language, language.key(expected)))
    return form if is_form and language.grammar.listed(form) else expected


def differences(old: str, new: str) -> list[Edit]:
    """What to replace in `old`, by whole words. Words that are only put in are joined to a neighbour."""
    before, after = WORD_OR_SIGN.findall(old), WORD_OR_SIGN.findall(new)
    starts = [0, *accumulate(map(len, before))]
    stretches: list[list[int]] = []
    for step in Indel.opcodes(before, after):
        stretch = [step.src_start, step.src_end, step.dest_start, step.dest_end]
        if step.tag == "equal":
            continue
        between = before[stretches[-1][1] : step.src_start] if stretches else []
        # Two insertions must not be joined to the same neighbour.
        is_shared = len(between) == 1 and step.tag == "insert" and stretches[-1][0] == stretches[-1][1]
        if stretches and (is_shared or not "".join(between).strip()):
            stretches[-1][1::2] = stretch[1::2]
        else:
            stretches.append(stretch)
    changes = []
    for first, last, new_first, new_last in stretches:
        back, on = (0, 0) if first < last else (0, 1) if last < len(before) and before[last] != GAP else (1, 0)
        changes.append(Edit(starts[first - back], starts[last + on], "".join(after[new_first - back : new_last + on])))
    return changes
