"""Writing out a project's whole record of judgments."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from django.db.models import Exists, Max, OuterRef, Q

from curation.exchange.term_records import term_lines
from curation.models import (
    Answer,
    Assignment,
    CandidateSet,
    Draw,
    Item,
    JudgedItem,
    Judgment,
    ReviewPolicy,
    SeedDecision,
)
from lexicon.database.batches import batches
from lexicon.formats.judgment_record import lines
from lexicon.formats.judgment_record.file import write_record
from lexicon.models import Project, User
from lexicon.models.projects import InPair
from mlcore.progress import Progress, silent


def _fields(row: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


class _Export:
    """People may go on judging meanwhile: it holds the judgments made before it began, and all that they refer to."""

    def __init__(self, project: Project, progress: Progress) -> None:
        self.project, self.progress = project, progress
        self.last_judgment = project.judgments.aggregate(last=Max("pk"))["last"] or 0
        self.studies = {study.pk: study for study in project.studies.order_by("pk")}
        self.names: dict[int, str] = {}
        self.decisions: dict[int, list[SeedDecision]] = defaultdict(list)
        self.finishes: dict[int, list[tuple[int, Any]]] = defaultdict(list)
        # Numbered afresh, so that the same record is the same file wherever it is stored.
        self.set_ids: dict[int | None, int] = {}
        self.item_ids: dict[int | None, int] = {}
        self.study_ids: dict[int | None, int] = {pk: number for number, pk in enumerate(self.studies, 1)}

    def body(self) -> Iterator[lines.Line]:
        policy = ReviewPolicy.of(self.project)
        yield lines.Policy(*(getattr(policy, name) for name in lines.Policy.__struct_fields__))
        sets = self._sets()
        yield from self._people()
        for done, candidate_set in enumerate(sets):
            self.progress("Writing the sets", done / len(sets) / 2)
            yield from self._set(candidate_set)
        in_use = Exists(JudgedItem.objects.filter(item=OuterRef("pk"))) | Exists(
            Draw.objects.filter(item=OuterRef("pk"))
        )
        word_pairs = self.project.items.filter(in_use, candidate_set=None).with_terms().select_related("concept")
        yield from map(self._item, word_pairs.order_by("pk").iterator(2000))
        yield from self._studies()
        yield from self._judgments()
        yield from term_lines(self.project, self.last_judgment, self.names, self.set_ids)

    def _language(self, row: InPair) -> str:
        pair = self.project.pair_of(row)
        return "" if pair == self.project.all_pairs()[0] else pair.target

    def _sets(self) -> list[CandidateSet]:
        """All but untouched proposals; a merged set comes after the one that it went into."""
        touched = Exists(SeedDecision.objects.filter(candidate_set=OuterRef("pk")))
        touched_or_judged = touched | Exists(Judgment.objects.filter(candidate_set=OuterRef("pk")))
        chosen = self.project.sets.filter(~Q(state=CandidateSet.State.PROPOSED) | touched_or_judged)
        sets = {each.pk: each for each in chosen.select_related("concept")}
        for decision in SeedDecision.objects.filter(candidate_set__project=self.project).order_by("pk"):
            self.decisions[decision.candidate_set_id].append(decision)
        finished = Assignment.objects.filter(candidate_set__project=self.project, finished_at__isnull=False)
        for set_id, user_id, time in finished.order_by("pk").values_list("candidate_set", "user", "finished_at"):
            self.finishes[set_id].append((user_id, time))

        def depth(each: CandidateSet) -> int:
            return 1 + depth(sets[each.merged_into_id]) if each.merged_into_id else 0

        return sorted(sets.values(), key=lambda each: (depth(each), each.pk))

    def _people(self) -> Iterator[lines.Person]:
        aside = set(self.project.set_aside.values_list("user", flat=True))
        people = {*self.project.judgments.values_list("user", flat=True).distinct(), *aside}
        people |= {decision.user_id for decisions in self.decisions.values() for decision in decisions}
        people |= {user_id for finishes in self.finishes.values() for user_id, _ in finishes}
        people |= {study.created_by_id for study in self.studies.values()}
        self.names = dict(User.objects.filter(pk__in=people).values_list("pk", "username"))
        return (lines.Person(name, pk in aside) for pk, name in sorted(self.names.items(), key=lambda each: each[1]))

    def _set(self, candidate_set: CandidateSet) -> Iterator[lines.Line]:
        self.set_ids[candidate_set.pk] = len(self.set_ids) + 1
        members = [self._item(item) for item in candidate_set.members.with_terms().order_by("pk")]
        decisions = self.decisions[candidate_set.pk]
        places: dict[int | None, int] = {decision.pk: place for place, decision in enumerate(decisions)}
        yield lines.Set(
            id=self.set_ids[candidate_set.pk],
            seed=self.item_ids[candidate_set.seed_id],
            **_fields(candidate_set, ("state", "origin", "created_at", "usefulness")),
            concept=candidate_set.concept.identifier if candidate_set.concept else "",
            merged_into=self.set_ids.get(candidate_set.merged_into_id),
            decisions=tuple(
                lines.Decision(
                    by=self.names[each.user_id],
                    at=each.created_at,
                    previous_seed=self.item_ids[each.previous_seed_id],
                    undoes=places.get(each.undoes_id),
                    **_fields(each, ("action", "previous_state")),
                )
                for each in decisions
            ),
            language=self._language(candidate_set),
            finished=tuple(lines.Event(self.names[pk], time) for pk, time in self.finishes[candidate_set.pk]),
        )
        if not candidate_set.merged_into_id:
            for member in members:
                member.merged_into = member.merged_at = None  # it may have been merged since the sets were read
        yield from members

    def _item(self, item: Item) -> lines.Item:
        self.item_ids[item.pk] = len(self.item_ids) + 1
        return lines.Item(
            id=self.item_ids[item.pk],
            source=item.source.text,
            target=item.target.text,
            set=self.set_ids.get(item.candidate_set_id),
            concept=item.concept.identifier if item.concept else "",
            merged_into=self.item_ids.get(item.merged_into_id),
            merged_at=item.merged_at,
            language="" if item.candidate_set_id else self._language(item),
            **_fields(item, lines.ITEM_FIGURES),
        )

    def _studies(self) -> Iterator[lines.Line]:
        for study in self.studies.values():
            populations = list(study.populations.order_by("pk"))
            yield lines.Study(
                id=self.study_ids[study.pk],
                by=self.names[study.created_by_id],
                language=self._language(study),
                populations=tuple(lines.Population(**_fields(each, ("kind", "title", "size"))) for each in populations),
                **_fields(study, lines.STUDY_FIELDS),
            )
            for draw in study.draws.prefetch_related("populations").order_by("position"):
                drawn_for = tuple(sorted(map(populations.index, draw.populations.all())))
                item = self.item_ids[draw.item_id]
                yield lines.Draw(self.study_ids[study.pk], item, draw.position, draw.probability, drawn_for)

    def _judgments(self) -> Iterator[lines.Line]:
        ids: dict[int, int] = {}
        columns = ("pk", "user", "created_at", "candidate_set", "seed", "undoes", "study_answer__draw__study")
        judgments = self.project.judgments.filter(pk__lte=self.last_judgment, subject=Judgment.Subject.PAIRS).order_by(
            "pk"
        )
        count = judgments.count()
        for batch in batches(judgments.values(*columns, *lines.JUDGMENT_FIELDS).iterator(2000)):
            self.progress("Writing the judgments", (1 + len(ids) / count) / 2)
            rows = defaultdict(list)
            covered = JudgedItem.objects.filter(judgment__in=[each["pk"] for each in batch]).order_by("pk")
            for judgment_id, item_id, answer, score in covered.values_list("judgment", "item", "answer", "score"):
                rows[judgment_id].append(lines.Row(self.item_ids[item_id], answer, score))
            for each in batch:
                seed = self.item_ids.get(each["seed"])
                if each["answer"] == Answer.UNDO:
                    yield lines.Undo(ids[each["undoes"]], each["created_at"], seed)
                    continue
                ids[each["pk"]] = len(ids) + 1
                yield lines.Judgment(
                    id=ids[each["pk"]],
                    by=self.names[each["user"]],
                    at=each["created_at"],
                    items=tuple(rows[each["pk"]]),
                    set=self.set_ids.get(each["candidate_set"]),
                    seed=seed,
                    study=self.study_ids.get(each["study_answer__draw__study"]),
                    **{name: each[name] for name in lines.JUDGMENT_FIELDS},
                )


def export_record(project: Project, progress: Progress = silent) -> Iterator[bytes]:
    return write_record(
        _Export(project, progress).body(), project.source, [pair.target for pair in project.all_pairs()]
    )
