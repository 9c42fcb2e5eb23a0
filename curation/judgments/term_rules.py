"""Who may change what stands on a term, and what the change means for the term base.

Any member decides an open term and changes their own decision. Only a reviewer changes a colleague's, and no refusal
tells an annotator what a colleague answered. Nothing here takes part of a concept away from under people's work.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from curation.judgments.term_cases import Action, TermCase
from curation.judgments.term_standing import (
    Standing,
    accepted,
    accepted_pairs,
    backers,
    displaces,
    is_yes,
    meaning,
    source_text,
    standing_among,
)
from curation.models import Answer, JudgedTerm, Judgment
from lexicon.models import Origin, Project
from lexicon.termbase.rows import DEPRECATED, KEPT, TermRow
from mlcore.errors import InputError

IN_THE_TERM_BASE = "A reviewer can change it there."


@dataclass
class Plan:
    """What one choice comes to."""

    case: TermCase
    rows: list[JudgedTerm]
    """The first is the one that it is about."""
    seen: int | None = None
    is_known: bool = False
    """The term base has the term, in whatever concept."""
    overrules: bool = False
    removes: bool = False
    """It takes a change in the term base, since more than this term's decisions holds it there."""
    restores: list[TermRow] = field(default_factory=list)
    """What was removed in the term base, and comes back."""
    restores_concept: bool = False


def _language(project: Project, row: JudgedTerm) -> str:
    return project.pair_of(row).target if row.pair_id else project.source


def _done(row: JudgedTerm) -> str:
    if row.pair_id:
        return f"accepted “{row.text}”" if is_yes(row) else f"turned down “{row.text}”" if row.text else "emptied it"
    return f"kept it as “{row.text}”" if is_yes(row) else "rejected it"


def _needs_a_reviewer(plan: Plan, people: Collection[int | None], user_id: int, may_rule: bool, reason: str) -> None:
    if set(people) - {user_id}:
        if not may_rule:
            raise InputError(f"{reason}, so only a reviewer can change it.")
        plan.overrules = True


def _meet_colleagues(plan: Plan, user_id: int, may_rule: bool) -> None:
    standing = plan.case.standing
    for row in plan.rows:
        last = standing.get(row.pair_id)
        if not last or last.answer == Answer.UNSURE or meaning(row) == meaning(last):
            continue
        if row.answer == Answer.UNSURE and not row.pair_id:
            raise InputError("it has been decided already.")
        # To turn one suggestion down says nothing against another.
        is_unrelated = row.pair_id and last.answer == Answer.NO and (not is_yes(row) or last.text not in ("", row.text))
        if is_unrelated or not displaces(row, last) or not (others := backers(plan.case.rows, last) - {user_id}):
            continue
        _needs_a_reviewer(plan, others, user_id, may_rule, "a colleague has decided on it")
        shown = {each.judgment_id for each in (last, standing.get(None)) if each}
        if plan.seen not in shown:
            raise InputError(f"{last.judgment.user} has {_done(last)} meanwhile. To overrule that, decide it again.")


def _is_edited(term: TermRow | None) -> bool:
    """Whether a person's edit would keep it in use when its decision goes."""
    is_in_use = term and not term.removed and term.status != DEPRECATED
    return bool(term and is_in_use and term.origin != Origin.IMPORTED and (term.edited or term.origin))


def _work_on_pairs(project: Project, case: TermCase, after: Standing) -> str:
    """Why the accepted pairs cannot change from what stands to this; empty if they can."""
    before, item = case.standing, case.item
    if not case.is_listed:
        return ""
    old, new = accepted_pairs(item, before), accepted_pairs(item, after)
    is_respelt = source_text(item, before.get(None)) != source_text(item, after.get(None)) and is_yes(after.get(None))
    if is_respelt and _is_edited(case.source):
        return "it has been edited in the term base"
    for slot, row in accepted(before).items():
        term = case.term(_language(project, row), row.text)
        if old[slot] == new.get(slot) or (term and (term.removed or term.status == DEPRECATED)):
            continue
        if slot in case.judges:
            return "its synonyms have been judged"
        if row.text != new.get(slot, ("", ""))[1] and term and _is_edited(term):
            return f"“{term.term}” has been edited in the term base"
    return ""


def _publishers(case: TermCase) -> set[str]:
    return {case.item.publisher, *(f"set:{each.candidate_set_id}" for each in case.translations.values())}


