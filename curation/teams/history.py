"""Everything that was ever said of an item."""

from dataclasses import dataclass

from curation.judgments.cases import answers_on
from curation.judgments.standing import ruling_among
from curation.models import Answer, Item, JudgedItem, Judgment
from lexicon.models import Project


@dataclass
class Entry:
    number: int
    row: JudgedItem
    state: str = ""
    """stands, set aside, superseded, withdrawn or overruled; empty for a withdrawal itself."""
    by: "Entry | None" = None
    """The entry that put it in that state."""
    withdraws: "Entry | None" = None

    @property
    def judgment(self) -> Judgment:
        return self.row.judgment


def _with_twins(item: Item) -> list[int]:
    found = frontier = [item.pk]
    while frontier := list(Item.objects.filter(merged_into__in=frontier).values_list("pk", flat=True)):
        found = found + frontier
    return found


def history_of(project: Project, item: Item) -> list[Entry]:
    """Oldest first, with the answers given on its twins in sets since merged."""
    rows = JudgedItem.objects.filter(item__in=_with_twins(item)).order_by("judgment__created_at", "pk")
    rows = rows.select_related("judgment__user", "judgment__seed__source", "judgment__seed__target")
    entries = {row.judgment_id: Entry(number, row) for number, row in enumerate(rows, 1)}
    standing = dict(item.answers.values_list("user", "judgment"))
    aside = set(project.set_aside.values_list("user", flat=True))
    ruling = ruling_among(answers_on(project, [item])[item.pk])
    following: dict[int, Entry] = {}
    for entry in reversed(entries.values()):
        judgment = entry.judgment
        if entry.row.answer == Answer.UNDO:
            entry.withdraws = withdrawn = entries[judgment.undoes_id or 0]
            withdrawn.state, withdrawn.by = "withdrawn", entry
        if entry.row.answer == Answer.UNDO or entry.state:
            continue
        current = standing.get(judgment.user_id, 0)
        if current != judgment.pk:
            entry.state, entry.by = "superseded", following.get(judgment.user_id) or entries.get(current)
        elif judgment.user_id in aside:
            entry.state = "set aside"
        elif ruling and ruling.answer != entry.row.answer:
            entry.state, entry.by = "overruled", entries.get(ruling.judgment_id)
        else:
            entry.state = "stands"
        following[judgment.user_id] = entry
    return list(entries.values())
