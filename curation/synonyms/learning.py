"""Training on a project's verdicts, keeping versions of the model, and evaluating it."""

from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import Max, Q, QuerySet

from curation.models import Classifier, CurrentAnswer, Judgment, Verdict
from curation.synonyms.members import as_candidates
from curation.synonyms.scores import current_model, evidence_for
from lexicon.jobs.queue import enqueue
from lexicon.models import Job, LanguagePair, Project
from mlcore.progress import Progress, part_of
from mlcore.synonyms.evaluation import evaluate
from mlcore.synonyms.sets import JudgedSet
from mlcore.synonyms.training import challenge, train

MOST_SETS_TO_LEARN_FROM = 1000
RETRAIN_AFTER_JUDGMENTS = 50
RETRAIN_AFTER_GROWTH = 0.2


def judged_sets(pair: LanguagePair) -> Iterator[JudgedSet]:
    """The most recent sets that have verdicts. Members without one are left unlabelled."""
    decided = pair.items.filter(verdict__in=[Verdict.YES, Verdict.NO], seeded=None)
    sets = pair.sets.active().filter(pk__in=decided.values("candidate_set")).with_seed()
    for candidate_set in reversed(sets.order_by("-pk")[:MOST_SETS_TO_LEARN_FROM]):
        ids, candidates = as_candidates(candidate_set)
        verdicts = dict(decided.filter(candidate_set=candidate_set).values_list("pk", "verdict"))
        sampled = CurrentAnswer.objects.filter(item__candidate_set=candidate_set, judgment__why=Judgment.Why.SAMPLED)
        # A study draws from a population of its own, so its answers do not stand for the members never asked.
        sampled = sampled.exclude(judgment__how=Judgment.How.STUDY).exclude(
            user__in=pair.project.set_aside.values("user")
        )
        chances = dict(sampled.values_list("item", "judgment__sampling_probability"))
        yield JudgedSet(
            candidates,
            labels={index: verdicts[pk] == Verdict.YES for index, pk in enumerate(ids) if pk in verdicts},
            audits={index: chance for index, pk in enumerate(ids) if pk in verdicts and (chance := chances.get(pk))},
            name=str(candidate_set),
        )


def use_classifier(pair: LanguagePair, classifier: Classifier | None) -> None:
    """Make a version current, or the starter model if None, and rank every set again."""
    with transaction.atomic():
        pair.classifiers.update(in_use=False)
        if classifier:
            pair.classifiers.filter(pk=classifier.pk).update(in_use=True)
    enqueue(pair, "rescore")


def run_training(job: Job, progress: Progress) -> dict[str, Any]:
    pair = job.language_pair
    progress("Reading the verdicts", 0)
    seen = {"judgments": _judgments(pair).count(), "last_judgment": _last_judgment(job.project)}
    sets, evidence, progress = (
        list(judged_sets(pair)),
        evidence_for(pair),
        part_of(progress, 0.1, 1),
    )
    if job.arguments.get("from_scratch"):
        model = train(sets, evidence, from_scratch=True, progress=progress)
        reason, figures = f"Trained from scratch on {len(sets)} sets, and adopted without a comparison.", {}
    else:
        result = challenge(current_model(pair)[1], sets, evidence, progress)
        if not result.better or not result.model:
            return {**seen, "adopted": False, "reason": result.reason, "figures": result.figures}
        model, reason, figures = result.model, result.reason, result.figures
    progress("Storing the model", 1)
    with transaction.atomic():
        number = (pair.classifiers.aggregate(last=Max("number"))["last"] or 0) + 1
        classifier = pair.classifiers.create(number=number, numbers=model.to_json(), reason=reason, figures=figures)
        use_classifier(pair, classifier)
    return {**seen, "adopted": True, "version": number, "reason": reason, "figures": figures}


def _judgments(pair: LanguagePair) -> QuerySet[Judgment]:
    return pair.project.judgments.filter(candidate_set__pair=pair)


def _last_judgment(project: Project) -> int:
    return project.judgments.aggregate(last=Max("pk"))["last"] or 0


def retrain_where_due() -> None:
    """Queue training wherever the judgments have grown enough since the last attempt to make a difference."""
    for pair in LanguagePair.objects.filter(retired_at=None, project__deleted_at=None).exclude(
        project__policy__retrain=False
    ):
        last = pair.jobs.filter(kind="train").order_by("-pk").first()
        if last and not last.finished:
            continue
        seen = last.result if last else {}
        # After a failure there is no count to go by, but its time still keeps it from being tried over and over.
        since = Q(pk__gt=seen["last_judgment"]) if seen else Q(created_at__gt=last.created_at) if last else Q()
        needed = max(RETRAIN_AFTER_JUDGMENTS, round(seen.get("judgments", 0) * RETRAIN_AFTER_GROWTH))
        if _judgments(pair).filter(since)[:needed].count() >= needed:
            enqueue(pair, "train")


def run_evaluation(job: Job, progress: Progress) -> dict[str, Any]:
    pair = job.language_pair
    progress("Reading the verdicts", 0)
    return evaluate(list(judged_sets(pair)), evidence_for(pair), progress)
