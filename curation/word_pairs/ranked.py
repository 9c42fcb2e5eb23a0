"""An induced lexicon as it is stored: with each entry's specificity, and the filters that would hide it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from curation.models import WordPairList
from lexicon.models import LanguagePair
from mlcore.bitext import InducedLexicon, WordPair
from mlcore.errors import InputError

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


@dataclass(frozen=True, eq=False)
class RankedLexicon:
    lexicon: InducedLexicon
    specificity: np.ndarray
    hidden_by: Mapping[str, np.ndarray]
    """A flag for each entry, by filter. A filter that lacked its resource is absent."""

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        self.lexicon.save(folder / "lexicon.parquet")
        np.savez(folder / "ranking.npz", allow_pickle=False, specificity=self.specificity, **self.hidden_by)

    @cached_property
    def numbers(self) -> dict[PairKey, int]:
        return {entry[:2]: number for number, entry in enumerate(self.lexicon.entries)}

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
def _load(folder: Path) -> RankedLexicon:
    with np.load(folder / "ranking.npz", allow_pickle=False) as stored:
        arrays = dict(stored)
    return RankedLexicon(InducedLexicon.load(folder / "lexicon.parquet"), arrays.pop("specificity"), arrays)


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
        return self.ranked.select(self.cut_off, self.filters)

    def __len__(self) -> int:
        return len(self.numbers)

    def entries(self, start: int = 0, stop: int | None = None) -> list[WordPair]:
        return [self.ranked.lexicon.entries[number] for number in self.numbers[start:stop].tolist()]

    def position_of(self, key: PairKey) -> int | None:
        found = np.flatnonzero(self.numbers == self.ranked.numbers.get(key, -1))
        return int(found[0]) if len(found) else None


def open_selection(pair: LanguagePair) -> Selection | None:
    """None before the first induction, and after a restore, which brings the settings back without the files."""
    settings = WordPairList.objects.filter(pair=pair).first()
    if not settings:
        return None
    settings.pair = pair
    return Selection(settings, _load(settings.folder)) if settings.folder.exists() else None


def require_selection(pair: LanguagePair) -> Selection:
    selection = open_selection(pair)
    if selection is None:
        raise InputError(f"“{pair}” has no word pairs yet. Induce them first, on the Word pairs screen.")
    return selection
