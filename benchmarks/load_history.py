"""Give a built project a past of a million judgments, and keep its proposals as the work still to do.

TERMLOOM_HOME=COPY python -m benchmarks load_history SLUG

Each past set has 50 pairs of the term graph, judged by two of 50 people, with the standing answers, verdicts,
referrals and concept that follow. They rank above the proposals, so the search for a free set must pass them all.
"""

import argparse
import random
from collections import defaultdict
from datetime import timedelta
from itertools import count
from typing import Any

from benchmarks.support.load_site import annotators, open_project, person

# isort: split
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max, Model
from django.utils import timezone

from curation.models import Assignment, CandidateSet, CurrentAnswer, Item, JudgedItem, Judgment, Referral, ReviewPolicy
from curation.synonyms.scores import current_model
from curation.synonyms.seeds import keep_set, proposals
from lexicon.data.builds import require_build
from lexicon.database.batches import batches
from lexicon.database.inserts import insert_rows
from lexicon.models import Concept, ConceptPair, ConceptTerm, Job, Project, Role
from lexicon.models.terms import MAX_TERM_LENGTH
from lexicon.termbase.spellings import term_ids
from termloom.backup.tables import columns_of

PEOPLE, JUDGES, MEMBERS = 50, 2, 50
SYNONYM_SHARE, SLIP_SHARE = 0.12, 0.02


class Tables:
    """Gathers rows and inserts them in bulk. Columns that are not given take their defaults."""

    def __init__(self) -> None:
        self.rows: dict[type[Model], list[dict[str, Any]]] = defaultdict(list)
        self.ids: dict[type[Model], count[int]] = {}

    def next_id(self, model: type[Model]) -> int:
        if model not in self.ids:
            self.ids[model] = count((model.objects.aggregate(last=Max("pk"))["last"] or 0) + 1)
        return next(self.ids[model])

    def add(self, model: type[Model], /, **values: Any) -> int:
        values["id"] = values.get("id") or self.next_id(model)
        self.rows[model].append(values)
        return values["id"]

    @transaction.atomic
    def store(self) -> None:
        for model, rows in self.rows.items():
            blank = {name: model._meta.get_field(name).get_default() for name in columns_of(model)}
            sum(insert_rows(model, list(blank), ([row.get(name, blank[name]) for name in blank] for row in rows)))
        for statement in connection.ops.sequence_reset_sql(no_style(), list(self.rows)):
            connection.cursor().execute(statement)
        self.rows.clear()


def term_pairs(project: Project, wanted: int, rng: random.Random) -> list[tuple[int, int, int]]:
    """The ids of a source and a target term, and the pair's frequency."""
    graph = require_build(project.pair()).graph
    drawn = map(graph.pair_at, rng.sample(range(len(graph)), min(wanted, len(graph))))
    pairs = [pair for pair in drawn if max(len(pair.source), len(pair.target)) <= MAX_TERM_LENGTH]
    with transaction.atomic():
        sources = term_ids(project, project.source, (pair.source for pair in pairs))
        targets = term_ids(project, project.pair().target, (pair.target for pair in pairs))
    return [(sources[pair.source], targets[pair.target], pair.frequency) for pair in pairs]


