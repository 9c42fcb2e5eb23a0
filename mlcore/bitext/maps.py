"""The bitext map: where each place in one text lies in the other."""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from mlcore.bitext.arrays import Ints, evenly
from mlcore.errors import InputError
from mlcore.records import Side

FORMAT_VERSION = 1
SIDES: tuple[Side, Side] = ("source", "target")


class Passage(NamedTuple):
    side: Side
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class BitextMap:
    """All offsets are in code points. A box is a row of source start, target start, source end, target end."""

    points: Ints
    """Rows of (source offset, target offset), by source offset, from (0, 0) to the two lengths."""
    blocks: Ints
    """Boxes of about a sentence that are translations of each other."""
    copies: Ints
    """Boxes that are the same on both sides: code, tables and untranslated passages."""
    gaps: Ints
    """Rows of (0 for source or 1 for target, start, end) for the text that has no counterpart."""

    @property
    def lengths(self) -> tuple[int, int]:
        return int(self.points[-1, 0]), int(self.points[-1, 1])

    @property
    def omissions(self) -> list[Passage]:
        """Text on one side with no counterpart on the other."""
        return [Passage(SIDES[side], start, end) for side, start, end in self.gaps.tolist()]

    @property
    def coverage(self) -> float:
        """The share of the two texts that has a counterpart."""
        return 1 - float((self.gaps[:, 2] - self.gaps[:, 1]).sum()) / sum(self.lengths)

    @property
    def untranslated(self) -> float:
        """The share of the two texts that is the same in both."""
        return float((self.copies[:, 2:] - self.copies[:, :2]).sum()) / sum(self.lengths)

    def check_fits(self, source_text: str, target_text: str) -> None:
        if self.lengths != (len(source_text), len(target_text)):
            raise InputError("The documents have changed since they were mapped. Import them again.")

    def summary(self, max_points: int = 400) -> dict[str, Any]:
        """What a plot needs, as JSON values. Points are evenly spread along the map, so its corners survive."""
        travelled = np.r_[0, np.cumsum(np.abs(np.diff(self.points, axis=0)).sum(axis=1))]
        stops = evenly(int(travelled[-1]) + 1, max(max_points, 2))
        return {
            "source_length": self.lengths[0],
            "target_length": self.lengths[1],
            "points": self.points[np.unique(np.searchsorted(travelled, stops))].tolist(),
            "omissions": [list(omission) for omission in self.omissions],
            "coverage": round(self.coverage, 4),
            "untranslated": round(self.untranslated, 4),
            "segments": len(self.blocks),
        }

    def save(self, path: Path | str) -> None:
        with Path(path).open("wb") as file:
            np.savez_compressed(file, version=FORMAT_VERSION, **vars(self))

    @classmethod
    def load(cls, path: Path | str) -> Self:
        try:
            with Path(path).open("rb") as file, np.load(file, allow_pickle=False) as stored:
                if stored["version"] > FORMAT_VERSION:
                    raise InputError(f"{Path(path).name} was made by a newer Termloom. Upgrade to read it.")
                return cls(stored["points"], stored["blocks"], stored["copies"], stored["gaps"])
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile) as error:
            raise InputError(f"{Path(path).name} is not a bitext map. Import the documents again.") from error
