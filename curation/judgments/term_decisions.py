"""Deciding on terms and translations, and undoing. Screens, the API and a marked file all come through here."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from itertools import chain
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, Exists, Max, Min, OuterRef, QuerySet
from django.utils import timezone

from curation.judgments.locks import lock_project
from curation.judgments.recording import store_once
from curation.judgments.rulings import is_reviewer
from curation.judgments.term_cases import TermCase, in_term_base, load_term_cases, term_key
from curation.judgments.term_choices import ANSWERS, WORDS, TermChoice, TranslationChoice
from curation.judgments.term_plans import plans_for_terms, plans_for_translations
from curation.judgments.term_rules import Plan, complete, is_whole_concept, work_resting_on
from curation.judgments.term_settling import settle_terms
from curation.judgments.undoing import obstacle_to_undo, undoable, withdrawal_of
from curation.models import Answer, JudgedTerm, Judgment, TermItem
from curation.models.judgments import new_key
from lexicon.models import ChangeSet, Project, User
from lexicon.termbase import operations
from lexicon.termbase.changes import act
from lexicon.termbase.edits import editing
from lexicon.termbase.undo import take_back
from mlcore.errors import InputError

Subject, How, Action = Judgment.Subject, Judgment.How, ChangeSet.Action
MOST_IN_A_DECISION, MOST_TRANSLATIONS = 5000, 8000
"""A decision is one transaction, and on SQLite everybody else waits for it."""
PART_OF_A_KEY = "#"
"""Decisions whose keys are the same up to this are parts of one step."""


class KeyReused(InputError):
    pass


class Outcome(NamedTuple):
    judgment: Judgment
    refusals: dict[int, str]
    """By their places, the choices that were not stored, and why."""
    notices: list[str]


class Recent(NamedTuple):
    key: str
    answer: str
    """Keep, reject, skip or mixed."""
    size: int
    label: str
    """One of its terms."""


def _change_term_base(project: Project, user: User, plan: Plan) -> ChangeSet | None:
    """A removal or a return that publishing cannot make, since people's edits override it."""
    case = plan.case
    if not (case.entry and (plan.removes or plan.restores or plan.restores_concept)):
        return None
    action = Action.RESTORE if plan.restores_concept else Action.EDIT
    action = Action.DELETE if plan.removes and is_whole_concept(case) else action
    with editing(change_set := act(project, user, action), case.entry.concept, None) as entry:
        entry.concept.deleted = action == Action.DELETE
        if plan.removes and case.source and not entry.concept.deleted:
            operations.take_out(entry, entry.terms[case.source.term])
        for row in plan.restores:
            operations.bring_back(entry, entry.terms[row.term])
    return change_set


def _store(judgment: Judgment, cases: Iterable[TermCase], rows: Sequence[JudgedTerm]) -> None:
    touched = list(dict.fromkeys(cases))
    judgment.save()
    TermItem.objects.bulk_create([case.item for case in touched if not case.item.pk], batch_size=500)
    JudgedTerm.objects.bulk_create(rows, batch_size=500)
    settle_terms(judgment.project, touched)


def _carry_out(judgment: Judgment, plans: Sequence[Plan | str]) -> Outcome:
    project, user = judgment.project, judgment.user
    may_rule, refusals, made = is_reviewer(project, user), {}, dict[tuple[TermCase, int | None], Plan]()
    judgment.created_at = timezone.now()
    for place, plan in enumerate(plans):
        if isinstance(plan, str):
            refusals[place] = plan
            continue
        case, first = plan.case, plan.rows[0]
        for row in plan.rows:
            row.judgment, row.item = judgment, case.item
        try:
            if (case, first.pair_id) in made:
                raise InputError("it was given twice, and only the first counts.")
            complete(project, plan, user.pk, may_rule)
            first.change_set = _change_term_base(project, user, plan)
        except InputError as error:
            refusals[place] = f"“{case.item.text if first.pair_id else first.text}” was not changed: {error}"
            continue
        if first.answer == Answer.YES and not (case.is_listed or first.change_set) and case.entry and case.entry.terms:
            case.item.concept = None  # the concept that it had goes on without it
        made[case, first.pair_id] = plan
        case.rows += plan.rows
    judgment.is_ruling = any(plan.overrules for plan in made.values())
    _store(judgment, (case for case, _ in made), [row for plan in made.values() for row in plan.rows])
    rejected = [plan.rows[0].text for (_, slot), plan in made.items() if not slot and plan.rows[0].answer == Answer.NO]
    stays = "“{}” stays in the term base, since another concept has it too."
    went = "“{}” has left the term base, with its synonyms and edits. Undo brings it all back."
    notices = [went.format(plan.rows[0].text) for plan in made.values() if plan.removes and may_rule]
    return Outcome(judgment, refusals, notices + [stays.format(text) for text in in_term_base(project, rejected)])


