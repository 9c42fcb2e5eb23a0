"""Making a build's term candidates, with what else its project knows."""

from collections.abc import Iterator
from itertools import islice

from lexicon.models import ConceptPair, Project, Resource
from mlcore.build import Build
from mlcore.corpus.segments import read_segments
from mlcore.progress import Progress, silent
from mlcore.terms import TermCandidates, candidates_of
from mlcore.terms.storage import has_candidates

GENERAL_SEGMENTS = 50_000
KNOWN_PAIRS = 100_000


def _general_text(project: Project) -> Iterator[tuple[str, str]]:
    for resource in project.resources.ready().filter(kind=Resource.Kind.GENERAL_CORPUS).order_by("pk"):
        yield from ((segment.source, segment.target) for segment in read_segments(resource.table))


def _known_pairs(project: Project) -> list[tuple[str, str]]:
    """The term base's: imported, confirmed or typed in."""
    pairs = ConceptPair.objects.filter(
        concept__project=project, concept__listed=True, removed=False, mistranslation=False
    )
    return list(pairs.order_by("-pk").values_list("source__text", "target__text")[:KNOWN_PAIRS])


def make_candidates(project: Project, build: Build, progress: Progress = silent) -> TermCandidates:
    """Those that the build has already are left as they are."""
    if has_candidates(build):
        return candidates_of(build)
    general = list(islice(_general_text(project), GENERAL_SEGMENTS))
    return candidates_of(build, general=general, known=_known_pairs(project), progress=progress)
