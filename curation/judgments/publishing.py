"""Publishing verdicts into concepts."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Q

from curation.judgments.term_standing import is_yes, source_text
from curation.models import CandidateSet, Item, Judgment, KeptTranslation, TermItem, Verdict
from lexicon.data.builds import open_build
from lexicon.database.batches import batches
from lexicon.models import Origin, Project
from lexicon.termbase import publish as term_base
from lexicon.termbase.merge import surviving
from lexicon.termbase.publish import Attested, Publication
from lexicon.termbase.spellings import Spelling

Work = CandidateSet | Item | TermItem


def is_published(verdict: str, outcome: dict[str, object]) -> bool:
    return verdict == Verdict.YES or (verdict == Verdict.NO and outcome.get("label") == Judgment.Label.DEPRECATED)


def _of_set(candidate_set: CandidateSet) -> Publication:
    published = Q(verdict=Verdict.YES) | Q(verdict=Verdict.NO, outcome__label=Judgment.Label.DEPRECATED)
    is_active = candidate_set.state == CandidateSet.State.ACTIVE
    members = candidate_set.members.filter(published).with_terms().order_by("pk") if is_active else ()
    pairs = [
        Attested(
            item.source,
            item.target,
            Origin.SEED if item.pk == candidate_set.seed_id else Origin.CONFIRMED,
            item.frequency,
            mistranslation=item.verdict == Verdict.NO,
        )
        for item in members
    ]
    pairs.sort(key=lambda each: each.origin != Origin.SEED)  # the seed finds the concept
    return Publication(f"set:{candidate_set.pk}", pairs, candidate_set.concept_id)


def _of_word_pair(project: Project, item: Item) -> Publication:
    publisher, pair, outcome = f"word-pair:{item.pk}", project.pair_of(item), item.outcome
    if item.verdict != Verdict.YES:
        return Publication(publisher, [], item.concept_id)
    texts, frequency = (outcome.get("source") or item.source.text, outcome.get("target") or item.target.text), None
    if pair.pair_key(*texts) == item.pair_key:
        frequency = item.frequency
    elif (build := open_build(pair)) and (completed := build.graph.pair(*texts)):
        frequency = completed.frequency
    labels = [each for each in (outcome.get("label"), *filter(outcome.get, ("specific", "general"))) if each]
    attested = Attested(Spelling(pair.source, texts[0]), Spelling(pair.target, texts[1]), Origin.VALIDATED, frequency)
    # Two word pairs are often completed to one term. The one that is changed leaves the concept to the other.
    others = item.concept and item.concept.pairs.exclude(publisher__in=[publisher, ""]).exists()
    return Publication(publisher, [attested._replace(labels=labels)], None if others else item.concept_id)


def _of_term(project: Project, item: TermItem, translations: Sequence[KeptTranslation]) -> Publication:
    own, rows = item.standing if is_yes(item.standing) else None, [each.row for each in translations]
    source = Spelling(project.source, source_text(item, own))
    example = next(filter(None, (own and own.example, *(row.source_example for row in rows))), "")
    details = {"example": example, "do_not_translate": bool(own and own.untranslated)}
    alone = Attested(source, None, Origin.SEED, own.frequency if own else None, source_details=details)
    alone, pairs = alone._replace(definition=own.definition if own else ""), []
    for each, row in zip(translations, rows, strict=True):
        pair, seed, texts = (
            project.pair_of(each),
            each.candidate_set and each.candidate_set.seed,
            (source.text, row.text),
        )
        if seed and pair.pair_key(seed.source.text, seed.target.text) != pair.pair_key(*texts):
            pairs.append(Attested(seed.source, seed.target, Origin.SEED, seed.frequency, definition=alone.definition))
        else:
            target_details = {"example": row.example, "do_not_translate": row.untranslated}
            target = Spelling(pair.target, row.text)
            pairs.append(alone._replace(target=target, frequency=row.frequency, target_details=target_details))
    latest = max(filter(None, (own, *rows)), key=lambda row: row.pk, default=None)
    user_id = latest.judgment.user_id if latest and project.needs_approval else None
    return Publication(item.publisher, pairs or [alone] * bool(own), item.listed_in or item.concept_id, user_id)


def publish(project: Project, *works: Work) -> None:
    """Bring the term base in step with what stands on these sets, word pairs and terms."""
    translations = defaultdict(list)
    for batch in batches([work.pk for work in works if isinstance(work, TermItem)]):
        kept = KeptTranslation.objects.filter(item__in=batch).order_by("pair")
        for each in kept.select_related("row__judgment", "candidate_set__seed__source", "candidate_set__seed__target"):
            translations[each.item_id].append(each)

    def publication(work: Work) -> Publication:
        if isinstance(work, TermItem):
            return _of_term(project, work, translations[work.pk])
        return _of_word_pair(project, work) if isinstance(work, Item) else _of_set(work)

    moved: dict[type[Work], list[Work]] = defaultdict(list)
    in_order = sorted(works, key=lambda work: work.pk)
    homes = term_base.publish(project, list(map(publication, in_order))) if works else []
    for work, concept_id in zip(in_order, homes, strict=True):
        # It remembers a concept that was merged, to go back to it if that is undone.
        if concept_id not in (None, work.concept_id) and concept_id != (work.concept and surviving(work.concept).pk):
            work.concept_id = concept_id
            moved[type(work)].append(work)
    for model, rows in moved.items():
        model._default_manager.bulk_update(rows, ["concept"], batch_size=200)  # type: ignore[arg-type]
