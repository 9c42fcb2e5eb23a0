"""Cut mapped documents into the segment pairs that a build takes."""

from collections.abc import Iterator

import numpy as np

from mlcore.bitext.layout import line_starts, unwrap
from mlcore.bitext.maps import BitextMap
from mlcore.languages import Language
from mlcore.records import Segment


def cut_segments(
    source_text: str, target_text: str, bitext_map: BitextMap, source: Language, target: Language, *, file: str = ""
) -> Iterator[Segment]:
    """Sentence-sized pairs, unwrapped, without omissions and untranslated passages. `unit` is the source line."""
    bitext_map.check_fits(source_text, target_text)
    lines = np.searchsorted(line_starts(source_text), bitext_map.blocks[:, 0], side="right")
    for box, line in zip(bitext_map.blocks, lines.tolist(), strict=True):
        left, bottom, right, top = box.tolist()
        pair = unwrap(source_text[left:right], source), unwrap(target_text[bottom:top], target)
        if all(any(map(str.isalpha, side)) for side in pair):
            yield Segment(*pair, file, str(line))
