"""Why two texts cannot be mapped, in words for the person who brought them."""

from mlcore.bitext.maps import BitextMap
from mlcore.bitext.runs import Run, evidence
from mlcore.bitext.space import Space
from mlcore.bitext.tokens import width_of
from mlcore.errors import InputError

MOST_CHARACTERS = 200_000_000
"""In one pair of documents."""
MOST_UNEQUAL = 5
SHORT_TEXT = 200
LEAST_MAPPED = 0.3
"""Of the shorter text."""
LEAST_EVIDENCE = 0.12
"""For each token of the shorter text. Sentence ends and commas let some path through any two texts, but it earns
under 0.1 a token; a translation earns 0.3 or more."""
FREE_TOKENS = 100
"""A few sentences cannot prove that they are translations, so they get the benefit of the doubt."""
LONGEST_WORD = 10
"""In steps. A text without spaces is not a short one."""
MOST_UNTRANSLATED = 0.95

SAME = (
    "The two documents are the same text, or nearly: nothing in them is translated. Check that one is the translation."
)
UNRELATED = (
    "These documents do not look like translations of each other: too little of one could be found in the other. "
    "Check the pairing and the languages. If they are right, a dictionary may help to match them."
)


def amount_of_text(text: str) -> float:
    """A length that can be compared between scripts, from a sample."""
    sample = text[:: len(text) // 5000 + 1]
    return (width_of("".join(sample.split())) - 1) * len(text) / len(sample)


def at_a_glance(source_text: str, target_text: str) -> InputError | None:
    for side, text in (("source", source_text), ("target", target_text)):
        if not any(map(str.isalnum, text)):
            return InputError(f"The {side} document is empty: it has no words.")
        if "\0" in text:
            return InputError(f"The {side} document is binary data, not text.")
    if len(source_text) + len(target_text) > MOST_CHARACTERS:
        return InputError(f"The two documents hold more than {MOST_CHARACTERS:,} characters. Split them into parts.")
    if source_text.strip() == target_text.strip():
        return InputError(SAME)
    shorter, longer = sorted(map(amount_of_text, (source_text, target_text)))
    if longer > max(MOST_UNEQUAL * shorter, SHORT_TEXT):
        return InputError(
            f"The documents are too unequal in length to be translations of each other ({len(source_text):,} and "
            f"{len(target_text):,} characters). Check the pairing, or cut the longer to the translated part."
        )
    return None


def of_map(space: Space, runs: list[Run], bitext_map: BitextMap) -> InputError | None:
    mapped = max(
        sum(run.x[-1] - run.x[0] for run in runs) / (len(space.x) - 1),
        sum(run.y[-1] - run.y[0] for run in runs) / (len(space.y) - 1),
    )
    to_prove = min(max(len(axis), axis.steps[-1] / LONGEST_WORD) for axis in space) - FREE_TOKENS
    if mapped < LEAST_MAPPED or (to_prove > 0 and evidence(runs) < LEAST_EVIDENCE * to_prove):
        return InputError(UNRELATED)
    if bitext_map.untranslated > MOST_UNTRANSLATED * bitext_map.coverage:
        return InputError(SAME)
    return None
