"""The sampler's inner loop.

Tokens are visited word by word, so the translation counts in use are one dense row, and no table of all word pairs is
kept. It is one function of plain loops, in a file of its own, so that numba compiles it quickly and seldom.
"""

from typing import Any

import numpy as np

from mlcore.compiled import compiled

Array = np.ndarray

FERTILITIES = 8
REACH = 256
"""More than any jump. A row of jumps has the jump of 0 here."""


@compiled(nogil=True, error_model="numpy")
def sweep(
    visits: Array, visit_starts: Array, bonds: Array, priors: Array, unlinked_odds: Array, given: Array,
    hint_words: Array, hint_weights: Array, hint_starts: Array,
    places: Array, partners: Array, totals: Array, loads: Array, fertilities: Array,
    jumps: Array, jumps_back: Array, opposite: Array, agreement: Array, draws: Array,
    likeliest: Array, seen_jumps: Array, counts: Array, appeals: Array, weights: Array,
) -> None:  # fmt: skip
    """Draw every token's link again. `sampler` describes the arguments; the last three are zeroed scratch space."""
    nothing, most = len(totals) - 1, FERTILITIES - 2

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
        prior = priors[word]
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
            arriving, leaving = 2 * REACH * bonds[at], 2 * REACH * bonds[right] if right < end else 0

            unlinked = unlinked_odds[word] * (counts[nothing] + prior) / totals[nothing]
            total = highest = weights[0] = np.float32(unlinked * jumps[leaving + REACH + following - previous])
            own, one = np.uint8(at - begin + 1), np.uint64(1)
            # Unsigned indices spare a test for negative ones.
            origin, onto = np.uint64(first), np.uint64(arriving + REACH + 1 - previous)
            onward = np.uint64(leaving + REACH - following)
            for k in range(np.uint64(length)):
                weight = (counts[given[origin + k]] + prior) * appeals[origin + k] * jumps[onto + k]
                weight *= jumps_back[onward + k] * agreement[np.uint8(opposite[origin + k] == own)]
                weights[k + one] = weight
                highest = weight if weight > highest else highest
                total += weight

            # Mostly the link is the likeliest already, and is drawn again, so that neither loop runs.
            best: Any = np.int64(places[at])
            if weights[best] != highest:
                best = 0
                while best < length and weights[best] != highest:
                    best += 1
            drawn, mark, place = best, draws[n] * total - highest, 0
            while mark >= 0 and place <= length:
                if place != best:
                    drawn, mark = place, mark - weights[place]
                place += 1
            places[at], likeliest[at] = drawn, best
            partners[n] = given[first + drawn - 1] if drawn else nothing
            counts[partners[n]] += 1
            totals[partners[n]] += 1
            if drawn:
                shift_load(first + drawn - 1, 1)
                seen_jumps[arriving + REACH + drawn - previous] += 1
        for n in range(hint_starts[word], hint_starts[word + 1]):
            counts[hint_words[n]] = 0
        for n in range(visit_starts[word], visit_starts[word + 1]):
            counts[partners[n]] = 0
