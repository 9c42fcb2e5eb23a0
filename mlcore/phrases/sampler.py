"""Bayesian word alignment by collapsed Gibbs sampling: a lexical model, then jumps, then fertility.

The models are those of Östling and Tiedemann (2016), "Efficient word alignment with Markov chain Monte Carlo". Here the
two directions are sampled in turn, each favouring the other's links, and the passes vote on the result.
"""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mlcore.corpus.arrays import group, pair_codes, starts_of
from mlcore.phrases.hints import Hinter
from mlcore.phrases.sweep import FERTILITIES, REACH, sweep
from mlcore.phrases.vocabulary import StemPairs, Vocabulary

SEED = 1
LEXICAL_PRIOR = 0.001
"""How often a word that is seen once counts as linked to any other."""
UNLINKED_CONTENT, UNLINKED_FUNCTION = 0.2, 0.8
"""The odds against a word having a link."""
AGREEMENT = 6.0
"""How much likelier a link is when the other direction has it too."""
# How many tokens' worth a word's fertility takes from its kind, and a bond's jumps from all bonds.
FERTILITY_PRIOR, JUMP_PRIOR = 16, 200
USUAL_FERTILITY = np.array([2, 8, 2, 1, 0.3, 0.1, 0.03, 0.01])
USUAL_JUMPS = 0.5 + 100 / (1 + np.abs(np.arange(-REACH, REACH) - 1)) ** 2
ANY_JUMP = 0.2
BONDS, HABITUAL_SHARE = 8, 0.25
EFFORT, FEWEST_PASSES, MOST_PASSES, LONGEST_CHAIN = 18_000, 8, 96, 16


class Model(IntEnum):
    """Each adds to the one before."""

    LEXICAL = 0
    JUMPS = 1
    FERTILITY = 2


class Choices(NamedTuple):
    """For each token, the place of its word in the other sentence, from 1 or 0 for none, and its per cent of votes."""

    places: np.ndarray
    certainties: np.ndarray


def _bonds(side: Vocabulary) -> np.ndarray:
    """How each token is tied to the one before: which of the two are content words, and whether they often meet.

    Each kind of bond has jumps of its own, so the words of a term tend to stay together on the other side.
    """
    words, before = side.tokens, np.roll(side.tokens, 1)
    bigrams = group(pair_codes(before, words))[1]
    habitual = np.bincount(bigrams)[bigrams] - 1 >= HABITUAL_SHARE * np.minimum(side.counts[before], side.counts[words])
    bonds = (4 * habitual + 2 * side.is_content[before] + side.is_content[words]).astype(np.uint8)
    bonds[side.starts[:-1]] = 0
    return bonds


