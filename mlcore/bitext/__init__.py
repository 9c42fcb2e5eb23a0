"""SABLE: map raw translated documents, cut them into segments, and induce a lexicon of word pairs."""

from mlcore.bitext import filters
from mlcore.bitext.filters import specificity
from mlcore.bitext.induced import DEFAULT_PLATEAU, InducedLexicon, WordPair
from mlcore.bitext.induction import MappedText, induce
from mlcore.bitext.mapping import map_bitext, map_documents
from mlcore.bitext.maps import BitextMap, Passage
from mlcore.bitext.segments import cut_segments

__all__ = [
    "DEFAULT_PLATEAU",
    "BitextMap",
    "InducedLexicon",
    "MappedText",
    "Passage",
    "WordPair",
    "cut_segments",
    "filters",
    "induce",
    "map_bitext",
    "map_documents",
    "specificity",
]
