"""The answers that count in a study."""

from collections import defaultdict
from collections.abc import Iterable

from curation.judgments.standing import DECIDED, changes_study_answer, when
from curation.models import Answer, CurrentAnswer, Item, JudgedItem, Judgment, Study
from curation.studies.asking import standing_answers
from curation.teams.agreement import Rating, as_ratings, names_set_aside
from lexicon.database.batches import batches


def later_changes(study: Study) -> dict[int, JudgedItem]:
    """For each answer that its giver has since changed outside the study, by its id: what they now say."""
    drawn_as = _drawn_as(study)
    elsewhere = JudgedItem.objects.filter(judgment__created_at__gt=study.created_at, judgment__undone_by=None)
    elsewhere = elsewhere.exclude(answer=Answer.UNDO).exclude(judgment__how=Judgment.How.STUDY)
    said = defaultdict(list)
    for batch in batches(drawn_as):
        for row in elsewhere.filter(item__in=batch).select_related("judgment"):
            for item_id in drawn_as[row.item_id]:
                said[item_id, row.judgment.user_id].append(row)
    answers = standing_answers().filter(draw__study=study, draw__item__in={item_id for item_id, _ in said})
    final = answers.select_related("draw", "judgment").order_by("judgment__created_at", "pk")
    changed = {}
    for key, answer in {(each.draw.item_id, each.judgment.user_id): each.judgment for each in final}.items():
        if rows := [row for row in said[key] if changes_study_answer(row.judgment, answer, study)]:
            changed[answer.pk] = max(rows, key=lambda row: when(row.judgment))
    return changed


def _drawn_as(study: Study) -> dict[int, list[int]]:
    """The drawn items that an answer on each item is about: itself, and any that were merged into it."""
    drawn_as: dict[int, list[int]] = defaultdict(list)
    onward = {pk: pk for pk in study.draws.values_list("item", flat=True)}
    while onward:
        for drawn, pk in onward.items():
            drawn_as[pk].append(drawn)
        merged = Item.objects.filter(project=study.project_id, merged_into__isnull=False)
        into = dict(merged.filter(pk__in=onward.values()).values_list("pk", "merged_into"))
        onward = {drawn: survivor for drawn, pk in onward.items() if (survivor := into.get(pk))}
    return drawn_as


def _as_changed(rating: Rating, change: JudgedItem | None) -> Rating:
    if not change:
        return rating
    given = change.judgment
    return rating._replace(answer=change.answer, label=given.label, specific=given.specific, general=given.general)


class Answers:
    """A study's standing answers. A person's answer with concordances is final where they gave both."""

    def __init__(self, study: Study) -> None:
        self.aside = names_set_aside(study.project)
        self.given: dict[bool, dict[tuple[int, str], Rating]] = {False: {}, True: {}}
        rows = standing_answers().filter(draw__study=study).order_by("judgment__created_at", "pk")
        columns = ("user__username", "pk", "how", "answer", "label", "specific", "general", "with_context")
        for *values, with_context in rows.values_list(
            "draw__item", "draw__item__candidate_set", *(f"judgment__{name}" for name in columns)
        ):
            rating = Rating._make(values)
            self.given[with_context][rating.item, rating.person] = rating
        changes = later_changes(study)
        blind = (self.given[False] | self.given[True]).values()
        self.final = [_as_changed(rating, changes.get(rating.judgment)) for rating in blind]
        self.by_item = self.counted(self.final)
        drawn_as = _drawn_as(study)
        rulings = CurrentAnswer.objects.filter(judgment__is_ruling=True, answer__in=DECIDED, conflicting=False)
        rulings = rulings.filter(item__in=list(drawn_as), item__merged_into=None)
        for ruling in as_ratings(rulings.order_by("judgment__created_at", "pk")):
            for item_id in drawn_as[ruling.item]:
                # A ruling on an item that nobody has reached yet would let the ruled ones jump the random order.
                if item_id in self.by_item and ruling.person not in self.aside:
                    self.by_item[item_id] = [ruling]

    def counted(self, ratings: Iterable[Rating]) -> dict[int, list[Rating]]:
        by_item = defaultdict(list)
        for rating in ratings:
            if rating.person not in self.aside:
                by_item[rating.item].append(rating)
        return dict(by_item)
