"""Deciding on term candidates, and undoing. The screen, the API and a marked file all come through here.

Any member decides an open term and changes their own decision. Only a reviewer changes a colleague's.
"""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import astuple
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from curation.judgments.locks import lock_project
from curation.judgments.rulings import is_reviewer
from curation.models import DecidedTerm, TermAnswer, TermDecision, TermItem
from curation.models.judgments import MAX_KEY_LENGTH, new_key
from curation.terms.choices import Choice, row_for
from curation.terms.seeding import sets_in_use
from curation.terms.settling import items_with_standing, kept_pair, let_stand, settle
from lexicon.database.batches import batches
from lexicon.models import Project, User
from mlcore.errors import InputError

How = TermDecision.How
MOST_IN_A_DECISION = 5000
TERMS_IN_A_TRANSACTION = 250


class KeyReused(InputError):
    pass


class Outcome(NamedTuple):
    decision: TermDecision
    notices: list[str]
    """What was not done, and why."""
    items: list[TermItem] | None = None
    """Those of the choices, where every one was new and was stored. It spares the caller reading them."""


class _Proposed(NamedTuple):
    choice: Choice
    text: str
    row: DecidedTerm


def term_key(project: Project, text: str) -> str:
    return project.language("source").entry_key(text) or text


def items_for(project: Project, texts: Collection[str]) -> dict[str, TermItem]:
    """The item of each of these spellings that has one."""
    found: dict[str, TermItem] = {}
    for batch in batches(texts):
        keys = {text: term_key(project, text) for text in batch}
        ids = list(project.term_items.filter(key__in=keys.values()).values_list("pk", flat=True))
        # Most terms are new, and the joins take longer to compile than the rest of a decision's queries.
        items = list(items_with_standing(project).filter(pk__in=ids).order_by("pk")) if ids else []
        # New keys may have brought two items together. Each still answers to its own spelling.
        by_key, by_text = {item.key: item for item in items}, {item.text: item for item in items}
        found |= {text: by_text.get(text) or by_key[key] for text, key in keys.items() if key in by_key}
    return found


def _says_the_same(row: DecidedTerm, standing: DecidedTerm) -> bool:
    is_same_pair = kept_pair(row) == kept_pair(standing) and row.untranslated == standing.untranslated
    return row.answer == standing.answer and is_same_pair


def _obstacle(decision: TermDecision, item: TermItem, new: _Proposed, in_use: Collection[int]) -> str:
    if not item.standing or item.standing.answer == TermAnswer.SKIP:
        return ""
    author = item.standing.decision.user
    done = f"kept it as “{item.standing.target}”" if kept_pair(item.standing) else "rejected it"
    if new.row.answer == TermAnswer.SKIP:
        return f"{author} has {done}."
    if new.row.overrules and not is_reviewer(decision.project, decision.user):
        return f"{author} has {done}, and only a reviewer can change that."
    if new.row.overrules and new.choice.seen != item.standing.decision_id:
        return f"{author} has {done} meanwhile. To overrule that, decide it again on the Terms screen."
    if item.candidate_set_id in in_use and kept_pair(item.standing) not in (None, kept_pair(new.row)):
        return "its synonyms have been judged. Change it in the term base, or have its set discarded first."
    return ""


