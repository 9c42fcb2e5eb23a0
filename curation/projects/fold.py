"""Folding a project into another of the same source language, with all its work."""

from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from curation.judgments.settling import settle
from curation.models import CandidateSet, CurrentAnswer, Item, Judgment, Referral, ReviewPolicy, Study, WordPairList
from lexicon.data.builds import close_build
from lexicon.database.batches import batches
from lexicon.formats.language_codes import language_name
from lexicon.models import Concept, Job, LanguagePair, Project, Role, Snapshot, Term, TermBase, User
from lexicon.projects.deletion import SECONDS_IN_A_REQUEST, clear, hide
from lexicon.projects.guard import begin_epoch, hold_alone
from lexicon.projects.languages import checked_languages
from lexicon.projects.transfer import move_rows, redirect_references, rename_taken, share_files, twins_among
from lexicon.termbase.fold import join_folded
from lexicon.termbase.namesakes import Match, find_namesakes
from lexicon.termbase.publish import Publication, publish
from lexicon.termbase.revisions import lock_term_base, revision_of
from mlcore.errors import InputError

RENAMED = {
    Concept: ("identifier", "-{}"),
    Snapshot: ("name", " ({})"),
    Study: ("name", " ({})"),
    Judgment: ("key", "-{}"),
}
"""Where both projects use a name, the other's gets its slug."""


class Folded(NamedTuple):
    joined: int
    apart: int
    """Concepts that share a source term, and were not joined."""

    def __str__(self) -> str:
        return f"Concepts merged: {self.joined:,}." + (f" Kept apart: {self.apart:,}." if self.apart else "")


def _counting(project: Project) -> tuple[object, ...]:
    policy = ReviewPolicy.of(project)
    return policy.judges_required, policy.overlap_share, policy.rule


def _refuse_other_verdicts(into: Project, other: Project) -> None:
    """Answers that were counted in one way must not quietly be counted in another."""
    if _counting(into) != _counting(other) and CurrentAnswer.objects.filter(item__project=other).exists():
        raise InputError(
            f"“{into}” and “{other}” need different numbers of judges, or count their answers differently, so "
            "verdicts would change. Make the two alike on their Team pages first."
        )
    for one, another in ((into, other), (other, into)):
        only_there = one.set_aside.exclude(user__in=another.set_aside.values("user"))
        if aside := only_there.filter(user__judgments__project=another).first():
            raise InputError(
                f"The answers of {aside.user} are set aside in “{one}” and count in “{another}”. "
                "Make the two alike on their Team pages first."
            )


def plan_fold(into: Project, other: Project) -> list[Match]:
    """The concepts that would be joined or asked about. Raises InputError if the projects cannot be folded."""
    if into == other:
        raise InputError("A project cannot be folded into itself.")
    if into.source != other.source:
        raise InputError(
            f"“{into}” is translated from {language_name(into.source)} and “{other}” from "
            f"{language_name(other.source)}. Only projects with the same source language can be folded into one. "
            "If they differ only in their variety, correct one of them under Settings first."
        )
    checked_languages(into.source, [*into.targets, *other.targets])
    _refuse_other_verdicts(into, other)
    return find_namesakes(into, other)


def _chosen(matches: list[Match], answers: Mapping[str, bool], rest_apart: bool) -> list[Match]:
    if not rest_apart and any(match.doubt and match.name not in answers for match in matches):
        raise InputError("Nothing was folded. Some questions have no answer: a term base may have changed meanwhile.")
    chosen = [match for match in matches if answers.get(match.name, not match.doubt)]
    if twice := [theirs for theirs, uses in Counter(match.other for match in chosen).items() if uses > 1]:
        term = twice[0].entry.heads()[0].term
        raise InputError(f"Nothing was folded. “{term}” can be the same as only one of this project's concepts.")
    return chosen


def _join_teams(into: Project, other: Project) -> None:
    """People go on in the languages that they had, with the higher of their roles."""
    everything = list(dict.fromkeys([*into.targets, *other.targets]))
    given: dict[int, tuple[list[str], set[str]]] = {}
    for project in (into, other):
        for member in project.memberships.all():
            roles, languages = given.setdefault(member.user_id, ([], set()))
            roles.append(member.role)
            languages.update(member.languages or project.targets)
    for user_id, (roles, languages) in given.items():
        role = max(roles, key=Role.values.index)
        has_all = role == Role.ADMIN or languages.issuperset(everything)
        own = [] if has_all else sorted(languages)
        into.memberships.update_or_create(user_id=user_id, defaults={"role": role, "languages": own})
    other.links.all().delete()  # an invitation would now lead into more than it offered