class History:
    def __init__(self, project: Project, sets: int) -> None:
        self.project, self.pair, self.rng, self.tables = project, project.active_pairs[0], random.Random(0), Tables()
        self.people = [user.pk for user in annotators(project, PEOPLE)]
        self.pairs = term_pairs(project, min(sets * MEMBERS, 200_000), self.rng)
        self.model = current_model(self.pair)[0]
        self.time, self.step = timezone.now() - timedelta(days=201), timedelta(days=200) / (sets * MEMBERS * JUDGES)

    def add_set(self, usefulness: float) -> None:
        add, own = self.tables.add, {"project_id": self.project.pk, "pair_id": self.pair.pk}
        set_id, seed_id = self.tables.next_id(CandidateSet), self.tables.next_id(Item)
        judges, members = self.rng.sample(self.people, JUDGES), self.rng.sample(self.pairs, MEMBERS + 1)
        in_set, confirmed = {**own, "candidate_set_id": set_id}, [members[0]]
        for rank, (source, target, frequency) in enumerate(members):
            item_id = self.tables.next_id(Item) if rank else seed_id
            verdict = self._judge(item_id, judges, {**in_set, "seed_id": seed_id}) if rank else "yes"
            figures = {"frequency": frequency, "rank": rank, "step": min(rank, 2), "verdict": verdict}
            add(Item, id=item_id, source_id=source, target_id=target, **in_set, **figures)
            confirmed += [members[rank]] if rank and verdict == "yes" else []
        state = {"state": "active", "is_full": True, "usefulness": usefulness, "created_at": self.time}
        add(CandidateSet, id=set_id, seed_id=seed_id, concept_id=self._publish(set_id, confirmed), **own, **state)
        for judge in judges:
            add(Assignment, candidate_set_id=set_id, user_id=judge, touched_at=self.time, finished_at=self.time)

    def _judge(self, item_id: int, judges: list[int], context: dict[str, int]) -> str:
        add, is_synonym, answers = self.tables.add, self.rng.random() < SYNONYM_SHARE, set()
        for judge in judges:
            answer = "yes" if is_synonym != (self.rng.random() < SLIP_SHARE) else "no"
            self.time += self.step
            record = {"key": f"{self.rng.getrandbits(128):032x}", "why": "guided", "model": self.model, **context}
            judgment = add(Judgment, user_id=judge, answer=answer, created_at=self.time, with_context=True, **record)
            add(JudgedItem, judgment_id=judgment, item_id=item_id, answer=answer, score=self.rng.random())
            add(CurrentAnswer, judgment_id=judgment, item_id=item_id, answer=answer, user_id=judge)
            answers.add(answer)
        if len(answers) == 1:
            return answers.pop()
        self.tables.rows[Referral].append({"item_id": item_id, "project_id": self.project.pk, "reason": "conflict"})
        return "disputed"

    def _publish(self, set_id: int, pairs: list[tuple[int, int, int]]) -> int:
        add, identifier = self.tables.add, f"c{self.rng.getrandbits(48):012x}"
        derived = {"listed": True, "frequency": sum(pair[2] for pair in pairs), "sort_key": identifier}
        own = {"concept_id": add(Concept, project_id=self.project.pk, identifier=identifier, **derived)}
        for number, (source, target, frequency) in enumerate(pairs):
            origin = {"origin": "confirmed" if number else "seed", "publisher": f"set:{set_id}"}
            add(ConceptPair, source_id=source, target_id=target, frequency=frequency, **origin, **own)
        for term in {term for pair in pairs for term in pair[:2]}:
            add(ConceptTerm, term_id=term, status="preferred" if term in pairs[0][:2] else "admitted", **own)
        return own["concept_id"]


def add_history(project: Project, sets: int) -> None:
    history, top = History(project, sets), project.sets.aggregate(top=Max("usefulness"))["top"] or 0
    for numbers in batches(range(sets), 1000):
        for number in numbers:
            history.add_set(usefulness=top + sets - number)
        history.tables.store()
    # As in a project that grew to this size: its model was retrained on the way, and is not due again.
    seen = {"judgments": project.judgments.count(), "last_judgment": project.judgments.latest("pk").pk}
    result = {**seen, "adopted": False, "reason": "Stored by the load benchmark.", "figures": {}}
    project.jobs.create(
        pair=project.pair(), kind="train", state=Job.State.DONE, result=result, finished_at=timezone.now()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slug")
    parser.add_argument("--judgments", type=int, default=1_000_000)
    arguments = parser.parse_args()
    project = open_project(arguments.slug)
    admin = person(project, "admin", Role.ADMIN)
    ReviewPolicy.objects.update_or_create(project=project, defaults={"judges_required": JUDGES})
    for proposal in list(proposals(project.pair())):
        keep_set(project, proposal, admin)
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA cache_size = -1000000")
    add_history(project, arguments.judgments // (MEMBERS * JUDGES))
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")  # as autovacuum would have by now
    print(
        f"{project.judgments.count():,} judgments on {project.items.count():,} pairs in {project.sets.count():,} sets"
    )
