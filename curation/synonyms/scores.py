"""A language pair's current classifier, and each set's scores under it."""

import hashlib
import json
from collections.abc import Collection, Iterable, Sequence
from functools import cache, lru_cache
from itertools import compress
from typing import NamedTuple
from uuid import UUID

from django.db.models import F, Q, QuerySet

from curation.models import CandidateSet, Classifier, StoredScores
from curation.synonyms.members import as_candidates
from lexicon.data.builds import open_build
from lexicon.models import Job, LanguagePair, Project
from mlcore.progress import Progress
from mlcore.records import Candidate
from mlcore.synonyms import sets as core
from mlcore.synonyms.model import Model, starter_model
from mlcore.synonyms.promise import PROMISING, best_chance
from mlcore.synonyms.scoring import SCORES_VERSION, SetScores, score_set
from mlcore.synonyms.sets import Evidence

STAGE = "Ranking the members of each set"


class Member(NamedTuple):
    """What a question shows of an item."""

    pk: int
    source: str
    target: str
    frequency: int | None
    candidate_set_id: int

    def __str__(self) -> str:
        return f"{self.source} / {self.target}"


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


def compute_scores(pair: LanguagePair, candidate_set: CandidateSet, evidence: Evidence) -> StoredScores:
    name, model = current_model(pair)
    # Read before the members: if they change meanwhile, the stored scores look old and are computed again.
    candidate_set.refresh_from_db(fields=["revision", "seed"])
    ids, candidates = as_candidates(candidate_set)
    members = [[pk, each.source, each.target, each.frequency] for pk, each in zip(ids, candidates.members, strict=True)]
    values = {"revision": candidate_set.revision, "version": SCORES_VERSION, "model": name, "members": members}
    values |= {"build": pair.current_build_id, "data": score_set(model, candidates, evidence).to_bytes()}
    stored = StoredScores(candidate_set=candidate_set, **values)
    return StoredScores.objects.bulk_create(
        [stored], update_conflicts=True, unique_fields=["candidate_set"], update_fields=list(values)
    )[0]


def scores_for(project: Project, candidate_set: CandidateSet) -> StoredScores:
    """Scores under an earlier model or build serve until a worker replaces them; those of other members cannot."""
    stored: StoredScores | None = getattr(candidate_set, "stored_scores", None)
    if stored and (stored.revision, stored.version) == (candidate_set.revision, SCORES_VERSION):
        return stored
    pair = project.pair_of(candidate_set)
    return compute_scores(pair, candidate_set, evidence_for(pair))


def members_among(project: Project, candidate_set: CandidateSet, ids: Collection[int]) -> dict[int, Member]:
    """Those of these ids that are members. Only a typed pair that was taken back needs a query."""
    wanted = set(ids)
    rows = [row for row in scores_for(project, candidate_set).members if row[0] in wanted]
    if unscored := wanted.difference(row[0] for row in rows):
        rows += candidate_set.members.filter(pk__in=unscored).values_list(
            "pk", "source__text", "target__text", "frequency"
        )
    return {row[0]: Member._make((*row, candidate_set.pk)) for row in rows}


def likely_members(set_ids: Iterable[int | None], least: float) -> dict[int, list[Member]]:
    """Of each scored set, those whose stored probability is at least this. Nothing is computed."""
    return {
        stored.pk: [
            Member._make((*row, stored.pk))
            for row in compress(stored.members, SetScores.from_bytes(bytes(stored.data)).probability >= least)
        ]
        for stored in StoredScores.objects.filter(pk__in=set_ids, version=SCORES_VERSION)
    }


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
            compute_scores(pair, candidate_set, evidence)


def run_rescoring(job: Job, progress: Progress) -> None:
    rescore(job.language_pair, progress, job.arguments.get("sets"))
