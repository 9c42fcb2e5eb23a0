"""Reading a record of judgments into a project."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from django.db import transaction
from msgspec.structs import asdict

from curation.exchange.judgment_tables import imported_account
from curation.exchange.term_records import TermImport
from curation.judgments.locks import lock_set
from curation.judgments.policy import change_review_policy
from curation.judgments.recording import store_judgments
from curation.judgments.settling import settle_items
from curation.judgments.undoing import withdrawal_of
from curation.models import (
    Answer,
    Assignment,
    CandidateSet,
    Draw,
    Item,
    JudgedItem,
    Judgment,
    Population,
    SeedDecision,
    Study,
    StudyAnswer,
)
from curation.studies.drawing import store_study
from curation.synonyms.members import MAX_MEMBERS, members_by_key
from lexicon.database.batches import batches
from lexicon.formats.files import InputFile
from lexicon.formats.judgment_record import lines
from lexicon.formats.judgment_record.file import languages_in, read_record
from lexicon.models import Concept, LanguagePair, Project, User
from lexicon.termbase.spellings import term_ids
from mlcore.errors import InputError
from mlcore.progress import Progress, part_of, silent

State = CandidateSet.State


class Imported(NamedTuple):
    added: int
    known: int
    """Judgments that were on record already."""


class _Import:
    """It writes in short transactions, so that people can go on judging, and takes nothing twice."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.is_first = not project.judgments.exists()
        self.users: dict[str, User] = {}
        self.pairs: dict[str, LanguagePair] = {}
        # From the file's ids to rows here.
        self.sets: dict[int | None, int] = {}
        self.items: dict[int | None, int] = {}
        self.draws: dict[tuple[int | None, int], int] = {}
        self.judgments: dict[int, int] = {}
        self.word_pairs: list[int] = []
        self.claimed: set[int] = set()
        self.added = self.known = 0
        self.terms = TermImport(project, self.pairs, self.users, self.sets)

    def survey(self, record: Iterable[lines.Line]) -> None:
        """Reads the whole file, then opens accounts and finds the sets that share a judgment with this project."""
        first: dict[int, tuple[str, str]] = {}
        people, sizes = [], dict[int, int]()
        for line in record:
            if isinstance(line, lines.Person):
                people.append(line)
            elif isinstance(line, lines.Judgment) and line.set is not None:
                first.setdefault(line.set, (line.by, line.key))
            elif isinstance(line, lines.Item) and line.set is not None:
                sizes[line.set] = sizes.get(line.set, 0) + 1
        if max(sizes.values(), default=0) > MAX_MEMBERS:
            raise InputError(f"A set in the record has more than {MAX_MEMBERS:,} members, which is the limit.")
        with transaction.atomic():
            for person in people:
                user = self.users[person.name] = imported_account(person.name)
                if person.set_aside and not self.project.judgments.filter(user=user).exists():
                    self.project.set_aside.get_or_create(user=user)
        for set_id, (name, key) in first.items() if not self.is_first else ():
            known = self.project.judgments.filter(user=self.users[name], key=key).first()
            if known and known.candidate_set_id:
                self.sets[set_id] = known.candidate_set_id
                self.claimed.add(known.candidate_set_id)

    def store(self, record: Iterable[lines.Line]) -> None:
        for (kind, _), group in groupby(record, _section):
            if kind == "policy" and self.is_first:
                change_review_policy(self.project, **asdict(next(group)))
            elif kind == "set":
                self._set(*group)  # type: ignore[arg-type]
            elif kind == "study":
                self._study(*group)  # type: ignore[arg-type]
            elif kind == "terms":
                for batch in batches(group):
                    self.terms.store(batch)
            elif kind in ("word pairs", "judgments", "undo"):
                take: Any = {"word pairs": self._word_pairs, "judgments": self._judgments, "undo": self._undos}[kind]
                for batch in batches(group):
                    take(batch)

    def _concept(self, identifier: str) -> Concept | None:
        return self.project.concepts.get_or_create(identifier=identifier)[0] if identifier else None

    def _new_items(
        self, pair: LanguagePair, given: Sequence[lines.Item], owner: CandidateSet | None, *, as_written: bool
    ) -> list[Item]:
        sources = term_ids(self.project, self.project.source, (line.source for line in given))
        targets = term_ids(self.project, pair.target, (line.target for line in given))
        items = []
        for line in given:
            item = Item(
                project=self.project,
                pair=pair,
                candidate_set=owner,
                source_id=sources[line.source],
                target_id=targets[line.target],
            )
            # Ranks and merges mean nothing in a set that has a history of its own here.
            figures = lines.ITEM_FIGURES if as_written else lines.CORPUS_FIGURES
            vars(item).update({name: getattr(line, name) for name in figures})
            if as_written:
                item.merged_into_id, item.merged_at = self.items.get(line.merged_into), line.merged_at
            item.concept = None if owner else self._concept(line.concept)
            items.append(item)
        return Item.objects.bulk_create(items, batch_size=500)

    def _add_missing(
        self,
        pair: LanguagePair,
        given: Sequence[lines.Item],
        owner: CandidateSet | None,
        here: dict[tuple[str, str], Item],
    ) -> bool:
        keys = [pair.pair_key(line.source, line.target) for line in given]
        missing = {key: line for key, line in zip(keys, given, strict=True) if key not in here}
        here |= dict(zip(missing, self._new_items(pair, list(missing.values()), owner, as_written=False), strict=True))
        self.items |= {line.id: here[key].pk for key, line in zip(keys, given, strict=True)}
        return bool(missing)

    def _same_set(self, line: lines.Set, seed: lines.Item) -> CandidateSet | None:
        if line.id in self.sets:
            return self.project.sets.get(pk=self.sets[line.id])
        # Homonyms share a seed, so each set here stands for one in the file at most.
        seeded = [
            each
            for each in self.project.sets.seeded_by(self.pairs[line.language], seed.source, seed.target)
            if each.pk not in self.claimed
        ]
        alike = [each for each in seeded if (each.state == State.PROPOSED) == (line.state == State.PROPOSED)]
        return next((each for each in alike if each.created_at == line.created_at), alike[0] if alike else None)

    @transaction.atomic
    def _set(self, line: lines.Set, *members: lines.Item) -> None:
        seed = next(member for member in members if member.id == line.seed)
        if candidate_set := self._same_set(line, seed):
            lock_set(candidate_set)
            if self._add_missing(self.pairs[line.language], members, candidate_set, members_by_key(candidate_set)):
                candidate_set.note_change()
        else:
            proposed = self.project.sets.seeded_by(self.pairs[line.language], seed.source, seed.target)
            proposed.filter(state=State.PROPOSED, decisions=None, judgments=None).delete()
            candidate_set = self._new_set(line, members)
        self.sets[line.id] = candidate_set.pk
        self.claimed.add(candidate_set.pk)
        finished = [
            Assignment(candidate_set=candidate_set, user=self.users[each.by], touched_at=each.at, finished_at=each.at)
            for each in line.finished
        ]
        Assignment.objects.bulk_create(finished, ignore_conflicts=True)

    def _new_set(self, line: lines.Set, members: Sequence[lines.Item]) -> CandidateSet:
        candidate_set = self.project.sets.create(
            pair=self.pairs[line.language],
            state=line.state,
            origin=line.origin,
            usefulness=line.usefulness,
            concept=self._concept(line.concept),
            merged_into_id=self.sets.get(line.merged_into),
        )
        items = self._new_items(self.pairs[line.language], members, candidate_set, as_written=True)
        self.items |= {member.id: item.pk for member, item in zip(members, items, strict=True)}
        self.project.sets.filter(pk=candidate_set.pk).update(seed=self.items[line.seed], created_at=line.created_at)
        decisions: list[SeedDecision] = []
        for each in line.decisions:
            decision = candidate_set.decisions.create(
                user=self.users[each.by],
                action=each.action,
                previous_state=each.previous_state,
                previous_seed_id=self.items[each.previous_seed],
                undoes=None if each.undoes is None else decisions[each.undoes],
            )
            SeedDecision.objects.filter(pk=decision.pk).update(created_at=each.at)
            decisions.append(decision)
        return candidate_set

    @transaction.atomic
    def _word_pairs(self, given: Sequence[lines.Item]) -> None:
        for pair in {self.pairs[line.language] for line in given}:
            own = [line for line in given if self.pairs[line.language] == pair]
            keys = {pair.language("source").key(line.source) for line in own}
            sources = self.project.terms.filter(language=pair.source, key__in=keys)
            found = pair.items.filter(candidate_set=None, source__in=sources).with_terms().order_by("-pk")
            self._add_missing(pair, own, None, {item.pair_key: item for item in found})
        self.word_pairs += [self.items[line.id] for line in given]

    @transaction.atomic
    def _study(self, line: lines.Study, *draws: lines.Draw) -> None:
        study = self.project.studies.filter(created_at=line.created_at, seed=line.seed).first()
        if not study:
            study = Study(project=self.project, pair=self.pairs[line.language], created_by=self.users[line.by])
            vars(study).update({name: getattr(line, name) for name in lines.STUDY_FIELDS})
            if self.project.studies.filter(name=line.name).exists():
                study.name = f"{line.name[:70]} ({line.created_at:%Y-%m-%d %H:%M:%S.%f})"
            populations = [Population(**asdict(each)) for each in line.populations]
            listed = [
                (
                    Draw(item_id=self.items[draw.item], position=draw.position, probability=draw.probability),
                    [populations[number] for number in set(draw.populations)],
                )
                for draw in draws
            ]
            store_study(study, populations, listed)
        self.draws |= {(line.id, item_id): pk for item_id, pk in study.draws.values_list("item", "pk")}

    def _append(self, entries: Sequence[tuple[Judgment, Sequence[JudgedItem]]]) -> list[int]:
        """Stores the judgments whose keys are new, and returns the ids of them all."""
        on_record = self.project.judgments.filter(
            user__in={judgment.user_id for judgment, _ in entries}, key__in=[judgment.key for judgment, _ in entries]
        )
        ids = {(user_id, key): pk for user_id, key, pk in on_record.values_list("user", "key", "pk")}
        new = {(j.user_id, j.key): (j, rows) for j, rows in entries if (j.user_id, j.key) not in ids}
        store_judgments(list(new.values()))
        ids |= {key: judgment.pk for key, (judgment, _) in new.items()}
        self.added, self.known = self.added + len(new), self.known + len(entries) - len(new)
        return [ids[judgment.user_id, judgment.key] for judgment, _ in entries]

    @transaction.atomic
    def _judgments(self, given: Sequence[lines.Judgment]) -> None:
        entries = []
        for line in given:
            judgment = Judgment(project=self.project, user=self.users[line.by], created_at=line.at)
            vars(judgment).update({name: getattr(line, name) for name in lines.JUDGMENT_FIELDS})
            judgment.candidate_set_id, judgment.seed_id = self.sets.get(line.set), self.items.get(line.seed)
            rows = [JudgedItem(item_id=self.items[row.item], answer=row.answer, score=row.score) for row in line.items]
            entries.append((judgment, rows))
        self.judgments |= zip((line.id for line in given), self._append(entries), strict=True)
        StudyAnswer.objects.bulk_create(
            StudyAnswer(judgment=judgment, draw_id=draw)
            for line, (judgment, rows) in zip(given, entries, strict=True)
            if judgment.pk and (draw := self.draws.get((line.study, rows[0].item_id)))
        )

    @transaction.atomic
    def _undos(self, given: Sequence[lines.Undo]) -> None:
        standing = Judgment.objects.filter(undone_by=None).prefetch_related("rows")
        undone, entries = standing.in_bulk([self.judgments[line.judgment] for line in given]), []
        for line in given:
            if not (judgment := undone.pop(self.judgments[line.judgment], None)):
                self.known += 1
                continue
            withdrawal = withdrawal_of(judgment)
            withdrawal.created_at, withdrawal.seed_id = line.at, self.items.get(line.seed)
            entries.append(
                (withdrawal, [JudgedItem(item_id=row.item_id, answer=Answer.UNDO) for row in judgment.rows.all()])
            )
        self._append(entries)


