"""Induce a word-to-word lexicon from mapped documents, aligned segments, or both."""

from array import array
from collections.abc import Iterable
from functools import partial
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from mlcore.bitext import priors
from mlcore.bitext.arrays import Flags, Floats
from mlcore.bitext.bands import band_of_map, band_of_segments
from mlcore.bitext.cooccurrence import Band, join_bands
from mlcore.bitext.induced import TIE_BREAK, InducedLexicon, WordPair
from mlcore.bitext.linking import Linked, link_words
from mlcore.bitext.maps import BitextMap
from mlcore.bitext.tokens import Vocabulary
from mlcore.errors import InputError
from mlcore.languages import Language
from mlcore.progress import Progress, part_of, silent
from mlcore.records import Segment

RADIUS = 10
"""Words co-occur within this many tokens of the map."""


class MappedText(NamedTuple):
    source_text: str
    target_text: str
    map: BitextMap


def induce(
    bitexts: Iterable[MappedText],
    segments: Iterable[Segment],
    source: Language,
    target: Language,
    *,
    progress: Progress = silent,
) -> InducedLexicon:
    """Words are given as their term keys. Raises InputError when there is no translated text to learn from."""
    vocabularies = Vocabulary(source), Vocabulary(target)
    band = read_band(bitexts, segments, *vocabularies, progress)
    if not len(band.source) or not len(band.target):
        raise InputError("There is no translated text to induce word pairs from. Import documents or a corpus first.")
    linked = link_words(
        band.narrowed(RADIUS), likeness=partial(priors.likeness, *vocabularies), progress=part_of(progress, 0.5, 1)
    )
    return make_lexicon(linked, band, *vocabularies)


def read_band(
    bitexts: Iterable[MappedText],
    segments: Iterable[Segment],
    source: Vocabulary,
    target: Vocabulary,
    progress: Progress,
) -> Band:
    read = 0

    def share(characters: int) -> float:
        # The inputs are streams of unknown length, so the bar slows down instead of ever arriving.
        return 0.5 * characters / (characters + 10_000_000)

    bands = []
    for source_text, target_text, bitext_map in bitexts:
        bitext_map.check_fits(source_text, target_text)
        sides = []
        for vocabulary, text in ((source, source_text), (target, target_text)):
            sides.append(vocabulary.read(text, part_of(progress, share(read), share(read + len(text)))))
            read += len(text)
        bands.append(band_of_map(sides[0], sides[1], bitext_map))

    seen, columns = set(), [array("i") for _ in range(4)]
    for number, segment in enumerate(segments):
        if number % 1000 == 0:
            progress("Reading the text", share(read))
        read += len(segment.source) + len(segment.target)
        digest = blake2b(f"{segment.source}\0{segment.target}".encode(errors="replace"), digest_size=10).digest()
        if digest in seen or segment.source == segment.target:
            continue
        seen.add(digest)
        for side, types in enumerate((source.types_of(segment.source), target.types_of(segment.target))):
            columns[side].extend(types)
            columns[side + 2].append(len(types))
    return join_bands([*bands, band_of_segments(*map(np.asarray, columns))])


def are_words(vocabulary: Vocabulary) -> Flags:
    """Punctuation and numbers compete for links, but are not entries."""
    return np.array([any(map(str.isalpha, word)) for word in vocabulary.words])


def final_scores(linked: Linked, source: Vocabulary, target: Vocabulary, dice: Floats) -> Floats:
    """The log odds from the counts, moved by what the words themselves suggest.

    Links inside compounds count as the pair's own. Between cognates they all count double, and between a function
    word and a content word under half. Links between other forms of the two words count too, up to one more than the
    pair's own. These are whole links, so the plateaus stay.
    """
    pairs = source, target, linked.source, linked.target
    alike, relatives = priors.likeness(*pairs), priors.links_of_relatives(*pairs, linked.links)
    inside = priors.links_inside_compounds(*pairs, linked.links)
    own = linked.links + inside
    prior = inside + own * (alike > 2 / 3) - (own // 2 + 1) * priors.of_unlike_class(*pairs)
    prior = prior + np.minimum(relatives, linked.links + 1)
    tie_break = (alike + np.minimum(dice, 1) + relatives / (relatives + 3)) / 3
    odds = linked.rates.score(linked.links, linked.cooccurrences)
    return odds + prior * linked.rates.link_score + TIE_BREAK * np.round(tie_break * 0.99, 3)


def make_lexicon(linked: Linked, band: Band, source: Vocabulary, target: Vocabulary) -> InducedLexicon:
    source_counts = np.bincount(band.source, minlength=len(source.words)) * are_words(source)
    target_counts = np.bincount(band.target, minlength=len(target.words)) * are_words(target)
    frequencies = source_counts[linked.source], target_counts[linked.target]
    scores = final_scores(linked, source, target, 2 * linked.links / np.maximum(np.add(*frequencies), 1))
    plateaus = (scores / linked.rates.link_score + 1e-9).astype(np.int64)
    columns = linked.source, linked.target, scores, linked.links, linked.cooccurrences, plateaus, *frequencies
    kept = (np.minimum(*frequencies) > 0) & (scores > TIE_BREAK)
    entries = [
        WordPair(source.words[i], target.words[j], *figures)
        for i, j, *figures in zip(*(column[kept].tolist() for column in columns), strict=True)
    ]
    entries.sort(key=lambda entry: (-entry.score, entry.source, entry.target))
    return InducedLexicon(
        entries,
        linked.rates,
        source_types=int(np.count_nonzero(source_counts)),
        target_types=int(np.count_nonzero(target_counts)),
        source_tokens=int(source_counts.sum()),
        target_tokens=int(target_counts.sum()),
        rounds=linked.rounds,
    )
