"""How well a project's people agree."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from curation.judgments.jobs import has_fewer_judgments, run_or_queue
from curation.models import Answer, CurrentAnswer, JudgedItem, Judgment
from lexicon.models import Job, Project, User
from mlcore.measures.agreement import Table, cohen_kappa, group_tables, krippendorff_alpha, pair_tables
from mlcore.progress import Progress

MEASURED_AT_ONCE = 30_000
"""Judgments."""


class Rating(NamedTuple):
    item: int
    candidate_set: int | None
    person: str
    judgment: int
    how: str
    answer: str
    label: str
    specific: bool
    general: bool

    @property
    def use(self) -> str:
        return ("", "specific", "general", "both")[self.specific + 2 * self.general]


class Question(NamedTuple):
    title: str
    answers: tuple[str, ...]
    """Any other value means that the question did not arise. Unsure is shown, but counts as missing."""
    of_word_pairs: bool
    read: Callable[[Rating], str]


QUESTIONS = {
    "synonyms": Question("Synonyms", ("yes", "no", "unsure"), False, lambda rating: rating.answer),
    "validity": Question("Word pairs: valid or not", ("yes", "no", "unsure"), True, lambda rating: rating.answer),
    "kind": Question("Word pairs: V, P or I", ("V", "P", "I"), True, lambda rating: rating.label),
    "use": Question(
        "Word pairs: Specific or General", ("specific", "general", "both"), True, lambda rating: rating.use
    ),
}


def as_ratings(rows: QuerySet[CurrentAnswer] | QuerySet[JudgedItem]) -> Iterator[Rating]:
    columns = ["item", "item__candidate_set", "judgment__user__username", "judgment", "judgment__how", "answer"]
    columns += ["judgment__label", "judgment__specific", "judgment__general"]
    return map(Rating._make, rows.values_list(*columns).iterator(5000))


def _independent_ratings(project: Project) -> Iterator[Rating]:
    """Rulings are made with the answers in view, so a reviewer counts with what they said before ruling."""
    standing = CurrentAnswer.objects.filter(judgment__project=project, item__merged_into=None, conflicting=False)
    shared = standing.filter(Exists(CurrentAnswer.objects.filter(item=OuterRef("item")).exclude(pk=OuterRef("pk"))))
    yield from as_ratings(shared.filter(judgment__is_ruling=False))
    rulings = standing.filter(judgment__is_ruling=True)
    before = JudgedItem.objects.filter(
        Exists(
            rulings.filter(
                item=OuterRef("item"),
                user=OuterRef("judgment__user"),
                judgment__created_at__gt=OuterRef("judgment__created_at"),
            )
        ),
        item__in=rulings.values("item"),
        judgment__is_ruling=False,
        judgment__undone_by=None,
    )
    yield from as_ratings(before.exclude(answer=Answer.UNDO).order_by("judgment__created_at", "pk"))


def _units(by_item: Mapping[int, Mapping[str, Rating]], question: Question) -> list[dict[str, str]]:
    """One answer on a group of variants is one decision, so it counts on just one of their items."""
    units, counted = [], set[int]()
    for item in sorted(by_item, key=lambda item: (-len(by_item[item]), item)):
        ratings = [
            rating
            for rating in by_item[item].values()
            if (rating.candidate_set is None) == question.of_word_pairs
            and rating.judgment not in counted
            and question.read(rating) in question.answers
        ]
        if len(ratings) > 1:
            units.append({rating.person: question.read(rating) for rating in ratings})
            counted.update(rating.judgment for rating in ratings if rating.how == Judgment.How.GROUP)
    return units


def _figures(table: Table) -> dict[str, Any]:
    decided = Counter({answers: count for answers, count in table.items() if Answer.UNSURE not in answers})
    agreed = sum(count for (first, second), count in decided.items() if first == second)
    items = decided.total()
    return {"items": items, "kappa": cohen_kappa(decided), "observed": agreed / items if items else None}


def _matrix(table: Table, answers: Sequence[str]) -> list[list[int]]:
    return [[table[first, second] for second in answers] for first in answers]


def _report(units: list[dict[str, str]], question: Question, aside: Collection[str]) -> dict[str, Any]:
    decided = [{person: answer for person, answer in unit.items() if answer != Answer.UNSURE} for unit in units]
    counted = [[answer for person, answer in unit.items() if person not in aside] for unit in decided]
    tables = {people: table for people, table in pair_tables(units).items() if not any(p in aside for p in people)}
    overall: Table = Counter()
    for table in tables.values():
        for answers, count in table.items():
            first, second = sorted(answers, key=question.answers.index)
            overall[first, second] += count
    return {
        "title": question.title,
        "answers": list(question.answers),
        "items": sum(len(answers) > 1 for answers in counted),
        "alpha": krippendorff_alpha(counted),
        "pairs": [
            {"annotators": list(people), **_figures(table), "confusion": _matrix(table, question.answers)}
            for people, table in tables.items()
        ],
        "against_group": [
            {"annotator": person, "set_aside": person in aside, **_figures(table)}
            for person, table in group_tables(decided, outsiders=aside).items()
        ],
        "confusion": _matrix(overall, question.answers),
    }


def agreement_on(ratings: Iterable[Rating], aside: Collection[str]) -> dict[str, dict[str, Any]]:
    """By question, for those that two people have answered on one item. A person's last rating of an item counts."""
    by_item: dict[int, dict[str, Rating]] = defaultdict(dict)
    for rating in ratings:
        by_item[rating.item][rating.person] = rating
    return {
        name: _report(units, question, aside)
        for name, question in QUESTIONS.items()
        if (units := _units(by_item, question))
    }


def names_set_aside(project: Project) -> set[str]:
    return set(project.set_aside.values_list("user__username", flat=True))


def project_agreement(project: Project) -> dict[str, Any]:
    """`pairs` and `alpha` are those of the synonyms or, where people share only word pairs, of their validity."""
    questions = agreement_on(_independent_ratings(project), names_set_aside(project))
    name = next(iter(questions), "synonyms")
    main = questions.get(name, {"pairs": [], "alpha": None})
    pairs = [{key: pair[key] for key in ("annotators", "items", "kappa")} for pair in main["pairs"]]
    return {"question": name, "pairs": pairs, "alpha": main["alpha"], "questions": questions}


def run_agreement(job: Job, progress: Progress) -> dict[str, Any]:
    progress("Comparing the answers", 0)
    report = project_agreement(job.project)
    job.project.jobs.filter(kind=job.kind, state=Job.State.DONE).delete()
    return report


def latest_agreement(project: Project, user: User, *, renew: bool) -> tuple[dict[str, Any] | None, Job | None]:
    """A small project is measured afresh. A large one has its last report, with the job that made or renews it."""
    if has_fewer_judgments(project, MEASURED_AT_ONCE):
        return project_agreement(project), None
    jobs = project.jobs.filter(kind="agreement").order_by("-pk")
    job = jobs.first()
    if not job or (renew and job.finished):
        job = run_or_queue(project, "agreement", {}, user=user, is_small=False)
    done = jobs.filter(state=Job.State.DONE).first()
    return (done.result if done else None), job