def _section(line: lines.Line) -> tuple[str, int | None]:
    match line:
        case lines.Set():
            return "set", line.id
        case lines.Item():
            return ("word pairs" if line.set is None else "set"), line.set
        case lines.Study():
            return "study", line.id
        case lines.Draw():
            return "study", line.study
        case lines.TermDecision() | lines.JudgedTerm() | lines.DecidedTerm() | lines.StopTerm():
            return "terms", None
    return {lines.Policy: "policy", lines.Judgment: "judgments", lines.Undo: "undo"}.get(type(line), ""), None


def import_record(project: Project, file: InputFile, progress: Progress = silent) -> Imported:
    """A faulty file changes nothing. An import that was interrupted is completed by running it again."""

    def read(stage: str, watcher: Progress) -> Iterable[lines.Line]:
        for number, line in enumerate(read_record(file, project.source, project.all_pairs()[0].target)):
            if number % 1000 == 0:
                watcher(stage, file.share_read)
            if isinstance(line, lines.Header):
                own = {pair.target: pair for pair in project.all_pairs()}
                work.pairs |= {
                    code: own[here] for code, here in languages_in(file, line, project.source, [*own]).items()
                }
            else:
                yield line

    work = _Import(project)
    work.survey(read("Checking the record", part_of(progress, 0, 0.05)))
    work.store(read("Storing the record", part_of(progress, 0.05, 0.5)))
    settle_items(project, sorted(set(work.sets.values())), sorted(set(work.word_pairs)), part_of(progress, 0.5, 1))
    work.terms.settle()
    return Imported(work.added + work.terms.added, work.known + work.terms.known)
