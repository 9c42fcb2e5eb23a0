"""Storing what stands on some terms, and publishing it."""

from collections.abc import Collection, Sequence

from django.db import transaction

from curation.judgments.locks import lock_project
from curation.judgments.placing import set_state_and_seed
from curation.judgments.publishing import publish
from curation.judgments.term_cases import TermCase, load_term_cases
from curation.judgments.term_standing import accepted, source_text
from curation.models import Answer, CandidateSet, KeptTranslation, TermItem
from lexicon.database.batches import batches
from lexicon.models import Project

State = CandidateSet.State


def release_sets(project: Project, set_ids: Collection[int]) -> None:
    """Any answers stay on record, and return if the pair is kept again."""
    for batch in batches(set_ids):
        sets = CandidateSet.objects.filter(pk__in=batch, state=State.ACTIVE, kept_translations=None)
        for candidate_set in sets.order_by("pk"):
            set_state_and_seed(project, candidate_set, State.DISCARDED, candidate_set.seed_item)


def settle_terms(project: Project, cases: Sequence[TermCase]) -> None:
    """Under the locks that loading them took."""
    changed, gone, released = list[KeptTranslation](), list[int](), set[int]()
    for case in cases:
        item, standing = case.item, case.standing
        rows, own = accepted(standing), standing.get(None)
        is_respelt = source_text(item, item.standing) != source_text(item, own)
        for slot, stored in case.translations.items():
            if slot not in rows or is_respelt or rows[slot].text != stored.row.text:
                gone.append(stored.pk)
                if stored.candidate_set_id and (slot not in case.judges or (own and own.answer == Answer.NO)):
                    released.add(stored.candidate_set_id)
            elif stored.row_id == rows[slot].pk:
                del rows[slot]
        changed += [KeptTranslation(item=item, pair_id=slot, row=row) for slot, row in rows.items()]
        item.standing = own
    for batch in batches(gone):
        KeptTranslation.objects.filter(pk__in=batch).delete()
    KeptTranslation.objects.bulk_create(
        changed, batch_size=500, update_conflicts=True, unique_fields=["item", "pair"], update_fields=["row"]
    )
    items = [case.item for case in cases]
    # An upsert is many times faster than bulk_update's CASE expressions.
    TermItem.objects.bulk_create(
        items, batch_size=500, update_conflicts=True, unique_fields=["id"], update_fields=["standing", "concept"]
    )
    release_sets(project, released)
    publish(project, *items)


def settle_term_items(project: Project, item_ids: Collection[int]) -> None:
    """After their rows were stored in another way. It goes a batch at a time, so that people can go on deciding."""
    for batch in batches(sorted(item_ids), 250):
        with transaction.atomic():
            lock_project(project)
            settle_terms(project, list(load_term_cases(project, TermItem.objects.filter(pk__in=batch)).values()))