def _join_settings(into: Project, other: Project) -> None:
    policy, theirs = ReviewPolicy.of(into), ReviewPolicy.of(other)
    if theirs.guidelines not in policy.guidelines:
        policy.guidelines = "\n\n".join(filter(None, (policy.guidelines, theirs.guidelines)))
    policy.blind |= theirs.blind
    policy.save()
    into.needs_approval |= other.needs_approval
    into.save(update_fields=["needs_approval"])


def _join_word_pairs(own: LanguagePair, theirs: LanguagePair) -> Mapping[int, int]:
    """A word pair that was judged in both becomes one item. Returns the twins, which are gone."""
    items = (pair.items.filter(candidate_set=None) for pair in (theirs, own))
    twins = twins_among(next(items), next(items), "source__key", "target__key")
    for batch in batches(twins):
        for derived in (CurrentAnswer, Referral):
            derived.objects.filter(item__in=batch).delete()
    redirect_references(Item, twins)
    for batch in batches(twins):
        Item.objects.filter(pk__in=batch).delete()
    return twins


def _join_pair(own: LanguagePair, theirs: LanguagePair) -> None:
    """Of a target that both projects have. What was made from the other's data is made again by the next build."""
    theirs.word_pair_claims.all().delete()
    theirs.sets.filter(
        state=CandidateSet.State.PROPOSED, origin=CandidateSet.Origin.PROPOSED, decisions=None, judgments=None
    ).delete()
    if WordPairList.objects.filter(pair=own).exists():
        WordPairList.objects.filter(pair=theirs).delete()
    last = own.classifiers.aggregate(last=Max("number"))["last"] or 0
    for classifier in theirs.classifiers.order_by("-number") if last else ():
        theirs.classifiers.filter(pk=classifier.pk).update(number=classifier.number + last, in_use=False)
    redirect_references(LanguagePair, {theirs.pk: own.pk})
    own.current_build_id = own.current_build_id or theirs.current_build_id
    own.retired_at = own.retired_at and theirs.retired_at
    own.save()


def _move_work(into: Project, other: Project) -> Mapping[int, int]:
    """Returns the word pairs that were judged in both."""
    word_pairs: dict[int, int] = {}
    own = {pair.target: pair for pair in into.all_pairs()}
    for pair in other.all_pairs():
        close_build(pair)
        pair.builds.filter(finished_at=None).update(finished_at=timezone.now())  # its plan names the old folder
        if pair.target in own:
            word_pairs |= _join_word_pairs(own[pair.target], pair)
            _join_pair(own[pair.target], pair)
    redirect_references(Term, twins_among(other.terms.all(), into.terms.all(), "language", "text"))
    for table, (field, suffix) in RENAMED.items():
        rows = table._base_manager
        rename_taken(rows.filter(project=other), rows.filter(project=into), field, suffix.format(other.slug[:20]))
    # Whoever follows the term base by its revision must see the new concepts as changed.
    TermBase.objects.filter(project=into).update(revision=max(revision_of(into), revision_of(other)))
    other.concepts.update(changed_in=lock_term_base(into))
    move_rows(other, into)
    into.refresh_from_db()
    return word_pairs


def fold_project(
    into: Project,
    other: Project,
    user: User | None,
    answers: Mapping[str, bool],
    *,
    rest_apart: bool = False,
    seconds: float | None = SECONDS_IN_A_REQUEST,
) -> Folded:
    """All or nothing. `answers` says by name which matches are the same. Each is a merge that can be undone."""
    with transaction.atomic():
        for project in sorted((into, other), key=lambda each: each.pk):
            hold_alone(project)
        matches = plan_fold(into, other)
        chosen = _chosen(matches, answers, rest_apart)
        if running := Job.objects.filter(Q(project=into) | Q(project=other), state=Job.State.RUNNING).first():
            raise InputError(f"A job is running in “{running.project}” ({running}). Wait for it or cancel it first.")
        share_files(other, into)
        _join_teams(into, other)
        _join_settings(into, other)
        word_pairs = _move_work(into, other)
        join_folded(into, other.slug, {match.other.concept.pk: match.own.concept.pk for match in chosen}, user)
        publish(into, [Publication(f"word-pair:{pk}", []) for pk in word_pairs])
        settle(into, set(word_pairs.values()))
        other.refresh_from_db()
        hide(other)
        begin_epoch(into)
        transaction.on_commit(partial(clear, other, forget=True, seconds=seconds))
    return Folded(len(chosen), len({match.other for match in matches}) - len(chosen))
