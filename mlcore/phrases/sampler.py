"""Bayesian word alignment by collapsed Gibbs sampling: a lexical model, then jumps, then fertility.

The models are those of Östling and Tiedemann (2016), "Efficient word alignment with Markov chain Monte Carlo". Here the
two directions are sampled in turn and each favours the other's links, and tokens are visited word by word, so that the
translation counts in use are one dense row and no table of all word pairs is kept.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numba import njit

from mlcore.corpus.arrays import starts_of

Array = np.ndarray

SEED = 1
LEXICAL_PRIOR = 0.001
UNLINKED_ODDS = 0.25, 0.05
AGREEMENT = 4.0
"""How much likelier a link is when the other direction has it too."""
FERTILITIES = 8
FERTILITY_PRIOR = 4.0
"""How many tokens' worth a word's fertility takes from other words of its kind."""
REACH = 256
"""More than any jump. Places are stored in a byte."""
USUAL_FERTILITY = np.array([2, 8, 2, 1, 0.3, 0.1, 0.03, 0.01])
USUAL_JUMPS = 0.5 + 100 / (1 + np.abs(np.arange(-REACH, REACH) - 1)) ** 2
LEXICAL_SPREAD = 5.0
LEXICAL, JUMPS, FERTILITY = range(3)
WORK = 20_000
FEWEST_PASSES, MOST_PASSES, LONGEST_CHAIN = 8, 96, 16


class Sentences(NamedTuple):
    """One side: `words` are numbers, sentence n is `words[starts[n]:starts[n + 1]]`, and `kinds` has a small number
    for each word. Words of one kind are expected to have as many words opposite them."""

    words: np.ndarray
    starts: np.ndarray
    kinds: np.ndarray


class Hints(NamedTuple):
    """Pairs of words, each of which counts as linked `weights` times before any text is seen."""

    first: np.ndarray
    second: np.ndarray
    weights: np.ndarray


@njit(cache=True, nogil=True, error_model="numpy")
def _sweep(
    visits: Array, visit_starts: Array, hint_words: Array, hint_weights: Array, hint_starts: Array, given: Array,
    partners: Array, places: Array, opposite: Array, agreement: Array, unlinked_odds: Array, totals: Array,
    loads: Array, fertilities: Array, jumps: Array, jumps_back: Array, seen_jumps: Array, draws: Array,
    likeliest: Array, counts: Array, appeals: Array, weights: Array,
) -> None:  # fmt: skip
    """Draw every token's link again. The arguments are described in `_Direction`.

    This is one function of plain loops because that is what numba compiles fastest.
    """
    nothing, most, prior = len(totals) - 1, FERTILITIES - 2, np.float32(LEXICAL_PRIOR)

    def shift_load(token: int, change: int) -> None:
        """A token's appeal is the part of a link's weight that does not depend on what is linked to it."""
        word, old = given[token], loads[token]
        loads[token] = old + change
        load = min(old + change, most)
        fertilities[word, min(old, most)] -= 1
        appeals[token] = fertilities[word, load + 1] / (fertilities[word, load] * totals[word])
        fertilities[word, load] += 1

    for token in range(len(given)):
        shift_load(token, 0)
    for word in range(len(visit_starts) - 1):
        for n in range(hint_starts[word], hint_starts[word + 1]):
            counts[hint_words[n]] += hint_weights[n]
        for n in range(visit_starts[word], visit_starts[word + 1]):
            counts[partners[n]] += 1
        for n in range(visit_starts[word], visit_starts[word + 1]):
            at, begin, end, first, length = visits[n, 0], visits[n, 1], visits[n, 2], visits[n, 3], visits[n, 4]
            counts[partners[n]] -= 1
            totals[partners[n]] -= 1
            if places[at]:
                shift_load(first + places[at] - 1, -1)

            left, right = at - 1, at + 1
            while left >= begin and not places[left]:
                left -= 1
            while right < end and not places[right]:
                right += 1
            previous = np.int64(places[left]) if left >= begin else 0
            following = np.int64(places[right]) if right < end else length + 1

            unlinked = unlinked_odds[word] * (counts[nothing] + prior) / totals[nothing]
            total = highest = np.float32(unlinked * jumps[REACH + following - previous])
            best, own = np.uint64(0), np.uint8(at - begin + 1)
            # Unsigned indices spare a test for negative ones.
            origin, onto, onward = np.uint64(first), np.uint64(REACH + 1 - previous), np.uint64(REACH - following)
            for k in range(np.uint64(length)):
                weights[k] = total
                weight = (counts[given[origin + k]] + prior) * appeals[origin + k] * jumps[onto + k]
                weight *= jumps_back[onward + k] * agreement[np.uint8(opposite[origin + k] == own)]
                best = k + np.uint64(1) if weight > highest else best
                highest = weight if weight > highest else highest
                total += weight

            drawn, mark = 0, draws[n] * total
            for k in range(np.uint64(length)):
                drawn += weights[k] <= mark
            places[at], likeliest[at] = drawn, best
            partners[n] = given[first + drawn - 1] if drawn else nothing
            counts[partners[n]] += 1
            totals[partners[n]] += 1
            if drawn:
                shift_load(first + drawn - 1, 1)
                seen_jumps[REACH + drawn - previous] += 1
        for n in range(hint_starts[word], hint_starts[word + 1]):
            counts[hint_words[n]] = 0
        for n in range(visit_starts[word], visit_starts[word + 1]):
            counts[partners[n]] = 0


class _Direction:
    """Links each token of `linked` to at most one of `given`. Places count from 1, and 0 is no link."""

    def __init__(self, given: Sentences, linked: Sentences, hints: Hints) -> None:
        self.given = given
        order = np.argsort(linked.words, kind="stable")
        sentences = np.repeat(np.arange(len(linked.starts) - 1, dtype=np.int32), np.diff(linked.starts))[order]
        # For each token, word by word: its position, its sentence's bounds, and the given sentence's origin and length.
        self.visits = np.empty((len(order), 5), np.int32)
        self.visits[:, 0] = order
        bounds = linked.starts[:-1], linked.starts[1:], given.starts[:-1], np.diff(given.starts)
        self.visits[:, 1:] = np.stack(bounds, axis=1).astype(np.int32)[sentences]
        self.visit_starts = starts_of(np.bincount(linked.words, minlength=len(linked.kinds)))
        self.unlinked_odds = np.where(linked.kinds == 0, *UNLINKED_ODDS)
        by_word = np.argsort(hints.second, kind="stable")
        self.hints = (
            hints.first[by_word].astype(np.uint32),
            (np.ceil(hints.weights[by_word] * 64) / 64).astype(np.float32),
            starts_of(np.bincount(hints.second, minlength=len(linked.kinds))),
        )
        self.places, self.likeliest = np.zeros((2, len(order)), np.uint8)

    def restart(self, random: np.random.Generator) -> None:
        """Link every token at random. The word numbered after the last stands for no link."""
        positions, firsts, lengths = self.visits[:, 0], self.visits[:, 3], self.visits[:, 4]
        offsets = random.integers(lengths)
        self.places[positions], self.partners = offsets + 1, self.given.words[firsts + offsets]
        self.loads = np.bincount(firsts + offsets, minlength=len(self.given.words)).astype(np.uint8)
        self.totals = np.bincount(self.partners, minlength=len(self.given.kinds) + 1).astype(np.float64)
        self.totals += LEXICAL_PRIOR * len(self.unlinked_odds)
        self.seen_jumps = np.zeros(2 * REACH)

    def _fertilities(self) -> np.ndarray:
        """How many tokens of each word have each number of links, with the prior of the word's kind."""
        kinds = self.given.kinds
        cells = self.given.words * np.int64(FERTILITIES) + np.minimum(self.loads, FERTILITIES - 2)
        table = np.bincount(cells, minlength=len(kinds) * FERTILITIES).reshape(-1, FERTILITIES)
        shares = table / np.maximum(table.sum(axis=1, keepdims=True), 1)
        usual = np.stack([np.bincount(kinds, column) for column in shares.T], axis=1) + USUAL_FERTILITY
        return table + (FERTILITY_PRIOR * usual / usual.sum(axis=1, keepdims=True))[kinds]

    def sweep(self, model: int, opposite: np.ndarray, random: np.random.Generator) -> None:
        jumps = self.seen_jumps + USUAL_JUMPS if model >= JUMPS else np.ones(2 * REACH)
        jumps = (jumps / (jumps.sum() if model >= JUMPS else LEXICAL_SPREAD)).astype(np.float32)
        # Against counts this large, every fertility is as likely as the next.
        fertilities = self._fertilities() if model >= FERTILITY else np.full((len(self.totals), FERTILITIES), 1e15)
        self.seen_jumps[:] = 0
        _sweep(
            self.visits, self.visit_starts, *self.hints, self.given.words, self.partners, self.places, opposite,
            np.array([1, AGREEMENT], np.float32), self.unlinked_odds, self.totals, self.loads, fertilities, jumps,
            jumps[::-1].copy(), self.seen_jumps, random.random(len(self.places), np.float32), self.likeliest,
            *(np.zeros(size, np.float32) for size in (len(self.totals), len(self.loads), REACH)),
        )  # fmt: skip


