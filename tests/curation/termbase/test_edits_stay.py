"""No later import, judgment, merge or split undoes what a reviewer did."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from curation.synonyms.members import add_member
from lexicon.models import ConceptTerm
from lexicon.termbase import edits
from lexicon.termbase.merge import merge_concepts, merge_of, split_concept
from lexicon.termbase.search import find_concepts
from mlcore.errors import InputError
from tests.fixtures.concepts import (
    concept_record,
    concept_records,
    concept_with,
    exported,
    import_glossary,
    term_id,
    terms,
    unmerge,
)
from tests.fixtures.projects import build, judge

TWO = "id,French,English\nA,clé,key\nA,clef,key\nB,serrure,lock\nB,verrou,bolt\n"


def pairs(concept):
    return {(pair.source, pair.target) for pair in concept_record(concept).pairs}


@pytest.fixture
def merged(empty_project, reviewer, tmp_path):
    import_glossary(empty_project, tmp_path, TWO)
    key, lock = empty_project.concepts.order_by("pk")
    merge_concepts(empty_project, lock, key, reviewer)
    return key, lock


def test_a_file_without_ids_brings_back_neither_a_deletion_nor_a_misspelling(empty_project, reviewer, tmp_path):
    project, content = empty_project, "French,English\nsouris,mouse\nécran,screne\nclavier,\n"
    edits.create_concept(project, reviewer, {"fr": "souris", "en": "mouse"})
    edits.create_concept(project, reviewer, {"fr": "écran", "en": "screne"})
    edits.create_concept(project, reviewer, {"fr": "clavier", "en": "keyboard"})
    import_glossary(project, tmp_path, content)
    mouse, screen, keyboard = project.concepts.order_by("pk")
    edits.delete_concept(project, mouse, reviewer)
    edits.delete_concept(project, keyboard, reviewer)
    edits.change_term(project, screen, reviewer, term_id(screen, "screne"), "correct", "screen")
    before = exported(project)
    import_glossary(project, tmp_path, content)
    assert exported(project) == before


@pytest.mark.parametrize("spelling", ["Folder", "file folder"])
def test_a_synonym_confirmed_with_the_old_spelling_gets_its_pair(project, candidate_set, admin, spelling):
    concept = candidate_set.concept
    edits.change_term(project, concept, admin, term_id(concept, "folder"), "correct", spelling)
    judge(candidate_set, admin, "répertoire", "folder", "yes")
    assert pairs(concept) == {("dossier", spelling), ("répertoire", spelling)}


def test_a_deprecated_term_that_is_put_in_use_gets_a_pair(empty_project, reviewer):
    concept = edits.create_concept(empty_project, reviewer, {"fr": "clé", "en": "key"})
    edits.add_term(empty_project, concept, reviewer, "fr", "clef", "deprecated")
    edits.change_term(empty_project, concept, reviewer, term_id(concept, "clef"), "preferred")
    assert pairs(concept) == {("clé", "key"), ("clef", "key")}


def test_a_concept_awaits_its_translation_until_it_is_given_one(empty_project, reviewer, tmp_path):
    concept = edits.create_concept(empty_project, reviewer, {"fr": "clé", "en": ""})
    edits.add_term(empty_project, concept, reviewer, "fr", "clef")
    import_glossary(empty_project, tmp_path, "id,French,English\n1,verrou,\n")
    assert find_concepts(empty_project, only="awaiting").count() == 2
    edits.add_term(empty_project, concept, reviewer, "en", "key")
    import_glossary(empty_project, tmp_path, "id,French,English\n1,,bolt\n")
    assert (pairs(concept), terms(concept, "target")) == ({("clé", "key"), ("clef", "key")}, {"key": "preferred"})
    assert pairs(concept_with(empty_project, "bolt")) == {("verrou", "bolt")}


def test_undoing_a_merge_keeps_the_edits_made_since(empty_project, reviewer, merged):
    key, lock = merged
    edits.change_term(empty_project, key, reviewer, term_id(key, "verrou"), "preferred")
    edits.change_term(empty_project, key, reviewer, term_id(key, "lock"), "deprecated")
    edits.change_term(empty_project, key, reviewer, term_id(key, "bolt"), "correct", "latch")
    unmerge(empty_project, lock, reviewer)
    assert terms(lock, "source") == {"verrou": "preferred", "serrure": "admitted"}
    assert terms(lock, "target") == {"latch": "preferred", "lock": "deprecated"}
    assert pairs(key) == {("clé", "key"), ("clef", "key")}


def test_undoing_a_merge_after_a_split_leaves_no_duplicate(empty_project, reviewer, merged):
    key, lock = merged
    moved = [term_id(key, text) for text in ("serrure", "verrou", "lock", "bolt")]
    edits.revise_concept(empty_project, split_concept(empty_project, key, reviewer, moved), reviewer, {"note": "Later"})
    with pytest.raises(InputError, match="moved since"):
        unmerge(empty_project, lock, reviewer)
    assert [(len(r.pairs), r.note) for r in concept_records(empty_project)] == [(2, ""), (2, "Later")]


def test_a_merged_concepts_id_finds_the_one_that_it_went_into(empty_project, merged):
    assert list(find_concepts(empty_project, "B")) == [merged[0]]


class Machine:
    """Makes random changes, and remembers what each edit must leave true of a term until it is edited again."""

    def __init__(self, candidate_set, user, folder, seed):
        self.project, self.set, self.user, self.folder = candidate_set.project, candidate_set, user, folder
        self.rng, self.words = random.Random(seed), (f"w{number}q" for number in range(10**6))
        self.statuses, self.notes, self.gone, self.deleted, self.members = {}, {}, set(), set(), []
        self.files = [TWO, "French,English\nporte,door\nmur,wall\n"]

    def concept(self):
        return self.rng.choice(list(self.project.concepts.listed().order_by("pk")))

    def term(self):
        concept = self.concept()
        row = self.rng.choice(list(concept.terms.filter(removed=False).select_related("term").order_by("pk")))
        return (self.project, concept, self.user, row.pk), row.term.text

    def give_status(self):
        (where, text), status = self.term(), self.rng.choice(["preferred", "deprecated"])
        edits.change_term(*where, status)
        self.statuses[text] = status

    def describe(self):
        (where, text), note = self.term(), next(self.words)
        edits.change_term(*where, "describe", {"usage_note": note})
        self.notes[text] = note

    def add(self):
        word, status = next(self.words), self.rng.choice(["preferred", "deprecated"])
        edits.add_term(self.project, self.concept(), self.user, self.rng.choice(["fr", "en"]), word, status)
        self.statuses[word] = status

    def correct(self):
        (where, text), word = self.term(), next(self.words)
        edits.change_term(*where, "correct", word)
        self.gone.add(text)
        for known in (self.statuses, self.notes):
            known.update({word: known.pop(text)} if text in known else {})

    def remove(self):
        where, text = self.term()
        edits.change_term(*where, "remove")
        self.gone.add(text)

    def delete(self):
        if self.project.concepts.listed().count() > 3 and not (concept := self.concept()).merged.exists():
            edits.delete_concept(self.project, concept, self.user)
            self.deleted |= set(concept.terms.filter(removed=False).values_list("term__text", flat=True))

    def merge(self):
        merge_concepts(self.project, self.concept(), self.concept(), self.user)

    def unmerge(self):
        if absorbed := list(filter(merge_of, self.project.concepts.order_by("pk"))):
            unmerge(self.project, self.rng.choice(absorbed), self.user)

    def split(self):
        concept = self.concept()
        ids = concept.terms.filter(removed=False).order_by("pk").values_list("pk", flat=True)
        split_concept(self.project, concept, self.user, [pk for pk in ids if self.rng.random() < 0.5])

    def judge(self):
        if not self.members or self.rng.random() < 0.5:
            self.members.append((next(self.words), "folder"))
            add_member(self.project, self.set, *self.members[-1])
        judge(self.set, self.user, *self.rng.choice(self.members), self.rng.choice(["yes", "yes", "no"]))

    def import_again(self):
        import_glossary(self.project, self.folder, self.rng.choice(self.files))
        self.project.change_sets.update(digest="")  # as if a row had changed

    def check(self):
        rows = ConceptTerm.objects.filter(concept__project=self.project, concept__listed=True, removed=False)
        found = list(rows.values_list("term__text", "status", "usage_note"))
        # A judgment made during a merge may rightly leave the seed's term in both concepts.
        assert {text for text, count in Counter(text for text, *_ in found).items() if count > 1} <= {"folder"}
        statuses, notes = ({row[0]: row[at] for row in found} for at in (1, 2))
        assert not statuses.keys() & (self.gone | self.deleted)
        for text in self.statuses.keys() - self.gone - self.deleted:
            # A later preference or a merge may leave a preferred term admitted.
            assert (statuses[text] == "deprecated") == (self.statuses[text] == "deprecated"), text
        assert all(notes[text] == self.notes[text] for text in self.notes.keys() - self.gone - self.deleted)


@pytest.mark.parametrize("seed", [10, 21, 54, 61])
def test_no_run_of_changes_loses_an_edit(candidate_set, admin, tmp_path, seed):
    machine = Machine(candidate_set, admin, tmp_path, seed)
    for content in machine.files:
        import_glossary(machine.project, tmp_path, content)
    edits = [machine.give_status, machine.describe, machine.add, machine.correct, machine.remove, machine.delete]
    moves = [*edits, machine.import_again, *[machine.merge, machine.unmerge, machine.split, machine.judge] * 2]
    for step in range(60):
        move = machine.rng.choice(moves)
        print(step, move.__name__)
        with suppress(InputError):
            move()
        if (seed, step) == (21, 40):
            build(machine.project)
        machine.check()
    assert machine.statuses and machine.gone
