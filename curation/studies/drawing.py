"""Starting a study: drawing its samples and interleaving them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction
from django.utils import timezone

from curation.judgments.jobs import run_or_queue
from curation.judgments.policy import settle_again
from curation.models import Draw, Population, Study
from curation.studies.populations import Member, Recipe, members_of, title_of
from curation.synonyms.scores import current_model
from curation.word_pairs.variants import item_for
from lexicon.models import Job, LanguagePair, Project, User
from mlcore.errors import InputError
from mlcore.measures.sampling import draw_sample
from mlcore.progress import Progress, part_of, silent

LARGEST_SAMPLE = 2000
MOST_POPULATIONS = 8
DRAWN_AT_ONCE = 100
"""Sets to look through, and word pairs in a sample."""


@dataclass(frozen=True)
class Design:
    name: str
    populations: Sequence[Recipe]
    size: int
    """Of each sample."""
    seed: int
    context: str = Study.Context.WITH
    judges: int | None = None


def _check(project: Project, design: Design) -> None:
    titles = [title_of(recipe) for recipe in design.populations]
    if not 1 <= len(titles) <= MOST_POPULATIONS:
        raise InputError(f"Choose at least one population to draw from, and {MOST_POPULATIONS} at most.")
    if len(set(titles)) < len(titles):
        raise InputError("Two of the lexicon variants are the same. Change or clear one.")
    if not 1 <= design.size <= LARGEST_SAMPLE:
        raise InputError(f"A sample has from 1 to {LARGEST_SAMPLE:,} items.")
    if project.studies.filter(name=design.name).exists():
        raise InputError(f"There is a study “{design.name}” already. Choose another name.")


def draw_study(pair: LanguagePair, admin: User, design: Design, progress: Progress = silent) -> Study:
    """The same design on the same populations gives the same list."""
    _check(pair.project, design)
    populations, listed = [], []
    drawn_for: dict[Member, list[Population]] = defaultdict(list)
    for number, recipe in enumerate(design.populations):
        steps = len(design.populations) + 1
        members = members_of(pair, recipe, part_of(progress, number / steps, (number + 1) / steps))
        population = Population(kind=recipe["kind"], title=title_of(recipe), size=len(members))
        if not members:
            raise InputError(f"“{population}” is empty, so nothing can be drawn from it. Leave it out.")
        populations.append(population)
        listed.append(set(members))
        for member in draw_sample(members, design.size, f"{design.seed} {population}"):
            drawn_for[member].append(population)
    progress("Storing the samples", 1 - 1 / (len(populations) + 1))
    order = draw_sample(drawn_for, len(drawn_for), design.seed)
    draws = [
        Draw(
            item_id=member if isinstance(member, int) else item_for(pair, *member).pk,
            position=position,
            probability=1 - math.prod(max(0, 1 - design.size / len(each)) for each in listed if member in each),
        )
        for position, member in enumerate(order)
    ]
    study = Study(project=pair.project, pair=pair, created_by=admin, model=current_model(pair)[0])
    study.name, study.seed, study.context, study.judges = design.name, design.seed, design.context, design.judges
    with transaction.atomic():
        _check(pair.project, design)
        store_study(study, populations, [(draw, drawn_for[member]) for draw, member in zip(draws, order, strict=True)])
    return study


def store_study(
    study: Study, populations: Sequence[Population], draws: Sequence[tuple[Draw, Sequence[Population]]]
) -> None:
    """Inside a transaction. Each draw comes with the populations that it was drawn for."""
    study.save()
    for part in (*populations, *(draw for draw, _ in draws)):
        part.study = study  # type: ignore[attr-defined]
    Population.objects.bulk_create(populations)
    Draw.objects.bulk_create([draw for draw, _ in draws], batch_size=500)
    link = Draw.populations.through
    links = [link(draw_id=draw.pk, population_id=each.pk) for draw, drawn_for in draws for each in drawn_for]
    link.objects.bulk_create(links, batch_size=500)


def start_study(pair: LanguagePair, admin: User, design: Design) -> Job:
    _check(pair.project, design)
    has_members = any(recipe["kind"] != Population.Kind.WORD_PAIRS for recipe in design.populations)
    is_small = (pair.sets.active().count() if has_members else design.size) <= DRAWN_AT_ONCE
    return run_or_queue(pair, "study", asdict(design), user=admin, is_small=is_small, subject=design.name)


def run_drawing(job: Job, progress: Progress) -> dict[str, Any]:
    design = Design(**job.arguments)
    drawn = job.project.studies.filter(name=design.name, created_at__gte=job.created_at).first()
    return {
        "study": (
            drawn or draw_study(job.language_pair, User.objects.get(pk=job.created_by_id or 0), design, progress)
        ).pk
    }


def close_study(study: Study, closed: bool = True) -> None:
    """A closed study asks nobody, and only a ruling changes its report."""
    if closed == bool(study.closed_at):
        return
    study.closed_at = timezone.now() if closed else None
    study.save(update_fields=["closed_at"])
    if not closed:  # answers that were changed meanwhile now count in it
        settle_again(study.project, None)


@transaction.atomic
def delete_study(study: Study) -> None:
    if study.draws.filter(answers__isnull=False).exists():
        raise InputError("People have answered in this study, so it stays on record. Close it instead.")
    study.delete()