def _schedule(tokens: int) -> list[list[int]]:
    """The model of each pass of each chain. Little text needs many passes, and gains from starting afresh."""
    passes = int(np.clip(WORK / np.sqrt(tokens), FEWEST_PASSES, MOST_PASSES))
    chains = -(-passes // LONGEST_CHAIN)
    quarter = passes // chains // 4
    return [[LEXICAL] * quarter + [JUMPS] * quarter + [FERTILITY] * (passes // chains - 2 * quarter)] * chains


def _majority(votes: list[np.ndarray]) -> np.ndarray:
    """Each token's most frequent place; of equally frequent ones, the latest."""
    stacked = np.stack(votes[::-1])
    support = np.stack([(stacked == vote).sum(axis=0, dtype=np.uint8) for vote in stacked])
    return np.take_along_axis(stacked, support.argmax(axis=0)[None], axis=0)[0]


def sample_links(
    first: Sentences, second: Sentences, hints: Hints, report: Callable[[float], None]
) -> tuple[np.ndarray, np.ndarray]:
    """For each token of `second`, the place of its word in `first`, counted from 1, or 0; then the other way round.

    No sentence may be empty, or have more than 254 tokens.
    """
    random = np.random.default_rng(SEED)
    directions = _Direction(first, second, hints), _Direction(second, first, Hints(*hints[1::-1], hints.weights))
    chains, votes = _schedule(len(first.words) + len(second.words)), (list[np.ndarray](), list[np.ndarray]())
    for chain, models in enumerate(chains):
        for direction in directions:
            direction.restart(random)
        for done, model in enumerate(models):
            report((chain + done / len(models)) / len(chains))
            for direction, other, cast in zip(directions, directions[::-1], votes, strict=True):
                direction.sweep(model, other.places, random)
                if model == FERTILITY:
                    cast.append(direction.likeliest.copy())
    return _majority(votes[0]), _majority(votes[1])
