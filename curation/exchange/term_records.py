"""The part of a record that holds decisions on terms and translations, and the stop list."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

from django.db import transaction
from django.db.models import Exists

from curation.judgments.locks import lock_project, lock_sets
from curation.judgments.publishing import publish
from curation.judgments.term_cases import items_named, term_key
from curation.judgments.term_choices import ANSWERS
from curation.judgments.term_decisions import decisions
from curation.judgments.term_settling import release_sets, settle_term_items
from curation.models import Answer, CandidateSet, JudgedTerm, KeptTranslation, TermItem
from curation.terms.stop_list import add_stop_terms
from lexicon.formats.judgment_record import lines
from lexicon.models import LanguagePair, Project, User


def term_lines(
    project: Project, last_judgment: int, names: Mapping[int, str], set_ids: Mapping[int | None, int]
) -> Iterator[lines.Line]:
    ids: dict[int | None, int] = {}
    seeding = KeptTranslation.objects.filter(pair__project=project).exclude(candidate_set=None)
    sets = dict(seeding.values_list("row", "candidate_set"))
    made = decisions(project).filter(pk__lte=last_judgment).order_by("pk")
    for each in made.prefetch_related("terms__item__concept").iterator(200):
        number = ids[each.pk] = len(ids) + 1
        values = {name: getattr(each, name) for name in ("key", "how", "subject", "is_ruling")}
        yield lines.TermDecision(number, names[each.user_id], each.created_at, undoes=ids.get(each.undoes_id), **values)
        for row in sorted(each.terms.all(), key=lambda row: row.pk):
            yield lines.JudgedTerm(
                decision=number,
                term=row.item.text,
                language=project.pair_of(row).target if row.pair_id else "",
                concept=row.item.concept.identifier if row.item.concept else "",
                set=set_ids.get(sets.get(row.pk)),
                **{name: getattr(row, name) for name in lines.JUDGED_TERM_FIELDS},
            )
    yield from map(lines.StopTerm, project.stop_terms.order_by("pk").values_list("text", flat=True))


def _as_judged(line: lines.DecidedTerm, language: str) -> Iterator[lines.JudgedTerm]:
    answer: Any = ANSWERS[line.answer].value
    shared = {name: getattr(line, name) for name in ("decision", "term", "untranslated", "frequency", "concept")}
    yield lines.JudgedTerm(answer=answer, text=line.source, example=line.source_example, **shared)
    if line.target:
        own: dict[str, Any] = {
            "language": language,
            "text": line.target,
            "example": line.target_example,
            "set": line.set,
        }
        yield lines.JudgedTerm(answer=answer if line.answer == "keep" else "unsure", **own, **shared)


class TermImport:
    """Takes nothing twice. The mappings are filled by the rest of the import."""

    def __init__(
        self,
        project: Project,
        pairs: Mapping[str, LanguagePair],
        users: Mapping[str, User],
        sets: Mapping[int | None, int],
    ) -> None:
        self.project, self.pairs, self.users, self.sets = project, pairs, users, sets
        self.decisions: dict[int | None, int] = {}
        self.items: dict[tuple[str, str], TermItem] = {}
        """By the term and the concept, as the file has them."""
        self.seeded: dict[tuple[int, int, str], int] = {}
        """The set of a term's translation, by item, language pair and text."""
        self.added = self.known = 0

    @transaction.atomic
    def store(self, given: Sequence[lines.Line]) -> None:
        lock_project(self.project)
        rows: list[lines.JudgedTerm] = []
        for place, line in enumerate(given):
            if isinstance(line, lines.TermDecision):
                self._decision(line, list(takewhile(lambda each: hasattr(each, "decision"), given[place + 1 :])))
            elif isinstance(line, lines.DecidedTerm):
                rows += _as_judged(line, next(filter(None, self.pairs)))
            elif isinstance(line, lines.JudgedTerm):
                rows.append(line)
        self._rows(rows)
        if stopped := [line.text for line in given if isinstance(line, lines.StopTerm)]:
            add_stop_terms(self.project, None, stopped)

    def _decision(self, line: lines.TermDecision, following: Sequence[lines.Line]) -> None:
        undone, user, key = self.decisions.get(line.undoes), self.users[line.by], line.key
        # An earlier release kept keys on terms apart from those on pairs.
        if self.project.judgments.filter(user=user, key=key, subject="pairs").exists():
            key = f"terms {key}"[:64]
        first = next((getattr(each, "answer", "") for each in following), "") or Answer.YES
        values = {"user": user, "key": key, "created_at": line.at, "how": line.how, "subject": line.subject}
        values["is_ruling"] = line.is_ruling or any(getattr(each, "overrules", False) for each in following)
        values["answer"] = Answer.UNDO if undone else ANSWERS.get(first, first)
        # Each copy of a project may have undone the same decision under a key of its own.
        same = {"undoes_id": undone} if undone else {"user": user, "key": key}
        judgment, is_new = self.project.judgments.get_or_create(**same, defaults=values)
        self.decisions[line.id] = judgment.pk
        self.added, self.known = self.added + is_new, self.known + (not is_new)

    def _item(self, line: lines.JudgedTerm, named: Mapping[str, TermItem]) -> TermItem:
        """A translation of a term that was never decided belongs to its concept alone, as homonyms have their own."""
        project, key = self.project, term_key(self.project, line.term)
        concept = project.concepts.get_or_create(identifier=line.concept)[0] if line.concept else None
        same = project.term_items.filter(key=key, concept=concept).first() if line.term in named else None
        same = same or (None if line.language else named.get(line.term))
        return same or project.term_items.create(text=line.term, key=key, concept=concept)

    def _rows(self, given: Sequence[lines.JudgedTerm]) -> None:
        named, rows = items_named(self.project, {line.term for line in given}), []
        on_record = JudgedTerm.objects.filter(judgment__in={self.decisions[line.decision] for line in given})
        on_record = on_record.filter(item__key__in={item.key for item in named.values()}).select_related("item")
        stored = {(row.judgment_id, row.item.key, row.pair_id, row.text): row.item for row in on_record}
        for line in given:
            pair, key = self.pairs[line.language] if line.language else None, term_key(self.project, line.term)
            known = stored.get((self.decisions[line.decision], key, pair.pk if pair else None, line.text))
            item = known or self.items.get((line.term, line.concept)) or self._item(line, named)
            self.items[line.term, line.concept] = item
            if pair and line.set is not None:
                self.seeded[item.pk, pair.pk, line.text] = self.sets[line.set]
            if not known:
                values = {name: getattr(line, name) for name in lines.JUDGED_TERM_FIELDS}
                rows.append(JudgedTerm(judgment_id=self.decisions[line.decision], item=item, pair=pair, **values))
        JudgedTerm.objects.bulk_create(rows)

    def settle(self) -> None:
        settle_term_items(self.project, {item.pk for item in self.items.values()})
        for (item_id, pair_id, text), set_id in self.seeded.items():
            with transaction.atomic():
                lock_project(self.project)
                lock_sets([set_id])
                item = self.project.term_items.located().get(pk=item_id)
                is_in_use = Exists(self.project.sets.filter(pk=set_id).exclude(state=CandidateSet.State.DISCARDED))
                kept = item.translations.filter(is_in_use, pair=pair_id, row__text=text, candidate_set=None)
                if item.standing and item.standing.answer == Answer.NO:
                    release_sets(self.project, [set_id])
                elif kept.update(candidate_set=set_id):
                    publish(self.project, item)