def _repeated(judgment: Judgment, asked: Sequence[tuple[Any, ...]], stored: set[tuple[Any, ...]]) -> Outcome:
    if not stored <= set(asked):
        raise KeyReused("That key was used for another decision. Give each decision a key of its own.")
    message = "One of the terms was not changed. Reload the page to see how it stands."
    return Outcome(judgment, {place: message for place, each in enumerate(asked) if each not in stored}, [])


def _decide(
    project: Project, user: User, answers: Sequence[str], plan: Callable[[], Sequence[Plan | str]], **values: str
) -> Outcome:
    if not 0 < len(answers) <= MOST_IN_A_DECISION:
        raise InputError(f"A decision covers from 1 to {MOST_IN_A_DECISION:,} terms.")
    values = {"key": new_key(), "how": How.BULK if len(answers) > 1 else How.SINGLE} | {
        name: value for name, value in values.items() if value
    }
    judgment, outcomes = Judgment(project=project, user=user, answer=ANSWERS[answers[0]], **values), []

    def write() -> None:
        lock_project(project)
        outcomes.append(_carry_out(judgment, plan()))

    stored = store_once(judgment, write)
    if stored.subject != judgment.subject:
        raise KeyReused("That key was used for another answer. Give each decision a key of its own.")
    return Outcome(stored, {}, []) if stored.is_repeat else outcomes[0]


def decide_terms(
    project: Project, user: User, choices: Sequence[TermChoice], *, key: str = "", imported: bool = False
) -> Outcome:
    """One judgment, which one undo takes back. Sent again with its key, it changes nothing."""
    if sum(len(choice.translations) for choice in choices) > MOST_TRANSLATIONS:
        raise InputError(f"A decision covers {MOST_TRANSLATIONS:,} translations at most. Take fewer terms at once.")
    answers, values = [choice.answer for choice in choices], {"key": key, "how": How.IMPORT if imported else ""}
    outcome = _decide(
        project, user, answers, lambda: plans_for_terms(project, choices), subject=Subject.TERMS, **values
    )
    if not outcome.judgment.is_repeat:
        return outcome
    rows = outcome.judgment.terms.values_list("item__key", "answer", "pair__target", "text")
    stored = {(name, answer) for name, answer, language, _ in rows if not language}
    kept = {(name, language, text) for name, answer, language, text in rows if language and answer == Answer.YES}
    known, asked = {name for name, _ in stored}, []
    for choice in choices:
        names = [term_key(project, text) for text in (choice.term, choice.spelling or choice.term)]
        name = names[names[0] not in known]
        differs = any(own[0] == name and choice.translations.get(own[1], own[2:])[0] != own[2] for own in kept)
        asked.append((name, ANSWERS[choice.answer], *["otherwise"] * differs))
    return _repeated(outcome.judgment, asked, stored)


def decide_translations(
    project: Project, user: User, choices: Sequence[TranslationChoice], *, key: str = ""
) -> Outcome:
    """As `decide_terms`, for concepts of any origin."""
    answers, values = [choice.answer for choice in choices], {"key": key, "subject": Subject.TRANSLATIONS}
    outcome = _decide(project, user, answers, lambda: plans_for_translations(project, choices), **values)
    if not outcome.judgment.is_repeat:
        return outcome
    asked = [(choice.language, ANSWERS[choice.answer], choice.text) for choice in choices]
    return _repeated(outcome.judgment, asked, set(outcome.judgment.terms.values_list("pair__target", "answer", "text")))


