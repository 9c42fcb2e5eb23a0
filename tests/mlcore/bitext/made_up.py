"""A seeded made-up language pair whose true map and lexicon are known."""

import random
import re
from itertools import accumulate

import numpy as np

from mlcore.bitext import map_bitext
from mlcore.languages import get_language

LANGUAGES = get_language("xx"), get_language("yy")


def _words(syllables, count, seed):
    chance, words = random.Random(seed), {}
    while len(words) < count:
        words["".join(chance.choices(syllables, k=2 + min(len(words) // 40, chance.randrange(3))))] = None
    return list(words)


_SOURCE = _words([c + v for c in "bdgmn" for v in "aou"], 600, 1)
_TARGET = _words([c + v for c in "lrstf" for v in "eiy"], 600, 2)
_WEIGHTS = list(accumulate(1 / (rank + 3) for rank in range(600)))
TRANSLATION = {word: word + "s" if n % 8 == 7 else _TARGET[n] for n, word in enumerate(_SOURCE)}
"""One word in eight is a cognate."""
UNLIKE_TRANSLATION = dict(zip(_SOURCE, _TARGET, strict=True))


def sentences(count, seed=0, translation=TRANSLATION):
    """Pairs in which two neighbours change places and a word may go untranslated."""
    chance, pairs = random.Random(seed), []
    for _ in range(count):
        source = chance.choices(_SOURCE, cum_weights=_WEIGHTS, k=chance.randint(4, 22))
        target = [translation[word] for n, word in enumerate(source) if n < 3 or chance.random() > 0.05]
        at = chance.randrange(len(target) - 1)
        target[at : at + 2] = target[at + 1], target[at]
        pairs.append(tuple(" ".join(words).capitalize() + "." for words in (source, target)))
    return pairs


class Bitext:
    """Pairs run together. An empty side is an omission."""

    def __init__(self, pairs, width=None):
        sides = [[f"{pair[side]} " if pair[side] else "" for pair in pairs] for side in (0, 1)]
        self.texts = ["".join(side) for side in sides]
        if width:
            self.texts = [re.sub(rf"(.{{1,{width}}}) ", "\\1\n", text) for text in self.texts]
        self.starts = np.array([[0, *accumulate(map(len, side))] for side in sides]).T
        self.gold = self.starts[:-1][[all(pair) for pair in pairs]]

    def map(self, **options):
        return map_bitext(*self.texts, *LANGUAGES, **options)

    def share_right(self, bitext_map):
        corners = bitext_map.points[np.argsort(bitext_map.points[:, 0], kind="stable")]
        return np.mean(np.abs(np.interp(self.gold[:, 0] + 0.01, *corners.T) - self.gold[:, 1]) <= 15)


def without(pairs, side, first, last):
    return [(("", pair[1]), (pair[0], ""))[side] if first <= n < last else pair for n, pair in enumerate(pairs)]
