"""An induced lexicon as it is stored: with each entry's specificity, and the filters that would hide it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from curation.models import WordPairList
from lexicon.models import LanguagePair
from mlcore.bitext import InducedLexicon, WordPair
from mlcore.errors import InputError
from mlcore.languages import Language, get_language

PairKey = tuple[str, str]


class Filter(NamedTuple):
    title: str
    needs: str = ""
    """What the project must have for it to work."""


FILTERS = {
    "dictionary": Filter("In the general dictionary", "a general dictionary"),
    "general-corpus": Filter("Also induced from the general corpus", "a general corpus"),
    "identical": Filter("Identical strings"),
    "function-words": Filter("Function words"),
}


def check_filter_names(names: Collection[str]) -> None:
    if unknown := sorted(set(names) - set(FILTERS)):
        raise InputError(f"There is no filter “{unknown[0]}”. Choose from: {', '.join(FILTERS)}.")


def heads_of(entries: Sequence[WordPair], source: Language, target: Language) -> np.ndarray:
    """Of the entries that differ only in inflection, the least inflected stands for all, or else the strongest."""
    source_key, target_key, groups = cache(source.entry_key), cache(target.entry_key), defaultdict(list)
    for number, entry in enumerate(entries):
        groups[source_key(entry.source) or entry.source, target_key(entry.target) or entry.target].append(number)

    def inflected(number: int) -> int:
        return sum(
            each.base_form(word) != word for each, word in zip((source, target), entries[number][:2], strict=True)
        )

    heads = np.arange(len(entries))
    for group in groups.values():
        if len(group) > 1:
            heads[group] = min(group, key=inflected)
    return heads


@dataclass(frozen=True, eq=False)
class RankedLexicon:
    lexicon: InducedLexicon
    specificity: np.ndarray
    hidden_by: Mapping[str, np.ndarray]
    """A flag for each entry, by filter. A filter that lacked its resource is absent."""
    heads: np.ndarray
    """For each entry, the one that is asked for it and for its other inflections."""

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        self.lexicon.save(folder / "lexicon.parquet")
        arrays = {"specificity": self.specificity, "heads": self.heads, **self.hidden_by}
        np.savez(folder / "ranking.npz", allow_pickle=False, **arrays)

    @cached_property
    def numbers(self) -> dict[PairKey, int]:
        return {entry[:2]: number for number, entry in enumerate(self.lexicon.entries)}

    def head_of(self, key: PairKey) -> PairKey:
        return self.lexicon.entries[self.heads[self.numbers[key]]][:2] if key in self.numbers else key

    @cached_property
    def _most_specific_first(self) -> np.ndarray:
        return np.argsort(-self.specificity, kind="stable")

    def cut_off(self, plateau: int, recall: float | None = None) -> float:
        """The lowest score kept: the one that reaches `recall` if that is given, or else the plateau's."""
        return self.lexicon.plateau_score(plateau) if recall is None else self.lexicon.score_for_recall(recall)

    def select(self, cut_off: float, filters: Collection[str]) -> np.ndarray:
        """The numbers of the entries that reach the cut-off and pass the filters, most specific first."""
        check_filter_names(filters)
        kept = np.arange(len(self.specificity)) < self.lexicon.count_at(cut_off)
        for name in filters:
            if name not in self.hidden_by:
                raise InputError(f"The filter “{name}” needs {FILTERS[name].needs}. Import one, then induce again.")
            kept &= ~self.hidden_by[name]
        return self._most_specific_first[kept[self._most_specific_first]]


@lru_cache(maxsize=4)
def _load(folder: Path, source: str, target: str) -> RankedLexicon:
    with np.load(folder / "ranking.npz", allow_pickle=False) as stored:
        arrays = dict(stored)
    lexicon, specificity = InducedLexicon.load(folder / "lexicon.parquet"), arrays.pop("specificity")
    heads = (
        arrays.pop("heads") if "heads" in arrays else heads_of(lexicon.entries, *map(get_language, (source, target)))
    )
    return RankedLexicon(lexicon, specificity, arrays, heads)


@dataclass(frozen=True)
class Selection:
    """A project's word pairs under its cut-off and filters, in the order in which they are asked."""

    settings: WordPairList
    ranked: RankedLexicon

    @cached_property
    def cut_off(self) -> float:
        return self.ranked.cut_off(self.settings.plateau, self.settings.recall)

    @property
    def filters(self) -> list[str]:
        """A filter may be chosen before the project has its resource."""
        return [name for name in self.settings.filters if name in self.ranked.hidden_by]

    @cached_property
    def numbers(self) -> np.ndarray:
        """Of the inflections of one pair, only the head."""
        heads = self.ranked.heads[self.ranked.select(self.cut_off, self.filters)]
        for name in self.filters:
            heads = heads[~self.ranked.hidden_by[name][heads]]
        return heads[np.sort(np.unique(heads, return_index=True)[1])]

    def __len__(self) -> int:
        return len(self.numbers)

    def entries(self, start: int = 0, stop: int | None = None) -> list[WordPair]:
        return [self.ranked.lexicon.entries[number] for number in self.numbers[start:stop].tolist()]

    def with_inflections(self, heads: Sequence[WordPair]) -> list[WordPair]:
        wanted = np.isin(self.ranked.heads, [self.ranked.numbers[entry[:2]] for entry in heads])
        return [self.ranked.lexicon.entries[number] for number in np.flatnonzero(wanted).tolist()]

    def position_of(self, key: PairKey) -> int | None:
        found = np.flatnonzero(self.numbers == self.ranked.numbers.get(self.ranked.head_of(key), -1))
        return int(found[0]) if len(found) else None


def open_selection(pair: LanguagePair) -> Selection | None:
    """None before the first induction, and after a restore, which brings the settings back without the files."""
    settings = WordPairList.objects.filter(pair=pair).first()
    if not settings:
        return None
    settings.pair = pair
    return Selection(settings, _load(settings.folder, pair.source, pair.target)) if settings.folder.exists() else None


def require_selection(pair: LanguagePair) -> Selection:
    selection = open_selection(pair)
    if selection is None:
        raise InputError(f"“{pair}” has no word pairs yet. Induce them first, on the Word pairs screen.")
    return selection
