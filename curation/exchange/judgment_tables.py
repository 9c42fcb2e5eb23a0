"""Judgments CSV files: importing one, scoring its rows, and replaying guided review on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from curation.judgments.locks import lock_set
from curation.judgments.places import note_full_sets
from curation.judgments.recording import append
from curation.models import Answer, Assignment, CandidateSet, CurrentAnswer, JudgedItem, Judgment, ReviewPolicy
from curation.synonyms.members import MAX_MEMBERS, PairKey, add_members, create_set, with_build_figures
from curation.synonyms.scores import current_model, evidence_for
from curation.synonyms.seeds import place
from lexicon.formats.tables.judgments import JudgmentRow
from lexicon.models import LanguagePair, User
from lexicon.termbase.spellings import checked_term
from mlcore.errors import InputError
from mlcore.progress import Progress, silent
from mlcore.records import Candidate
from mlcore.synonyms import sets as core
from mlcore.synonyms.review import transcribe
from mlcore.synonyms.scoring import SetScores, score_set

UNNAMED_ANNOTATOR = "imported"


class Imported(NamedTuple):
    sets: int
    judgments: int
    unchanged: int
    """Rows that repeat an answer already on record, or that a later row supersedes."""


class Replayed(NamedTuple):
    asked: bool
    """A question showed it first."""
    accepted: bool
    shown: bool
    """A question showed it at all."""


def _by_seed(pair: LanguagePair, rows: Sequence[JudgmentRow]) -> list[list[JudgmentRow]]:
    groups: dict[PairKey, list[JudgmentRow]] = defaultdict(list)
    for row in rows:
        try:
            for term in (row.seed_source, row.seed_target, row.source, row.target):
                checked_term(term)
        except InputError as error:
            raise InputError(f"Line {row.line}: {error}") from error
        groups[pair.pair_key(row.seed_source, row.seed_target)].append(row)
    return list(groups.values())


def imported_account(name: str) -> User:
    """The account of that name or, if there is none, a new one that cannot sign in."""
    user = User.objects.filter(username=name).first()
    if not user:
        user = User(username=name, is_active=False)
        user.set_unusable_password()
        try:
            User._meta.get_field("username").run_validators(name.replace(" ", "_"))
        except ValidationError as error:
            raise InputError(f"“{name[:40]}” cannot be an annotator's name. {' '.join(error.messages)}") from error
        user.save()
    return user


def _set_to_import_into(pair: LanguagePair, row: JudgmentRow) -> CandidateSet:
    existing = pair.sets.seeded_by(pair, row.seed_source, row.seed_target)
    if decided := existing.exclude(state=CandidateSet.State.PROPOSED).first():
        return lock_set(decided)
    seed = with_build_figures(pair, row.seed_source, row.seed_target)
    candidate_set = create_set(pair, seed, [], origin=CandidateSet.Origin.IMPORTED)
    place(pair.project, candidate_set, CandidateSet.State.ACTIVE, candidate_set.seed_item)
    return candidate_set


@transaction.atomic
def _import_set(pair: LanguagePair, rows: Sequence[JudgmentRow], users: dict[str, User]) -> int:
    candidate_set = _set_to_import_into(pair, rows[0])
    members = add_members(pair.project, candidate_set, [with_build_figures(pair, r.source, r.target) for r in rows])
    given = {
        (users[row.annotator], members[pair.pair_key(row.source, row.target)].pk): Answer.YES
        if row.synonym
        else Answer.NO
        for row in rows
    }
    on_record = CurrentAnswer.objects.filter(item__candidate_set=candidate_set)
    known = set(on_record.values_list("user", "item", "answer"))
    where = {"project": pair.project, "candidate_set": candidate_set, "seed_id": candidate_set.seed_id}
    entries = [
        (Judgment(**where, user=user, answer=answer, how=Judgment.How.IMPORT), [JudgedItem(item_id=pk, answer=answer)])
        for (user, pk), answer in given.items()
        if (user.pk, pk, answer) not in known
    ]
    append(pair.project, entries)
    for user in {user for user, _ in given}:
        Assignment.objects.get_or_create(
            candidate_set=candidate_set, user=user, defaults={"finished_at": timezone.now()}
        )
    note_full_sets(pair.project, [candidate_set.pk])
    return len(entries)


def import_judgments(pair: LanguagePair, rows: Sequence[JudgmentRow], progress: Progress = silent) -> Imported:
    """The whole file is checked, then stored a set at a time. Importing it again adds only what is missing."""
    groups = _by_seed(pair, rows)
    for group in (group for group in groups if len(group) >= MAX_MEMBERS):
        seed = pair.pair_key(group[0].seed_source, group[0].seed_target)
        if len({seed, *(pair.pair_key(row.source, row.target) for row in group)}) > MAX_MEMBERS:
            raise InputError(f"Line {group[0].line}: a set can hold {MAX_MEMBERS:,} members at most.")
    with transaction.atomic():
        users = {name: imported_account(name or UNNAMED_ANNOTATOR) for name in sorted({row.annotator for row in rows})}
    added = 0
    for done, group in enumerate(groups):
        progress("Importing judgments", done / len(groups))
        added += _import_set(pair, group, users)
    return Imported(len(groups), added, len(rows) - added)


def _scored(
    pair: LanguagePair, rows: Sequence[JudgmentRow], progress: Progress
) -> Iterator[tuple[SetScores, list[tuple[JudgmentRow, int]]]]:
    """Each seed's scores, and its rows with their positions. Rows whose terms have the same keys share one."""
    model, evidence, groups = current_model(pair)[1], evidence_for(pair), _by_seed(pair, rows)
    for done, group in enumerate(groups):
        progress("Scoring", done / len(groups))
        seed = Candidate(group[0].seed_source, group[0].seed_target)
        position, members, placed = {pair.pair_key(seed.source, seed.target): 0}, [seed], []
        for row in group:
            index = position.setdefault(pair.pair_key(row.source, row.target), len(members))
            if index == len(members):
                members.append(Candidate(row.source, row.target))
            placed.append((row, index))
        yield SetScores.from_bytes(score_set(model, core.CandidateSet(members, 0), evidence).to_bytes()), placed


def score_rows(pair: LanguagePair, rows: Sequence[JudgmentRow], progress: Progress = silent) -> list[float]:
    """For each row, the probability that its pair is a synonym of its seed."""
    found: dict[int, float] = {}
    for scores, placed in _scored(pair, rows, progress):
        probability = scores.probability
        found |= {row.line: float(probability[index]) for row, index in placed}
    return [found[row.line] for row in rows]


def replay_rows(pair: LanguagePair, rows: Sequence[JudgmentRow], progress: Progress = silent) -> list[Replayed]:
    """What guided review does with each row. Nothing is stored."""
    found, precision = {}, ReviewPolicy.of(pair.project).inferred_precision
    for scores, placed in _scored(pair, rows, progress):
        first_row = {index: row for row, index in reversed(placed)}
        answers = {index: bool(row.synonym) for index, row in first_row.items()}
        questions, accepted = transcribe(scores, answers.__getitem__, precision=precision)
        asked = {first_row[members[0]].line for members in questions}
        shown = {first_row[index].line for members in questions for index in members}
        for row, index in placed:
            found[row.line] = Replayed(row.line in asked, index in accepted or index == scores.seed, row.line in shown)
    return [found[row.line] for row in rows]