class _Direction:
    """Links each token of `linked` to at most one of `given`.

    `places` has the links in the order of the text, and `partners` their given words in the order of `visits`; the word
    after the last stands for no link. `totals` counts the links of each given word, and `loads` of each given token.
    """

    def __init__(self, given: Vocabulary, linked: Vocabulary) -> None:
        self.given, self.linked, self.bonds = given, linked, _bonds(linked)
        order = np.sort(pair_codes(linked.tokens, np.arange(len(linked.tokens)))).astype(np.int32)
        sentences = np.repeat(np.arange(len(linked.starts) - 1, dtype=np.int32), np.diff(linked.starts))[order]
        # For each token, word by word: its position, its sentence's bounds, and the given sentence's start and length.
        bounds = linked.starts[:-1], linked.starts[1:], given.starts[:-1], np.diff(given.starts)
        self.visits = np.column_stack([order, np.stack(bounds, axis=1).astype(np.int32)[sentences]])
        self.visit_starts = starts_of(linked.counts)
        self.priors = (LEXICAL_PRIOR * np.sqrt(linked.counts)).astype(np.float32)
        self.unlinked_odds = np.where(linked.is_content, UNLINKED_CONTENT, UNLINKED_FUNCTION)
        self.places = np.zeros(len(order), np.uint8)

    def take_hints(self, hints: StemPairs) -> None:
        words, _, weights = hints.where(np.argsort(hints.second, kind="stable"))
        starts = starts_of(np.bincount(hints.second, minlength=len(self.priors)))
        # In 64ths, so that adding and taking away links leaves no rounding error.
        self.hints = words.astype(np.uint32), (np.ceil(weights * 64) / 64).astype(np.float32), starts

    def restart(self, random: np.random.Generator) -> None:
        positions, firsts, lengths = self.visits[:, 0], self.visits[:, 3], self.visits[:, 4]
        offsets = (random.random(len(lengths)) * lengths).astype(np.int32)
        self.places[positions], self.partners = offsets + 1, self.given.tokens[firsts + offsets]
        self.loads = np.bincount(firsts + offsets, minlength=len(self.given.tokens)).astype(np.uint8)
        self.totals = np.bincount(self.partners, minlength=len(self.given.counts) + 1) + float(self.priors.sum())
        self.seen_jumps = np.zeros((BONDS, 2 * REACH))

    def linked_words(self) -> np.ndarray:
        """Two rows: the given and the linked word of each link between content words."""
        words = np.repeat(np.arange(len(self.priors), dtype=np.uint32), self.linked.counts)
        kept = np.append(self.given.is_content, False)[self.partners] & self.linked.is_content[words]
        return np.stack([self.partners[kept], words[kept]])

    def _jumps(self) -> np.ndarray:
        """For each kind of bond, the probability of each jump."""
        usual = self.seen_jumps.sum(axis=0) + USUAL_JUMPS
        jumps = self.seen_jumps + JUMP_PRIOR * usual / usual.sum()
        return (jumps / jumps.sum(axis=1, keepdims=True)).astype(np.float32)

    def _fertilities(self) -> np.ndarray:
        """How many tokens of each given word have each load, with the prior of the word's kind."""
        kinds = self.given.kinds
        cells = self.given.tokens * np.int64(FERTILITIES) + np.minimum(self.loads, FERTILITIES - 2)
        table = np.bincount(cells, minlength=len(kinds) * FERTILITIES).reshape(-1, FERTILITIES)
        usual = np.stack([np.bincount(kinds, column / self.given.counts) for column in table.T], 1) + USUAL_FERTILITY
        return table + (FERTILITY_PRIOR * usual / usual.sum(axis=1, keepdims=True))[kinds]

    def draw(self, model: Model, opposite: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """Draw every link again, given the other direction's places. Returns each token's likeliest place."""
        jumps = self._jumps() if model >= Model.JUMPS else np.full(self.seen_jumps.shape, ANY_JUMP, np.float32)
        # Against counts this large, every load is as likely as the next.
        fertilities = self._fertilities() if model >= Model.FERTILITY else np.full((len(self.totals), FERTILITIES), 1e9)
        likeliest, self.seen_jumps = np.empty_like(self.places), np.zeros_like(self.seen_jumps)
        sweep(
            self.visits, self.visit_starts, self.bonds, self.priors, self.unlinked_odds, self.given.tokens,
            *self.hints,
            self.places, self.partners, self.totals, self.loads, fertilities,
            jumps.ravel(), jumps[:, ::-1].ravel(), opposite, np.array([1, AGREEMENT], np.float32),
            random.random(len(self.places), np.float32), likeliest, self.seen_jumps.ravel(),
            *(np.zeros(size, np.float32) for size in (len(self.totals), len(self.loads), REACH)),
        )  # fmt: skip
        return likeliest


def _schedule(tokens: int) -> list[list[Model]]:
    """The model of each pass of each chain. Little text needs many passes, and gains from starting afresh."""
    passes = int(np.clip(EFFORT / np.sqrt(tokens), FEWEST_PASSES, MOST_PASSES))
    chains = -(-passes // LONGEST_CHAIN)
    length = passes // chains
    early = [Model.LEXICAL] * (length // 4) + [Model.JUMPS] * (length // 4)
    return [early + [Model.FERTILITY] * (length - len(early))] * chains


def _majority(votes: list[np.ndarray]) -> Choices:
    """Each token's most frequent place; of equally frequent ones, the latest."""
    stacked = np.stack(votes)
    places, most = np.zeros((2, stacked.shape[1]), np.uint8)
    for vote in stacked:
        support = (stacked == vote).sum(axis=0, dtype=np.uint8)
        places, most = np.where(support >= most, vote, places), np.maximum(support, most)
    return Choices(places, (most * np.uint16(100) // len(votes)).astype(np.uint8))


def sample_links(
    first: Vocabulary, second: Vocabulary, hinter: Hinter, report: Callable[[float], None]
) -> tuple[Choices, Choices]:
    """The choices of the tokens of `second`, then of `first`. No sentence may be empty or have over 254 tokens."""
    random = np.random.default_rng(SEED)
    directions = forward, backward = _Direction(first, second), _Direction(second, first)

    def take_hints(hints: StemPairs) -> None:
        forward.take_hints(hints)
        backward.take_hints(hints.reversed())

    take_hints(hinter.beforehand)
    chains, votes = _schedule(len(first.tokens) + len(second.tokens)), (list[np.ndarray](), list[np.ndarray]())
    for chain, models in enumerate(chains):
        for direction in directions:
            direction.restart(random)
        for done, model in enumerate(models):
            report((chain + done / len(models)) / len(chains))
            if chain == 0 and done == models.index(Model.FERTILITY):
                take_hints(hinter.after(*np.hstack([forward.linked_words(), backward.linked_words()[::-1]])))
            for direction, other, cast in zip(directions, directions[::-1], votes, strict=True):
                likeliest = direction.draw(model, other.places, random)
                if model == Model.FERTILITY:
                    cast.append(likeliest)
    return _majority(votes[0]), _majority(votes[1])
