"""What a study's answers say of its populations."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from django.db.models import Count, F, Q

from curation.judgments.standing import DECIDED
from curation.models import Answer, Draw, Population, Study
from curation.studies.answers import Answers
from curation.studies.asking import standing_answers
from curation.synonyms.scores import current_model
from curation.teams.agreement import QUESTIONS, Rating, agreement_on
from lexicon.models import Project
from mlcore.measures.agreement import plurality
from mlcore.measures.sampling import Estimate, difference, estimate_share, paired_difference

FEWEST_FOR_AN_ESTIMATE = 20


def _decision(ratings: Sequence[Rating]) -> str | None:
    return plurality(Counter(rating.answer for rating in ratings if rating.answer in DECIDED))


def _tally(by_item: Mapping[int, Sequence[Rating]], items: Iterable[int]) -> Counter[str | None]:
    return Counter(_decision(by_item[item]) for item in items if item in by_item)


def _share(tally: Counter[str | None], population: int | None = None) -> Estimate | None:
    return estimate_share(tally[Answer.YES], tally[Answer.YES] + tally[Answer.NO], population)


def _plain(estimate: Estimate | None) -> dict[str, float] | None:
    return estimate._asdict() if estimate else None


def _label_shares(answers: Answers, items: Iterable[int], decided: int) -> dict[str, float | None]:
    """Of the decided pairs. A valid pair's weight is divided among the judges who found it valid."""
    weights: dict[str, float] = dict.fromkeys([*QUESTIONS["kind"].answers, *QUESTIONS["use"].answers], 0)
    for item in items:
        if _decision(ratings := answers.by_item.get(item, [])) == Answer.YES:
            valid = [rating for rating in ratings if rating.answer == Answer.YES]
            for label in (label for rating in valid for label in (rating.label, rating.use) if label in weights):
                weights[label] += 1 / len(valid)
    return {label: weight / decided if decided else None for label, weight in weights.items()}


def _population_report(population: Population, items: Collection[int], answers: Answers) -> dict[str, Any]:
    tally = _tally(answers.by_item, items)
    precision, decided = _share(tally, population.size), tally[Answer.YES] + tally[Answer.NO]
    is_word_pairs = population.kind == Population.Kind.WORD_PAIRS
    return {
        "title": population.title,
        "kind": population.kind,
        "size": population.size,
        "drawn": len(items),
        "decided": decided,
        "correct": tally[Answer.YES],
        "undecided": tally[None],
        "precision": _plain(precision),
        "correct_in_population": {name: round(share * population.size) for name, share in precision._asdict().items()}
        if precision
        else None,
        "shares": _label_shares(answers, items, decided) if is_word_pairs else None,
    }


def _context_report(study: Study, answers: Answers) -> dict[str, Any] | None:
    """How concordances change the share of items accepted, over all the populations."""
    if study.context not in (Study.Context.HALF, Study.Context.TWICE):
        return None
    before, after = answers.given[False], answers.given[True]
    both = [key for key in before if key in after and key[1] not in answers.aside]
    is_paired = study.context == Study.Context.TWICE
    without, within = (
        answers.counted([given[key] for key in both] if is_paired else given.values()) for given in (before, after)
    )
    if is_paired:
        moves = Counter((_decision(without[item]), _decision(within[item])) for item in within)
        decided = [item for item in within if _decision(without[item]) and _decision(within[item])]
        shares = [_share(_tally(each, decided)) for each in (without, within)]
        change = paired_difference(moves[Answer.NO, Answer.YES], moves[Answer.YES, Answer.NO], len(decided))
    else:
        shares = [_share(_tally(each, each)) for each in (without, within)]
        change = difference(shares[1], shares[0]) if shares[0] and shares[1] else None
    unsure = [
        [rating.answer == Answer.UNSURE for ratings in each.values() for rating in ratings]
        for each in (without, within)
    ]
    return {
        "without": _plain(shares[0]),
        "with": _plain(shares[1]),
        "change": _plain(change),
        "unsure_without": sum(unsure[0]) / len(unsure[0]) if unsure[0] else None,
        "unsure_with": sum(unsure[1]) / len(unsure[1]) if unsure[1] else None,
        "answered_twice": len(both),
        "changed": sum(
            (before[key].answer, before[key].label) != (after[key].answer, after[key].label) for key in both
        ),
    }


def items_by_population(study: Study) -> dict[int, list[int]]:
    items = defaultdict(list)
    links = Draw.populations.through.objects.filter(draw__study=study).order_by("draw__position")
    for population_id, item_id in links.values_list("population", "draw__item"):
        items[population_id].append(item_id)
    return items


def study_report(study: Study) -> dict[str, Any]:
    """An item is decided by a reviewer's ruling, or else by most of those who judged it in the study."""
    answers, items = Answers(study), items_by_population(study)
    return {
        "name": study.name,
        "seed": study.seed,
        "drawn_at": study.created_at.isoformat(timespec="seconds"),
        "model": study.model,
        "concordances": study.context,
        "items": study.draws.count(),
        "judges": dict(sorted(Counter(rating.person for rating in answers.final).items())),
        "set_aside": sorted(answers.aside),
        "populations": [_population_report(each, items[each.pk], answers) for each in study.populations.order_by("pk")],
        "context": _context_report(study, answers),
        "agreement": agreement_on(answers.final, answers.aside),
    }


def latest_estimate(project: Project, kind: str) -> dict[str, Any] | None:
    """From the latest study in which enough of this kind of population has been decided."""
    answered = standing_answers().filter(draw__study__project=project, draw__populations__kind=kind)
    enough = answered.values("draw__populations").annotate(items=Count("draw", distinct=True))
    enough = enough.filter(Q(items__gte=FEWEST_FOR_AN_ESTIMATE) | Q(items__gte=F("draw__populations__size")))
    population = (
        Population.objects.filter(pk__in=enough.values("draw__populations"))
        .select_related("study")
        .order_by("study__created_at")
        .last()
    )
    if not population:
        return None
    study = population.study
    study.project = project
    report = _population_report(population, items_by_population(study)[population.pk], Answers(study))
    return (
        {**report, "study": study, "model_changed": study.model != current_model(study.pair)[0]}
        if report["decided"]
        else None
    )
