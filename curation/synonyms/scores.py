"""A language pair's current classifier, and each set's scores under it."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import compress
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, Q, QuerySet

from curation.models import CandidateSet, Classifier, StoredScores
from curation.synonyms.members import as_candidates
from lexicon.data.builds import open_build
from lexicon.models import Job, LanguagePair, Project
from lexicon.prepared import fetch_one
from mlcore.progress import Progress
from mlcore.records import Candidate
from mlcore.synonyms import sets as core
from mlcore.synonyms.model import Model, starter_model
from mlcore.synonyms.promise import PROMISING, best_chance
from mlcore.synonyms.scoring import SCORES_VERSION, SetScores, score_set
from mlcore.synonyms.sets import Evidence

STAGE = "Ranking the members of each set"


class Scored(NamedTuple):
    member_ids: list[int]
    scores: SetScores
    model: str


@cache
def _starter() -> tuple[str, Model]:
    model = starter_model()
    return "starter-" + hashlib.sha256(json.dumps(model.to_json()).encode()).hexdigest()[:8], model


@lru_cache(maxsize=16)
def _trained(project_uid: UUID, classifier_id: int) -> tuple[str, Model]:
    classifier = Classifier.objects.get(pair__project__uid=project_uid, pk=classifier_id)
    return str(classifier), Model.from_json(classifier.numbers)


def current_model(pair: LanguagePair) -> tuple[str, Model]:
    """The model in use, with the name that judgments record."""
    classifier_id = pair.classifiers.filter(in_use=True).values_list("pk", flat=True).first()
    return _trained(pair.project.uid, classifier_id) if classifier_id else _starter()


def evidence_for(pair: LanguagePair) -> Evidence:
    return Evidence(pair.language("source"), pair.language("target"), open_build(pair))


def is_worth_asking(pair: LanguagePair, seed: Candidate, walked: Sequence[Candidate]) -> bool:
    """Whether a walk is likely enough to hold a synonym of the seed, other than its inflections. Nothing is stored."""
    keys = [pair.pair_key(member.source, member.target) for member in (*walked, seed)]
    position = keys.index(keys[-1])
    members = [*walked, seed] if position == len(walked) else list(walked)
    return best_chance(current_model(pair)[1], core.CandidateSet(members, position), evidence_for(pair)) >= PROMISING


def compute_scores(project: Project, candidate_set: CandidateSet, evidence: Evidence) -> Scored:
    name, model = current_model(project.pair_of(candidate_set))
    # Read before the members: if they change meanwhile, the stored scores look old and are computed again.
    candidate_set.refresh_from_db(fields=["revision", "seed"])
    member_ids, candidates = as_candidates(candidate_set)
    data = score_set(model, candidates, evidence).to_bytes()
    values = {"revision": candidate_set.revision, "version": SCORES_VERSION, "model": name, "data": data}
    values |= {"build": project.pair_of(candidate_set).current_build_id, "member_ids": member_ids}
    StoredScores.objects.bulk_create(
        [StoredScores(candidate_set=candidate_set, **values)],
        update_conflicts=True,
        unique_fields=["candidate_set"],
        update_fields=list(values),
    )
    # Stored scores are rounded; using them from the start keeps the order of questions the same on a reload.
    return Scored(member_ids, SetScores.from_bytes(data), name)


def scores_for(project: Project, candidate_set: CandidateSet) -> Scored:
    """Scores under an earlier model or build serve until a worker replaces them; those of other members cannot."""
    stored = fetch_one(lambda pk: StoredScores.objects.filter(pk=pk), candidate_set.pk)
    if stored and (stored.revision, stored.version) == (candidate_set.revision, SCORES_VERSION):
        return Scored(stored.member_ids, SetScores.from_bytes(bytes(stored.data)), stored.model)
    return compute_scores(project, candidate_set, evidence_for(project.pair_of(candidate_set)))


def likely_members(set_ids: Iterable[int | None], least: float) -> set[int]:
    """The ids of those whose stored probability is at least this. Nothing is computed, so an unscored set has none."""
    likely: set[int] = set()
    for stored in StoredScores.objects.filter(pk__in=set_ids, version=SCORES_VERSION):
        likely.update(compress(stored.member_ids, SetScores.from_bytes(bytes(stored.data)).probability >= least))
    return likely


def stale_sets(pair: LanguagePair) -> QuerySet[CandidateSet]:
    """The sets whose stored scores are out of date, those that people will see soonest first.

    A proposal is left unscored until someone opens it.
    """
    fresh = StoredScores.objects.filter(
        candidate_set__pair=pair,
        revision=F("candidate_set__revision"),
        version=SCORES_VERSION,
        model=current_model(pair)[0],
        build=pair.current_build_id,
    )
    scored = StoredScores.objects.filter(candidate_set__pair=pair).values("pk")
    wanted = pair.sets.filter(Q(state=CandidateSet.State.ACTIVE) | Q(state=CandidateSet.State.PROPOSED, pk__in=scored))
    return wanted.exclude(pk__in=fresh.values("pk")).order_by("state", "-usefulness")


def rescore(pair: LanguagePair, progress: Progress, among: list[int] | None = None) -> None:
    sets = stale_sets(pair) if among is None else stale_sets(pair).filter(pk__in=among)
    stale, evidence = list(sets.values_list("pk", flat=True)), evidence_for(pair)
    for done, set_id in enumerate(stale):
        progress(STAGE, done / len(stale))
        # A build running beside this job may have withdrawn the proposal.
        if candidate_set := pair.sets.filter(pk=set_id).first():
            compute_scores(pair.project, candidate_set, evidence)


def run_rescoring(job: Job, progress: Progress) -> None:
    rescore(job.language_pair, progress, job.arguments.get("sets"))
