"""Exporting the lexicon, with the inferred members when they are asked for."""

from collections import defaultdict
from typing import BinaryIO

from curation.standing import verdict_standing
from lexicon.concepts import surviving
from lexicon.exporting import concept_records
from lexicon.formats.exports import write_lexicon
from lexicon.formats.records import PairRecord
from lexicon.models import Origin, Project


def inferred_pairs(project: Project) -> dict[int, list[PairRecord]]:
    """By concept row. They change with the model and the verdicts, so they are worked out each time."""
    pairs: dict[int, list[PairRecord]] = defaultdict(list)
    for candidate_set in project.sets.active().select_related("concept").order_by("pk"):
        inferred = verdict_standing(project, candidate_set).inferred()
        if inferred and candidate_set.concept:
            pairs[surviving(candidate_set.concept).pk] += [
                PairRecord(item.source.text, item.target.text, Origin.INFERRED.value, item.frequency)
                for item in candidate_set.members.filter(pk__in=inferred).with_terms().order_by("pk")
            ]
    return pairs


def export_lexicon(project: Project, stream: BinaryIO, *, format: str = "csv", inferred: bool = False) -> list[str]:
    """Returns, in plain words, what the format could not carry."""
    concepts = concept_records(project, inferred_pairs(project) if inferred else None)
    return write_lexicon(format, concepts, stream, source=project.source, target=project.target, title=project.name)
