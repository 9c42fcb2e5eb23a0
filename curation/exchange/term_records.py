"""The part of a record that holds decisions on terms, and the stop list."""

from collections.abc import Iterator, Mapping, Sequence

from django.db import transaction

from curation.judgments.locks import lock_project
from curation.models import DecidedTerm, TermDecision, TermItem
from curation.terms.deciding import TERMS_IN_A_TRANSACTION, items_for, term_key
from curation.terms.settling import settle
from curation.terms.stop_list import add_stop_terms
from lexicon.database.batches import batches
from lexicon.formats.judgment_record import lines
from lexicon.models import Project, User


def term_lines(
    project: Project, last_decision: int, names: Mapping[int, str], set_ids: Mapping[int | None, int]
) -> Iterator[lines.Line]:
    ids: dict[int | None, int] = {}
    decisions = project.term_decisions.filter(pk__lte=last_decision).order_by("pk")
    for decision in decisions.prefetch_related("rows__item__concept").iterator(500):
        number = ids[decision.pk] = len(ids) + 1
        by, undoes = names[decision.user_id], ids.get(decision.undoes_id)
        yield lines.TermDecision(number, by, decision.created_at, decision.key, decision.how, undoes)
        for row in sorted(decision.rows.all(), key=lambda row: row.pk):
            yield lines.DecidedTerm(
                decision=number,
                term=row.item.text,
                concept=row.item.concept.identifier if row.item.concept else "",
                set=set_ids.get(row.item.candidate_set_id),
                **{name: getattr(row, name) for name in lines.DECIDED_TERM_FIELDS},
            )
    yield from map(lines.StopTerm, project.stop_terms.order_by("pk").values_list("text", flat=True))


class TermImport:
    """Takes nothing twice. `users` and `sets` are filled by the rest of the import."""

    def __init__(self, project: Project, users: Mapping[str, User], sets: Mapping[int | None, int]) -> None:
        self.project, self.users, self.sets = project, users, sets
        self.decisions: dict[int | None, TermDecision] = {}
        self.items: set[int] = set()
        self.added = self.known = 0

    @transaction.atomic
    def store(self, given: Sequence[lines.TermDecision | lines.DecidedTerm | lines.StopTerm]) -> None:
        lock_project(self.project)
        for line in given:
            if isinstance(line, lines.TermDecision):
                self._decision(line)
        self._rows([line for line in given if isinstance(line, lines.DecidedTerm)])
        if stopped := [line.text for line in given if isinstance(line, lines.StopTerm)]:
            add_stop_terms(self.project, None, stopped)

    def _decision(self, line: lines.TermDecision) -> None:
        undone, stored = self.decisions.get(line.undoes), self.project.term_decisions
        # Each copy of a project may have undone the same decision under a key of its own.
        same = {"undoes": undone} if undone else {"user": self.users[line.by], "key": line.key}
        values = {"user": self.users[line.by], "key": line.key, "created_at": line.at, "how": line.how}
        self.decisions[line.id], is_new = stored.get_or_create(**same, defaults=values)
        self.added, self.known = self.added + is_new, self.known + (not is_new)

    def _item(self, line: lines.DecidedTerm) -> TermItem:
        project = self.project
        concept = project.concepts.get_or_create(identifier=line.concept)[0] if line.concept else None
        return project.term_items.create(
            text=line.term, key=term_key(project, line.term), concept=concept, candidate_set_id=self.sets.get(line.set)
        )

    def _rows(self, given: Sequence[lines.DecidedTerm]) -> None:
        items = {item.key: item for item in items_for(self.project, {line.term for line in given}).values()}
        on_record = DecidedTerm.objects.filter(item__in=items.values())
        stored, rows = set(on_record.values_list("decision", "item")), []
        for line in given:
            key, decision = term_key(self.project, line.term), self.decisions[line.decision]
            item = items[key] = items.get(key) or self._item(line)
            self.items.add(item.pk)
            if (decision.pk, item.pk) not in stored:
                values = {name: getattr(line, name) for name in lines.DECIDED_TERM_FIELDS}
                rows.append(DecidedTerm(decision=decision, item=item, **values))
        DecidedTerm.objects.bulk_create(rows)

    def settle(self) -> None:
        for batch in batches(sorted(self.items), TERMS_IN_A_TRANSACTION):
            with transaction.atomic():
                lock_project(self.project)
                settle(self.project, batch)
