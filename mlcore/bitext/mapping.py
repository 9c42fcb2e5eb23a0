"""Map documents onto their translations: by spelling first, then again with the lexicon that the maps yield."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from mlcore.bitext import refusals
from mlcore.bitext.bands import band_of_map
from mlcore.bitext.chains import Costs, Path
from mlcore.bitext.cooccurrence import join_bands
from mlcore.bitext.linking import link_words
from mlcore.bitext.maps import BitextMap
from mlcore.bitext.matching import DEFAULT_PREDICATES, Matches, Predicate, listed_in
from mlcore.bitext.moves import with_moved_runs
from mlcore.bitext.runs import assemble, evidence, split_runs
from mlcore.bitext.search import BY_LEXICON, BY_SPELLING, coarse_path, refine, whole
from mlcore.bitext.space import Axis, Space, make_axis
from mlcore.bitext.tokens import Tokens, Vocabulary
from mlcore.errors import InputError
from mlcore.languages import Language
from mlcore.progress import Progress, part_of, silent

MOST_REMAPPINGS = 6
STILL_GROWING = 1.15
"""Mapping is repeated while it multiplies the evidence by this much."""
HOPELESS = 0.01
"""The evidence for each token below which it is not worth looking further."""
SILENCE_SHARE = 0.15
LEARNING_RADIUS = 15


@dataclass
class Draft:
    """A pair of documents and the best path through them so far."""

    texts: tuple[str, str]
    space: Space
    path: Path

    @property
    def is_hopeless(self) -> bool:
        return evidence(split_runs(self.path)) < HOPELESS * min(map(len, self.space))


def map_bitext(
    source_text: str,
    target_text: str,
    source: Language,
    target: Language,
    *,
    seed_lexicon: Iterable[tuple[str, str]] = (),
    predicates: Sequence[Predicate] = DEFAULT_PREDICATES,
    progress: Progress = silent,
) -> BitextMap:
    """Map a text onto its translation. Raises InputError when the two are not that."""
    pair = source_text, target_text
    [result] = map_documents(
        [pair], source, target, seed_lexicon=seed_lexicon, predicates=predicates, progress=progress
    )
    if isinstance(result, InputError):
        raise result
    return result


def map_documents(
    pairs: Sequence[tuple[str, str]],
    source: Language,
    target: Language,
    *,
    seed_lexicon: Iterable[tuple[str, str]] = (),
    predicates: Sequence[Predicate] = DEFAULT_PREDICATES,
    progress: Progress = silent,
) -> list[BitextMap | InputError]:
    """For each pair of texts, its map or the reason why it has none. What one pair teaches helps to map the rest."""
    results: dict[int, BitextMap | InputError] = {}
    for number, pair in enumerate(pairs):
        if refusal := refusals.at_a_glance(*pair):
            results[number] = refusal
    numbers = [number for number in range(len(pairs)) if number not in results]
    if numbers:
        all_predicates = [*predicates, listed_in(seed_lexicon)]
        maps = map_together([pairs[n] for n in numbers], source, target, all_predicates, progress)
        results.update(zip(numbers, maps, strict=True))
    return [results[number] for number in range(len(pairs))]


def map_together(
    pairs: list[tuple[str, str]], source: Language, target: Language, predicates: list[Predicate], progress: Progress
) -> list[BitextMap | InputError]:
    vocabularies = Vocabulary(source), Vocabulary(target)
    xs = read_axes([pair[0] for pair in pairs], vocabularies[0], part_of(progress, 0, 0.12))
    ys = read_axes([pair[1] for pair in pairs], vocabularies[1], part_of(progress, 0.12, 0.24))
    progress("Matching words by spelling", 0.24)
    matches = by_spelling = Matches.of(chain.from_iterable(predicate(*vocabularies) for predicate in predicates))

    drafts = []
    for pair, x, y, report in zip(pairs, xs, ys, shares(pairs, part_of(progress, 0.3, 0.45)), strict=True):
        space = Space(x, y)
        path = refine(space, matches, coarse_path(space, matches, whole(space)), BY_SPELLING, report)
        drafts.append(Draft(pair, space, path))

    before = 0.0
    for done in range(MOST_REMAPPINGS):
        this_round = part_of(progress, 0.95 - 0.5 ** (done + 1), 0.95 - 0.5 ** (done + 2))
        matches = learn(drafts, by_spelling, part_of(this_round, 0, 0.3))
        for draft, report in zip(drafts, shares(pairs, part_of(this_round, 0.3, 1)), strict=True):
            draft.path = refine(draft.space, matches, draft.path, costs_after(draft.path), report)
        found = sum(evidence(split_runs(draft.path)) for draft in drafts)
        if all(draft.is_hopeless for draft in drafts) or (done and found <= STILL_GROWING * before):
            break
        before = found

    reports = shares(pairs, part_of(progress, 0.95, 1))
    return [finish(draft, matches, report) for draft, report in zip(drafts, reports, strict=True)]


def costs_after(path: Path) -> Costs:
    """The more of a text has been matched, the surer it is that a stretch without matches is no translation."""
    runs = split_runs(path)
    rate = max(evidence(runs), 0) / max(sum(int(run.x[-1] - run.x[0]) for run in runs), 1)
    return BY_LEXICON._replace(silence=BY_LEXICON.silence + SILENCE_SHARE * rate)


def finish(draft: Draft, matches: Matches, progress: Progress) -> BitextMap | InputError:
    progress("Looking for moved passages", 0)
    runs = split_runs(draft.path)
    if not draft.is_hopeless:
        runs = with_moved_runs(draft.space, matches, runs)
    bitext_map = assemble(*draft.texts, draft.space, runs)
    return refusals.of_map(draft.space, runs, bitext_map) or bitext_map


def shares(documents: Sequence[Sequence[str]], progress: Progress) -> list[Progress]:
    """A part of the progress for each group of texts, in proportion to its length."""
    ends = np.cumsum([0, *(sum(map(len, texts)) for texts in documents)])
    return [part_of(progress, float(ends[i] / ends[-1]), float(ends[i + 1] / ends[-1])) for i in range(len(documents))]


def read_axes(texts: list[str], vocabulary: Vocabulary, progress: Progress) -> list[Axis]:
    reports = shares([[text] for text in texts], progress)
    read = [vocabulary.read(text, report) for text, report in zip(texts, reports, strict=True)]
    counts = np.bincount(np.concatenate([tokens.types for tokens in read]))
    widths, shares_of_types = vocabulary.widths(), counts / counts.sum()
    return [make_axis(tokens, widths, shares_of_types) for tokens in read]


def learn(drafts: list[Draft], known: Matches, progress: Progress) -> Matches:
    """Add the word pairs that the present maps link more than once."""
    bands = []
    for draft in drafts:
        x, y = draft.space
        bitext_map = assemble(*draft.texts, draft.space, split_runs(draft.path))
        bands.append(band_of_map(Tokens(x.types, x.starts), Tokens(y.types, y.starts), bitext_map))
    band = join_bands(bands).narrowed(LEARNING_RADIUS)
    bands.clear()
    if not len(band.source) or not len(band.target):
        return known
    linked = link_words(band, rounds=2, at_least=2, progress=progress)
    rarer = np.minimum(np.bincount(band.source)[linked.source], np.bincount(band.target)[linked.target])
    # One link is discounted: a pair must not vouch for the very place that it was learnt from.
    chance = (linked.links - 1) / (rarer + 1)
    good = chance > 0.1
    return known.union(
        Matches(linked.source[good].astype(np.int64), linked.target[good].astype(np.int64), chance[good])
    )