def _plan_rejection(plan: Plan, user_id: int, may_rule: bool) -> None:
    case = plan.case
    is_kept, entry, source = is_yes(case.standing.get(None)), case.entry, case.source
    if not (is_kept and entry and source and case.is_listed) or source.origin == Origin.IMPORTED:
        if plan.is_known:
            raise InputError(f"it is in the term base. {IN_THE_TERM_BASE}")
        if is_kept:
            raise InputError("it has been taken out of the term base already.")
        return
    if any(row.vouched for row in entry.rows()):
        raise InputError(f"it has been approved in the term base. {IN_THE_TERM_BASE}")
    is_shared = any(pair.source == source.term and pair.publisher not in _publishers(case) for pair in entry.pairs)
    people = {edit.user for edit in case.edits}.union(*case.judges.values(), [None] * (is_shared and not case.edits))
    plan.removes = bool(people)
    people.update(*(backers(case.rows, row) for row in accepted(case.standing).values()))
    _needs_a_reviewer(plan, people, user_id, may_rule, "a colleague has worked on it")


def _plan_keep(project: Project, plan: Plan, user_id: int, may_rule: bool) -> None:
    case = plan.case
    terms = [term for row in plan.rows if is_yes(row) and (term := case.term(_language(project, row), row.text))]
    if not case.entry or not (case.is_listed or (is_yes(case.standing.get(None)) and not plan.is_known)):
        return
    if banned := [term for term in terms if term.status == DEPRECATED and not term.removed and term is not case.source]:
        raise InputError(f"“{banned[0].term}” is deprecated in the term base. {IN_THE_TERM_BASE}")
    plan.restores = [term for term in terms if term.removed and not term.moved_to]
    if refused := [term for term in plan.restores if term.vouched]:
        raise InputError(f"an approver has rejected “{refused[0].term}”. A reviewer can propose it in the term base.")
    plan.restores_concept = case.entry.concept.deleted
    if plan.restores or plan.restores_concept:
        _needs_a_reviewer(plan, [edit.user for edit in case.edits], user_id, may_rule, "a colleague has decided on it")


def _plan_emptying(project: Project, plan: Plan) -> None:
    row, case = plan.rows[0], plan.case
    own, code = accepted(case.standing).get(row.pair_id or 0), _language(project, row)
    mine = own and case.term(code, own.text)
    in_use = [term for term in case.entry.heads(code) if term.status != DEPRECATED] if case.entry else []
    if not row.text and in_use and (mine not in in_use or (mine and mine.origin == Origin.IMPORTED)):
        raise InputError(f"“{in_use[0].term}” comes from the term base. {IN_THE_TERM_BASE}")


def complete(project: Project, plan: Plan, user_id: int, may_rule: bool) -> None:
    """Work out what else the choice takes, or raise InputError with why it cannot be made."""
    first, case = plan.rows[0], plan.case
    _meet_colleagues(plan, user_id, may_rule)
    if first.answer == Answer.NO and not first.pair_id:
        _plan_rejection(plan, user_id, may_rule)
        return
    if first.answer == Answer.YES:
        _plan_keep(project, plan, user_id, may_rule)
    elif first.pair_id:
        _plan_emptying(project, plan)
    if work := _work_on_pairs(project, case, standing_among([*case.rows, *plan.rows])):
        raise InputError(f"{work if may_rule else 'more work has been done on it'}. A reviewer can edit its concept.")


def is_whole_concept(case: TermCase) -> bool:
    """Whether the concept goes with the term, since it stands for no other that was kept or imported."""
    entry, source = case.entry, case.source
    assert entry and source
    others = [row for row in entry.heads(source.language) if row is not entry.head_of(source)]
    kept = {pair.source for pair in entry.pairs if pair.publisher.startswith(KEPT) and not pair.removed}
    is_leading = entry.leading(source.language) not in others
    return is_leading and not any(row.term in kept or row.origin == Origin.IMPORTED for row in others)


def work_resting_on(project: Project, case: TermCase, judgment: Judgment, rest: Sequence[JudgedTerm]) -> str:
    """Why an undo leaves this term as it is; empty if it does not. `rest` are the rows without the judgment's."""
    before, after = case.standing, standing_among(rest)
    if is_yes(before.get(None)) and not is_yes(after.get(None)):
        actions, source = {edit.action for edit in case.edits}, case.source
        stands_alone = source and (source.origin == Origin.IMPORTED or (source.origin and Action.CREATE in actions))
        if actions and not stands_alone:
            return "its concept has been changed in the term base"
        if any(row.judgment.created_at > judgment.created_at for row in accepted(before).values()):
            return "it has been translated"
    return _work_on_pairs(project, case, after)
