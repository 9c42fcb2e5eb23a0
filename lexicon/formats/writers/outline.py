"""What every writer is told about the file that it writes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lexicon.formats.glossaries.concepts import pair_view
from lexicon.formats.records import ConceptRecord, PairView


class Outline(NamedTuple):
    languages: Sequence[str]
    """Two or more, the source first. A pair format holds the first two."""
    title: str = ""
    plain: bool = False
    """Without Termloom's own notes and columns, as a client is given it."""

    @property
    def pair(self) -> tuple[str, str]:
        return self.languages[0], self.languages[1]

    def views(self, concepts: Iterable[ConceptRecord]) -> Iterator[PairView]:
        return (pair_view(concept, *self.pair) for concept in concepts)

    def in_order(self, codes: Iterable[str]) -> list[str]:
        """The file's own languages first."""
        found = dict.fromkeys(codes)
        return [code for code in dict.fromkeys([*self.languages, *found]) if code in found]
