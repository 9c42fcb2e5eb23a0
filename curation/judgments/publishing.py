"""Publishing verdicts into concepts."""

from django.db.models import Q

from curation.models import CandidateSet, Item, Judgment, TermAnswer, Verdict
from lexicon.models import Origin, Project
from lexicon.termbase import publish as term_base
from lexicon.termbase.merge import follow_sets
from lexicon.termbase.publish import Attested, Publication
from lexicon.termbase.rows import KEPT
from lexicon.termbase.spellings import Spelling


def _pair(item: Item, origin: str) -> Attested:
    if item.verdict == Verdict.NO:
        return Attested(item.source, item.target, origin, item.frequency, mistranslation=True)
    source, target = (
        Spelling(term.language, text) if (text := item.outcome.get(side)) else term
        for side, term in (("source", item.source), ("target", item.target))
    )
    marks = [mark for mark in ("specific", "general") if item.outcome.get(mark)]
    labels = [label for label in (item.outcome.get("label"), *marks) if label and origin == Origin.VALIDATED]
    return Attested(source, target, origin, item.frequency, labels)


def is_published(verdict: str, outcome: dict[str, object]) -> bool:
    return verdict == Verdict.YES or (verdict == Verdict.NO and outcome.get("label") == Judgment.Label.DEPRECATED)


def follow_seed(project: Project, candidate_set: CandidateSet) -> None:
    """A kept term is its set's seed, so a corrected or changed seed takes its place in the concept."""
    seed = Attested(candidate_set.seed_item.source, candidate_set.seed_item.target, Origin.SEED)
    for item in project.term_items.filter(candidate_set=candidate_set, standing__answer=TermAnswer.KEEP):
        term_base.publish(project, [Publication(KEPT + item.publisher, [seed], item.concept_id)])


def publish(project: Project, *works: CandidateSet | Item) -> None:
    """Bring the term base in step with the verdicts on these sets and word pairs."""
    for work in sorted(works, key=lambda work: work.pk):
        _publish(project, work)


def _publish(project: Project, work: CandidateSet | Item) -> None:
    pairs = []
    if isinstance(work, Item):
        publisher = f"word-pair:{work.pk}"
        pairs = [_pair(work, Origin.VALIDATED)] if work.verdict == Verdict.YES else []
    else:
        publisher = f"set:{work.pk}"
        if work.concept_id and work.merged_into_id and (into := work.merged_into.concept_id):
            follow_sets(project, work.concept_id, into)
        elif work.concept and work.concept.merged_into_id:
            follow_sets(project, work.concept.pk, None)
        if work.state == CandidateSet.State.ACTIVE:
            published = Q(verdict=Verdict.YES) | Q(verdict=Verdict.NO, outcome__label=Judgment.Label.DEPRECATED)
            pairs = [
                _pair(item, Origin.SEED if item.pk == work.seed_id else Origin.CONFIRMED)
                for item in work.members.filter(published).with_terms().order_by("pk")
            ]
    if pairs or work.concept_id:
        (concept_id,) = term_base.publish(project, [Publication(publisher, pairs, work.concept_id)])
        if concept_id != work.concept_id and (isinstance(work, Item) or not work.concept_id):
            work.concept_id = concept_id
            work.save(update_fields=["concept"])
