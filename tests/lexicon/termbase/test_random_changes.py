"""Judgments, edits, imports, approvals and their undoing in any order, on few words so that they collide."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from lexicon.data.resources import stage_resource
from lexicon.formats.records import Report
from lexicon.models import ConceptPair, ConceptTerm
from lexicon.projects.languages import add_languages
from lexicon.termbase import approval, edits, merge
from lexicon.termbase.drafts import Draft
from lexicon.termbase.imports import import_glossary, preview_glossary
from lexicon.termbase.publish import Attested, Publication, publish
from lexicon.termbase.records import records_by_id
from lexicon.termbase.spellings import Spelling
from lexicon.termbase.undo import take_back
from mlcore.errors import InputError
from mlcore.progress import silent

CODES = ("fr", "en", "de")
SEEDS = (9, 14, 26, 41, 43)


def content(project, *, proposed=True):
    """What an export shows, whatever the order."""
    return {
        record.id: (
            record.definition,
            {(e.code, term) for e in record.languages for term in e.terms},
            {(p.source, p.target) for p in record.pairs},
        )
        for record in records_by_id(project, proposed=proposed).values()
    }


class Machine:
    def __init__(self, project, user, folder, seed):
        self.project, self.user, self.folder, self.rng = project, user, folder, random.Random(seed)
        self.homes = {}

    def word(self, code):
        return f"{code}{self.rng.randrange(7)}x"

    def concept(self):
        return self.rng.choice(list(self.project.concepts.listed().order_by("pk")))

    def row(self):
        return self.rng.choice(list(ConceptTerm.objects.live(self.project).order_by("pk")))

    def approvers_words(self):
        rows = ConceptTerm.objects.filter(vouched=True)
        return {(r.pk, r.term_id, r.status == "deprecated", r.removed, r.approved) for r in rows}

    def judge(self):
        publisher, words = self.rng.choice(["kept:1", "kept:2", "kept:3", "set:1", "set:2"]), self.approvers_words()
        source, code = Spelling("fr", self.word("fr")), self.rng.choice(CODES[1:])
        count = self.rng.randrange(2 if publisher.startswith("kept") else 4)
        pairs = [Attested(source, Spelling(code, self.word(code)), "seed", self.rng.randrange(9)) for _ in range(count)]
        print(publisher, pairs and [(p.source.text, p.target.text) for p in pairs])
        (self.homes[publisher],) = publish(self.project, [Publication(publisher, pairs, self.homes.get(publisher))])
        assert self.approvers_words() == words

    def create(self):
        edits.create_concept(self.project, self.user, {code: self.word(code) for code in self.rng.sample(CODES, 2)})

    def add(self):
        code, status = self.rng.choice(CODES), self.rng.choice(["preferred", "admitted", "deprecated"])
        edits.add_term(self.project, self.concept(), self.user, code, self.word(code), status)

    def change(self):
        row, action = self.row(), self.rng.choice(["preferred", "admitted", "deprecated", "remove", "correct"])
        print(row, action)
        edits.change_term(self.project, row.concept, self.user, row.pk, action, self.word(row.term.language))

    def delete(self):
        edits.delete_concept(self.project, self.concept(), self.user)

    def merge(self):
        merge.merge_concepts(self.project, self.concept(), self.concept(), self.user)

    def split(self):
        concept = self.concept()
        ids = concept.terms.filter(removed=False).order_by("pk").values_list("pk", flat=True)
        merge.split_concept(self.project, concept, self.user, [pk for pk in ids if self.rng.random() < 0.5])

    def move(self):
        row = self.row()
        merge.move_term(self.project, row.concept, self.user, row.pk, self.concept())

    def propose(self):
        before, code = content(self.project, proposed=False), self.rng.choice(CODES)
        author = approval.Author(self.user)
        if self.rng.random() < 0.5:
            approval.propose_term(self.project, author, self.concept(), code, self.word(code))
        else:
            approval.propose_change(self.project, author, (row := self.row()).pk, self.word(row.term.language))
        self.check()
        assert content(self.project, proposed=False) == before

    def decide(self):
        row, author = self.row(), approval.Author(None, "Client", is_approver=True)
        action = self.rng.choice(["approve", "approve", "change", "reject"])
        print(row, action)
        decision = approval.Decision(action, row.concept_id, row.pk, text=self.word(row.term.language))
        approval.decide(author.act(self.project, action), author, [decision])

    def import_file(self):
        names, sources = self.rng.sample("ABCD", 2), self.rng.sample(range(7), 2)
        has_ids, code = self.rng.random() < 0.5, self.rng.choice(CODES[1:])
        rows = [f"{name * has_ids},fr{source}x,{self.word(code)}" for name, source in zip(names, sources, strict=True)]
        print(rows)
        (path := self.folder / "glossary.csv").write_text("\n".join([f"id,fr,{code}", *rows]), "utf-8")
        resource, words = stage_resource(self.project, "glossary", {"main": path}), self.approvers_words()
        foreseen = {
            each.identifier: each.differences for each in preview_glossary(resource).concepts if each.differences
        }
        import_glossary(resource, Report(), silent)
        stored = resource.change_sets.values_list("changes__concept__identifier", "changes__differences")
        assert {name: sorted(map(tuple, found)) for name, found in stored if found} == {
            name: sorted(found) for name, found in foreseen.items()
        }
        assert self.approvers_words() == words
        resource.change_sets.update(digest="")  # as if another row had changed
        assert not any(each.differences for each in preview_glossary(resource).concepts)

    def undo(self):
        change_set = self.rng.choice(list(self.project.change_sets.order_by("pk")))
        print(change_set.pk, change_set)
        take_back(change_set, self.user)

    def step(self):
        edits = [self.create, self.add, self.change, self.change, self.delete, self.merge, self.split, self.move]
        others = [self.judge, self.judge, self.judge, self.propose, self.decide, self.import_file, self.undo, self.undo]
        move, before = self.rng.choice(edits + others), content(self.project)
        last = self.project.change_sets.order_by("pk").last()
        print("---", move.__name__)
        with suppress(InputError, IndexError):  # an IndexError is a choice from nothing
            move()
        self.check()
        made = self.project.change_sets.order_by("pk").last()
        if made != last and self.rng.random() < 0.3:
            print("--- and back")
            with suppress(InputError):
                take_back(made, self.user)
            assert content(self.project) == before
            self.check()

    def check(self):
        draft = Draft(self.project, lock=False)
        draft.load_ids(self.project.concepts.values_list("pk", flat=True))
        for entry in draft.entries:
            entry.derive()
            for code in entry.languages() if entry.is_listed else ():
                statuses = Counter(row.status for row in entry.heads(code) if row.approved)
                assert statuses["preferred"] == 1 or not (statuses["preferred"] or statuses["admitted"]), (
                    entry.concept.pk
                )
        assert not draft.changed()
        pairs = set(ConceptPair.objects.live(self.project).values_list("source__text", "target__text", "concept"))
        assert not [pair for pair, count in Counter(pair[:2] for pair in pairs).items() if count > 1]


@pytest.mark.parametrize("seed", SEEDS)
def test_any_run_leaves_one_preferred_term_and_one_home_for_a_pair(empty_project, reviewer, tmp_path, seed):
    add_languages(empty_project, ["de"])
    empty_project.needs_approval = seed % 4 == 3
    empty_project.save()
    machine = Machine(empty_project, reviewer, tmp_path, seed)
    for _ in range(50):
        machine.step()
    assert empty_project.change_sets.count() > 5