def _append(decision: TermDecision, batch: Sequence[_Proposed], seen_before: set[str]) -> list[str]:
    project, rows, notices = decision.project, [], []
    items = items_for(project, {text for each in batch for text in (each.choice.term, each.text)})
    in_use = sets_in_use([item.candidate_set_id for item in items.values()])
    stored = set(decision.rows.filter(item__in=items.values()).values_list("item", flat=True)) if decision.pk else ()
    for new in batch:
        item = items.get(new.choice.term) or items.get(new.text)
        item = item or TermItem(project=project, text=new.text, key=term_key(project, new.text))
        standing, new.row.item = item.standing, item
        if item.key in seen_before:
            notices.append(f"“{new.row.source}” was given twice, and only the first counts.")
            continue
        seen_before.add(item.key)
        if item.pk in stored or (standing and _says_the_same(new.row, standing)):
            continue
        if standing and standing.answer != TermAnswer.SKIP:
            new.row.overrules = standing.decision.user_id != decision.user_id
        if obstacle := _obstacle(decision, item, new, in_use):
            notices.append(f"“{new.row.source}” was not changed: {obstacle}")
        else:
            rows.append(new.row)
    if not decision.pk:
        decision.save()
    TermItem.objects.bulk_create([row.item for row in rows if not row.item.pk])
    for row in rows:
        row.decision = decision
    DecidedTerm.objects.bulk_create(rows)
    if any(row.item.standing for row in rows):
        settle(project, [row.item.pk for row in rows])
    else:
        let_stand(project, [row.item for row in rows], {row.item.pk: row for row in rows})
    return notices


def decide_terms(project: Project, user: User, choices: Sequence[Choice], *, key: str = "", how: str = "") -> Outcome:
    """One decision, which one undo takes back. Sent again with its key, it only finishes what was interrupted."""
    if not 0 < len(choices) <= MOST_IN_A_DECISION:
        raise InputError(f"A decision covers from 1 to {MOST_IN_A_DECISION:,} terms.")
    if len(key) > MAX_KEY_LENGTH:
        raise InputError(f"A key can have {MAX_KEY_LENGTH} characters at most.")
    proposed = [_Proposed(choice, *row_for(project, choice)) for choice in choices]
    digest = hashlib.sha256(repr([astuple(choice) for choice in choices]).encode()).hexdigest()[:32]
    how, key = how or (How.BULK if len(choices) > 1 else How.SINGLE), key or new_key()
    notices, seen_before = [], set[str]()
    for batch in batches(proposed, TERMS_IN_A_TRANSACTION):
        with transaction.atomic():
            lock_project(project)
            decision = project.term_decisions.filter(user=user, key=key).first()
            if decision and decision.digest != digest:
                raise KeyReused("That key was used for another decision. Give each decision a key of its own.")
            if decision and project.term_decisions.filter(undoes=decision).exists():
                break
            decision = decision or TermDecision(project=project, user=user, key=key, digest=digest, how=how)
            notices += _append(decision, batch, seen_before)
    assert decision
    rows = [each.row for each in proposed]
    are_new = all(row.pk and row.item.standing is row for row in rows)
    return Outcome(decision, notices, [row.item for row in rows] if are_new else None)


def undoable_decisions(project: Project, user: User) -> QuerySet[TermDecision]:
    """Newest first."""
    stands = ~Exists(TermDecision.objects.filter(undoes=OuterRef("pk")))
    has_rows = Exists(DecidedTerm.objects.filter(decision=OuterRef("pk")))
    return project.term_decisions.filter(stands, has_rows, user=user).order_by("-pk")


def undo_term_decision(decision: TermDecision) -> Outcome:
    """Withdraw a decision by adding one that says so. What stood before it stands again. A repeat changes nothing."""
    project, user = decision.project, decision.user
    if decision.undoes_id:
        raise InputError("An undo cannot be undone. Decide again.")
    if decision.rows.filter(overrules=True).exists() and not is_reviewer(project, user):
        raise InputError("That decision changed a colleague's, so only a reviewer can withdraw it.")
    held, item_ids = [], list(decision.rows.order_by("pk").values_list("item", flat=True))
    for batch in list(batches(item_ids, TERMS_IN_A_TRANSACTION)) or [[]]:
        with transaction.atomic():
            lock_project(project)
            withdrawal = project.term_decisions.get_or_create(undoes=decision, user=user, how=decision.how)[0]
            held += settle(project, batch)
    return Outcome(withdrawal, [f"“{item}” stays in the term base, as its synonyms have been judged." for item in held])
