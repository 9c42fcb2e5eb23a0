"""Publishing verdicts into concepts."""

from django.db.models import Q

from curation.models import CandidateSet, Item, Judgment, TermAnswer, Verdict
from lexicon.models import Concept, ConceptChange, ConceptPair, Origin, Project
from lexicon.termbase.keeping import KeptTerm, keep_terms
from lexicon.termbase.published import replace_published, surviving
from lexicon.termbase.regrouping import merge_concepts, unmerge_concept
from lexicon.termbase.spellings import term_ids


def _pair(project: Project, item: Item, origin: str) -> ConceptPair:
    pair = ConceptPair(source_id=item.source_id, target_id=item.target_id, origin=origin, frequency=item.frequency)
    if item.verdict == Verdict.NO:
        pair.mistranslation = True
        return pair
    if source := item.outcome.get("source"):
        pair.source_id = term_ids(project, project.source, [source])[source]
    if target := item.outcome.get("target"):
        pair.target_id = term_ids(project, project.pair_of(item).target, [target])[target]
    if origin == Origin.VALIDATED:
        marks = [mark for mark in ("specific", "general") if item.outcome.get(mark)]
        pair.labels = [label for label in (item.outcome.get("label"), *marks) if label]
    return pair


def is_published(verdict: str, outcome: dict[str, object]) -> bool:
    return verdict == Verdict.YES or (verdict == Verdict.NO and outcome.get("label") == Judgment.Label.DEPRECATED)


def _follow_merge(project: Project, candidate_set: CandidateSet, concept_id: int) -> None:
    """Concepts are merged and parted with their sets, so that what reviewers wrote on one is not left behind."""
    concept, with_sets = Concept.objects.get(pk=concept_id), ConceptChange.Action.MERGE_SETS
    if candidate_set.merged_into_id:
        onward = surviving(Concept.objects.get(sets=candidate_set.merged_into_id))
        if concept != onward and not (concept.merged_into_id or concept.deleted or onward.deleted):
            merge_concepts(project, concept, onward, None, action=with_sets)
    elif (
        concept.merged_into_id and concept.changes.filter(other=concept.merged_into_id).latest("pk").action == with_sets
    ):
        unmerge_concept(project, concept, None)


def _house_word_pair(item: Item, pair: ConceptPair, publisher: str) -> None:
    """Two word pairs are often completed to one term, so a pair joins the concept that has it already."""
    attested = ConceptPair.objects.filter(removed=False, mistranslation=False).exclude(origin=Origin.MANUAL)
    if same := attested.filter(source=pair.source_id, target=pair.target_id).order_by("pk").first():
        item.concept = same.concept
    elif item.concept and attested.filter(concept=item.concept).exclude(publisher=publisher).exists():
        item.concept = None
    item.save(update_fields=["concept"])


def follow_seed(project: Project, candidate_set: CandidateSet) -> None:
    """A kept term is its set's seed, so a corrected or changed seed takes its place in the concept."""
    source, target = candidate_set.seed_item.source.text, candidate_set.seed_item.target.text
    for item in project.term_items.filter(candidate_set=candidate_set, standing__answer=TermAnswer.KEEP):
        keep_terms(project, [KeptTerm(item.publisher, source, target, concept_id=item.concept_id)])


def publish(project: Project, *works: CandidateSet | Item) -> None:
    """Bring the term base in step with the verdicts on these sets and word pairs."""
    for work in sorted(works, key=lambda work: work.pk):
        _publish(project, work)


def _publish(project: Project, work: CandidateSet | Item) -> None:
    pairs = []
    if isinstance(work, Item):
        publisher = f"word-pair:{work.pk}"
        if work.verdict == Verdict.YES:
            pairs = [_pair(project, work, Origin.VALIDATED)]
            _house_word_pair(work, pairs[0], publisher)
    else:
        publisher = f"set:{work.pk}"
        if work.state == CandidateSet.State.ACTIVE:
            published = Q(verdict=Verdict.YES) | Q(verdict=Verdict.NO, outcome__label=Judgment.Label.DEPRECATED)
            pairs = [
                _pair(project, item, Origin.SEED if item.pk == work.seed_id else Origin.CONFIRMED)
                for item in work.members.filter(published).order_by("pk")
            ]
    if pairs and not work.concept:
        work.concept = Concept.objects.create(project=project)
        work.save(update_fields=["concept"])
    if work.concept:
        replace_published(project, work.concept, publisher, pairs)
        if isinstance(work, CandidateSet):
            _follow_merge(project, work, work.concept.pk)
