"""What differs between two states of a concept, for its history and for snapshots."""

from collections.abc import Mapping
from typing import NamedTuple

from lexicon.formats.concepts import TEXT_FIELDS
from lexicon.formats.records import ConceptRecord

NOTHING = ConceptRecord("", (), ())


class Difference(NamedTuple):
    """`before` is empty for what was added, and `after` for what was removed."""

    what: str
    """term, pair, or the name of a field"""
    source: str
    target: str
    before: str
    after: str


def _facts(record: ConceptRecord, with_pairs: bool) -> Mapping[tuple[str, str, str], str]:
    facts = {}
    for terms, is_source in ((record.source_terms, True), (record.target_terms, False)):
        for term in terms:
            for text, state in ((term.text, term.status), *((f, f"form of {term.text}") for f in term.inflections)):
                facts["term", text if is_source else "", "" if is_source else text] = state
    if with_pairs:
        facts |= {("pair", pair.source, pair.target): pair.origin for pair in record.pairs}
    return facts | {(name.replace("_", " "), "", ""): getattr(record, name) for name in TEXT_FIELDS}


def differences(before: ConceptRecord, after: ConceptRecord, *, with_pairs: bool = True) -> list[Difference]:
    """Frequencies are left out, since every build changes them."""
    if before == after:
        return []
    old, new = _facts(before, with_pairs), _facts(after, with_pairs)
    return [
        Difference(*key, old.get(key, ""), new.get(key, ""))
        for key in {**new, **old}
        if old.get(key, "") != new.get(key, "")
    ]
