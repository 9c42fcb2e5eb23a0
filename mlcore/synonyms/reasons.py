"""Why a member is suggested, in a few plain words."""

from enum import IntFlag, auto

import numpy as np

from mlcore.synonyms.features import SetFeatures
from mlcore.synonyms.matrices import Positions
from mlcore.synonyms.reranking import Mask

NAMES = ("{source}", "{target}")
MOST_REASONS = 2


class Clue(IntFlag):
    """Likenesses to the seed. Each is followed by its counterpart on the target side."""

    SOURCE_SPELLING = auto()
    TARGET_SPELLING = auto()
    SOURCE_PART = auto()
    TARGET_PART = auto()
    SOURCE_WHOLE = auto()
    TARGET_WHOLE = auto()
    SOURCE_DICTIONARY = auto()
    TARGET_DICTIONARY = auto()
    SOURCE_TRANSLATIONS = auto()
    TARGET_TRANSLATIONS = auto()
    SOURCE_WORD = auto()
    TARGET_WORD = auto()


WORDING = (
    (Clue.SOURCE_DICTIONARY, "the dictionary links its {} term to the seed"),
    (Clue.SOURCE_PART, "{} term is part of the seed's"),
    (Clue.SOURCE_WHOLE, "{} term contains the seed's"),
    (Clue.SOURCE_SPELLING, "{} term is spelled like the seed's"),
    (Clue.SOURCE_TRANSLATIONS, "{} term is translated like the seed's"),
    (Clue.SOURCE_WORD, "{} term shares a word with the seed's"),
)


def clues(features: SetFeatures) -> Positions:
    found = features.columns(np.array([features.candidates.seed]))
    flags = np.zeros(len(features), np.intp)
    for shift, side in enumerate(("source", "target")):
        kept, known = found[f"{side}_stems_kept"][0], found[f"{side}_stems_known"][0]
        listed = found.get(f"{side}_dictionary_member_gives", np.zeros((1, len(features))))[0]
        for clue, holds in (
            (Clue.SOURCE_SPELLING, found[f"{side}_edit"][0] >= 0.7),
            (Clue.SOURCE_PART, (known > 0.99) & (kept < 0.99)),
            (Clue.SOURCE_WHOLE, (kept > 0.99) & (known < 0.99)),
            (Clue.SOURCE_DICTIONARY, listed > 0.99),
            (Clue.SOURCE_TRANSLATIONS, found[f"{side}_translations"][0] >= 0.3),
            (Clue.SOURCE_WORD, kept > 0),
        ):
            flags |= holds * (clue.value << shift)
    return flags


def reason(member: int, seed: int, terms: Positions, variants: Positions, flags: int, yes: Mask) -> str:
    """`{source}` and `{target}` stand for the names of the languages."""
    if member == seed:
        return "the seed"
    others = yes.copy()
    others[member] = False
    same = terms[:, member] == terms[:, seed]
    alike = variants == variants[:, member, None]
    if alike[:, seed].all():
        exact = [f"same {name} term" for name, holds in zip(NAMES, same, strict=True) if holds]
        return "; ".join([*exact, "spelling variant of the seed"][-MOST_REASONS:])
    if (alike.all(axis=0) & others).any():
        return "spelling variant of a confirmed synonym"
    strong, weak = [], []
    for side, name in enumerate(NAMES):
        if same[side]:
            strong.append(f"same {name} term")
        elif alike[side, seed]:
            strong.append(f"{name} term is a variant of the seed's")
        elif (alike[side] & others).any():
            strong.append(f"shares its {name} term with a confirmed synonym")
        else:
            weak += [wording.format(name) for clue, wording in WORDING if flags & (clue.value << side)][:1]
    return "; ".join((strong + weak)[:MOST_REASONS]) or "linked to the seed only through other translations"
