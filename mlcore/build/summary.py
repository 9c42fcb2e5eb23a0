"""What a finished build records about itself."""

from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from mlcore.build.plan import FORMAT_VERSION, Workspace
from mlcore.build.settings import suited_min_frequency
from mlcore.corpus.arrays import load
from mlcore.phrases.graph import SIDES
from mlcore.phrases.pieces import MAX_TOKENS

TOOLS = ("numba", "pystemmer", "rjieba", "sudachidict-small", "sudachipy")
PAIRS_PER_SEGMENT = 5
"""About how many term pairs a segment yields: the size of a table's corpus is told from its counts."""


def manifest(space: Workspace, source_shares: list[Path], graph: Path) -> dict[str, Any]:
    frequencies = load(graph, "frequencies")
    pairs, has_corpus = frequencies.shape[1], bool(space.plan["corpora"])
    segments = len(load(space.result("segments"), "aligned")) if has_corpus else 0
    has_frequencies = has_corpus or bool(frequencies.all())

    notes = _corpus_notes(space, source_shares, pairs) if has_corpus else ["Concordances need a corpus."]
    if not has_frequencies:
        notes.append("A phrase table has no counts, so frequencies are unknown and pairs are kept by probability.")
    if not pairs:
        notes.append("No term pairs were found. Check that the languages are the right way round, or add more data.")

    settings = space.settings
    if settings.min_frequency is None:
        suited = suited_min_frequency(segments or int(frequencies[0].sum()) // PAIRS_PER_SEGMENT)
        settings = replace(settings, min_frequency=min(suited, settings.max_frequency or suited))
    return {
        "format": FORMAT_VERSION,
        "source": space.plan["source"],
        "target": space.plan["target"],
        "settings": settings.as_dict(),
        "tools": {name: version(name) for name in TOOLS},
        "summary": {
            "segments": segments,
            "repeated_segments": space.plan["segments"] - segments,
            "term_pairs": pairs,
            **{f"{side}_terms": len(load(space.result(f"{side}-terms"), "uses")) for side in SIDES},
            "has_frequencies": has_frequencies,
            "notes": notes,
        },
    }


def _corpus_notes(space: Workspace, source_shares: list[Path], pairs: int) -> list[str]:
    notes = []
    if too_long := len(load(space.result("division"), "too_long")):
        notes.append(
            f"Passages of more than {MAX_TOKENS} words that could not be cut into sentences ({too_long:,} here) can be "
            "searched but give no term pairs."
        )
    spans = [load(space.result(side), "spans")[::7] for side in SIDES]
    if any(np.count_nonzero(side[:, 0] == side[:, 1]) > len(side) / 5 for side in spans):
        notes.append(
            "Many tokens were not found in the original text, so highlights will be missing. "
            "Check that the original has the same lines in the same order."
        )
    listed = sum(int(load(share, "listed")[0]) for share in source_shares)
    if pairs < listed / 2:
        notes.append(
            f"Most of the phrase table's {listed:,} pairs were not found in the corpus, and are not used. "
            "If the table was made from other text, import that text or keep the two in separate projects."
        )
    return notes