def _reverse(row: JudgedTerm, case: TermCase, user: User) -> str:
    """Take back what the row did in the term base, unless others have kept the term since. Returns why it could not."""
    later = [each for each in case.rows if each.judgment.created_at > row.judgment.created_at]
    is_built_on = row.answer == Answer.YES and any(each.answer == Answer.YES for each in later)
    if not row.change_set or is_built_on or (row.answer == Answer.NO and case.is_listed):
        return ""
    if row.answer == Answer.YES and any(edit.change_set > row.change_set.pk for edit in case.edits):
        return "its concept has been changed in the term base"
    try:
        take_back(row.change_set, user)
    except InputError as error:
        return str(error).rstrip(".")
    return ""


@transaction.atomic
def undo_decision(judgment: Judgment) -> Outcome:
    """Withdraw it whole, by adding a judgment that says so. That one repeats the rows on which work now rests."""
    project, user = judgment.project, judgment.user
    lock_project(project)
    if earlier := project.judgments.filter(undoes=judgment).first():
        return Outcome(earlier, {}, [])
    if obstacle := obstacle_to_undo(judgment):
        raise InputError(obstacle)
    cases = load_term_cases(project, TermItem.objects.filter(pk__in=judgment.terms.values("item")))
    withdrawal, may_rule = withdrawal_of(judgment), is_reviewer(project, user)
    withdrawal.project, repeated, notices = project, list[JudgedTerm](), []
    for case in cases.values():
        own = [row for row in case.rows if row.judgment_id == judgment.pk]
        rest, standing = [row for row in case.rows if row not in own], case.standing.values()
        work = work_resting_on(project, case, judgment, rest)
        for row in own:
            work = work or _reverse(row, case, user)
        if work:
            notices.append(
                f"“{case.item}” stays as it is, since {work if may_rule else 'more work has been done on it'}."
            )
            for row in (copy(row) for row in own if row in standing):
                row.pk, row.judgment, row.change_set, row._state.adding = None, withdrawal, None, True
                repeated.append(row)
                rest.append(row)
        case.rows = rest
    _store(withdrawal, cases.values(), repeated)
    return Outcome(withdrawal, {}, notices)


def decisions(project: Project, user: User | None = None) -> QuerySet[Judgment]:
    """On terms and on translations, with their undos."""
    return project.judgments.exclude(subject=Subject.PAIRS).filter(**{"user": user} if user else {})


def recent_decisions(project: Project, user: User, *, on_translations: bool, limit: int = 10) -> list[Recent]:
    """What Z can take back after a reload, the latest last."""
    subject = Subject.TRANSLATIONS if on_translations else Subject.TERMS
    has_rows = Exists(JudgedTerm.objects.filter(judgment=OuterRef("pk")))
    steps: dict[str, list[int]] = {}
    for pk, key in undoable(project, user, subject).filter(has_rows).values_list("pk", "key")[: 50 * limit]:
        if len(steps) < limit or key.partition(PART_OF_A_KEY)[0] in steps:
            steps.setdefault(key.partition(PART_OF_A_KEY)[0], []).append(pk)
    rows = JudgedTerm.objects.filter(judgment__in=[*chain(*steps.values())], pair__isnull=not on_translations)
    figures = Count("pk"), Min("answer"), Max("answer"), Min("item__text")
    found, recent = {pk: rest for pk, *rest in rows.values_list("judgment").annotate(*figures)}, []
    for key, parts in reversed(steps.items()):
        sizes, least, most, labels = zip(*(found[pk] for pk in parts), strict=True)
        recent.append(Recent(key, WORDS[min(least)] if min(least) == max(most) else "mixed", sum(sizes), labels[-1]))
    return recent


def described(judgment: Judgment) -> list[dict[str, Any]]:
    """What it says of each term. Prefetch `terms__item`."""
    found: dict[int, dict[str, Any]] = {}
    for row in sorted(judgment.terms.all(), key=lambda row: row.pk):
        first = {"term": row.item.text, "answer": WORDS[row.answer], "source": row.item.text, "target": ""}
        said = found.setdefault(row.item_id, first | {"translations": {}, "untranslated": row.untranslated})
        if row.pair_id:
            said["translations"][judgment.project.pair_of(row).target] = row.text
            said["target"] = said["target"] or row.text
        else:
            said["source"] = row.text
    return list(found.values())
