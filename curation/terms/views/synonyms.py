"""Where Synonyms opens: which of the kept terms have anything to ask about."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from django.http import HttpResponse
from django.shortcuts import render

from curation.models import Item, KeptTranslation
from curation.synonyms.handing_out import has_work
from curation.synonyms.scores import likely_members
from curation.terms.seeding import JOB_KIND, seed_when_due, variation, varied
from lexicon.models import Job, LanguagePair, Role
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.paging import page_of
from mlcore.languages import Language
from mlcore.phrases.graph import SIDES
from mlcore.records import Side

VARIANTS_SHOWN, LEAST_PROBABILITY = 4, 0.1


def _variants(language_pair: LanguagePair, items: Sequence[KeptTranslation]) -> list[list[tuple[Side, str, int]]]:
    """Of each kept pair, the commonest likely terms opposite one of its sides: the side, the text and how often."""
    likely = likely_members([item.candidate_set_id for item in items], LEAST_PROBABILITY)
    found = Item.objects.filter(pk__in=[each.pk for found in likely.values() for each in found], rank__isnull=False)
    members: dict[int | None, list[tuple[tuple[str, str], int]]] = defaultdict(list)
    for set_id, source, target, frequency in found.order_by("rank").values_list(
        "candidate_set", "source__text", "target__text", "frequency"
    ):
        members[set_id].append(((source, target), frequency or 0))
    languages, variants = [language_pair.language(side) for side in SIDES], []
    for item in items:
        seed = item.candidate_set and item.candidate_set.seed
        kept = list(map(Language.entry_key, languages, (seed.source.text, seed.target.text) if seed else ()))
        counts, spellings = Counter[tuple[int, str]](), dict[tuple[int, str], str]()
        for pair, frequency in members[item.candidate_set_id]:
            differing = [(n, key) for n, key in enumerate(map(Language.entry_key, languages, pair)) if key != kept[n]]
            if len(differing) == 1:
                counts[differing[0]] += frequency
                spellings.setdefault(differing[0], pair[differing[0][0]])
        variants.append([(SIDES[each[0]], spellings[each], n) for each, n in counts.most_common(VARIANTS_SHOWN)])
    return variants


@project_view(Role.ANNOTATOR)
def synonyms(request: ProjectRequest) -> HttpResponse:
    project = request.project
    seed_when_due(project)
    job = project.jobs.filter(kind=JOB_KIND).order_by("-pk").first()
    kept = varied(request.pair).select_related("row", "candidate_set__seed__source", "candidate_set__seed__target")
    page = page_of(request, kept.order_by("-row__frequency", "pk"))
    finished = request.user.assignments.filter(candidate_set__project=project).exclude(finished_at=None)
    context = {
        "variation": variation(request.pair),
        "job": job if job and job.state != Job.State.DONE else None,
        "has_work": has_work(request.pair, request.user),
        "finished": set(finished.values_list("candidate_set", flat=True)),
        "page": page,
        "rows": list(zip(page, _variants(request.pair, list(page)), strict=True)),
    }
    return render(request, "terms/synonyms.html", context)
