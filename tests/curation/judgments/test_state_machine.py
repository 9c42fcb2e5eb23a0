"""Three people work in three languages on Terms, Translations, Review and the term base, in any order.

After every step the screens, the API and the export must agree with each other and with a plain model. The model
replays the acts on a term that were not undone. Merges, splits and the like take a term out of the model, but not out
of the other checks.
"""

import csv
import io
from dataclasses import dataclass, field

from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from curation.judgments.term_choices import TranslationChoice
from curation.judgments.term_decisions import decide_translations, undo_decision
from curation.judgments.term_states import cell_states, term_states
from curation.judgments.undoing import undo
from curation.models import Judgment, KeptTranslation
from curation.synonyms.answers import add_synonym
from curation.synonyms.handing_out import assignment_for
from curation.termbase.export.files import export_lexicon
from curation.terms import seeding
from lexicon.models import ChangeSet, ConceptTerm, Maker, Project, Role
from lexicon.termbase import approval, edits
from lexicon.termbase.merge import merge_concepts, split_concept
from lexicon.termbase.undo import take_back
from mlcore.errors import InputError
from tests.fixtures.decisions import homes, keep, look_for_synonyms, say
from tests.fixtures.judging import Api
from tests.fixtures.machines import run_machine
from tests.fixtures.projects import add_person, client_of, import_file
from tests.fixtures.teams import address

WORDS = {
    "dossier": {"en": ["folder", "directory", "binder", "file"], "de": ["Ordner", "Verzeichnis", "Mappe", "Akte"]},
    "clavier": {"en": ["keyboard", "keypad", "keys", "console"], "de": ["Tastatur", "Ziffernblock", "Manual", "Pult"]},
}
"""Two that people choose between, one that Review confirms, and one that is typed or proposed."""
TERMS, LANGUAGES = st.sampled_from(list(WORDS)), st.sampled_from(["en", "de"])
PEOPLE, REVIEWERS = st.sampled_from(["ann", "bob", "rita", "rita"]), {"rita"}
STATES = ("kept", "rejected", "skipped", "known")
CLIENT = approval.Author(None, "Client", is_approver=True)


def as_client(project, action, row):
    change_set = CLIENT.act(project, action)
    approval.decide(change_set, CLIENT, [approval.Decision(action, row.concept_id, row.pk)])
    return change_set if change_set.pk else None


@dataclass(eq=False)
class Act:
    kind: str
    person: str
    term: str
    record: Judgment | ChangeSet | None
    words: dict = field(default_factory=dict)
    """By language."""
    is_held: bool = False
    """Its undo left it standing, for the sake of later work."""


class Term:
    """What docs/teams.md promises of a term, given the acts that stand."""

    def __init__(self, acts):
        self.decision, self.deciders, self.accepted = "", set(), {}
        self.listed, self.synonyms, self.proposed = set(), set(), set()
        self.is_given = self.is_deleted = self.is_defined = self.is_edited = False
        for act in acts:
            self.take(act.kind, act.person, act.words)

    def take(self, kind, person, words):
        if kind in ("keep", "reject") or (kind == "skip" and self.decision in ("", "skip")):
            self.deciders = {person, *(self.deciders if kind == self.decision else ())}
            self.decision = kind
        if kind in ("keep", "accept"):
            self.accepted |= words
            self.is_deleted = False
            self.listed |= self.proposed & set(words.items())
        elif kind == "empty":
            self.accepted = {code: text for code, text in self.accepted.items() if code not in words}
        elif kind == "synonym":
            self.synonyms |= words.items()
        elif kind == "propose":
            self.proposed |= words.items()
        elif kind in ("add", "approve", "import", "create"):
            self.listed |= words.items()
        self.is_given |= kind in ("import", "create")
        self.is_deleted |= kind == "delete"
        self.is_defined |= kind == "define"
        self.is_edited |= kind in ("add", "approve", "import", "create", "define", "propose", "delete")

    @property
    def is_in_term_base(self):
        return not self.is_deleted and (self.is_given or self.decision == "keep")

    @property
    def translations(self):
        accepted = () if self.decision == "reject" else self.accepted.items()
        return {*accepted, *self.listed, *self.synonyms} if self.is_in_term_base else set()

    @property
    def state(self):
        if self.is_in_term_base:
            return "kept" if self.decision == "keep" else "known"
        return {"": "open", "skip": "skipped"}.get(self.decision, "rejected")


class Working(RuleBasedStateMachine):
    def __init__(self, people, clients, folder):
        super().__init__()
        self.clients = clients
        self.people, self.folder, self.savepoint = people, folder, transaction.savepoint()
        self.log, self.unmodelled, self.was_split, self.imported = [], set(), False, set()
        self.before = self.seen = None

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    @property
    def project(self):
        return Project.objects.get()

    def model(self, term):
        return Term(act for act in self.log if act.term == term)

    def concepts(self, term):
        return list(self.project.concepts.listed().filter(terms__term__text=term, terms__removed=False).order_by("pk"))

    def note(self, kind, person, term, record, **words):
        self.log.append(Act(kind, person, term, record, words))
        self.before = self.log[-1], self.seen

    def check_refusal(self, person, term):
        """Nothing changes, and nobody is refused on a term that is theirs alone and bears no other work."""
        assert self.look() == self.seen
        acts = [act for act in self.log if act.term == term]
        is_plain = all(act.person == person and act.kind in ("keep", "reject", "skip", "accept") for act in acts)
        assert term in self.unmodelled or not is_plain

    @initialize()
    def begin(self):
        self.seen = self.look()

    @rule(person=PEOPLE, term=TERMS, en=st.sampled_from([0, 0, 1, None]), de=st.sampled_from([None, None, 0, 1]))
    def keep(self, person, term, en, de):
        words = {code: WORDS[term][code][at] for code, at in (("en", en), ("de", de)) if at is not None}
        self.decide(
            "keep", person, term, lambda seen: keep(self.project, self.people[person], term, seen=seen, **words), words
        )

    @rule(person=PEOPLE, term=TERMS, answer=st.sampled_from(["reject", "reject", "skip"]))
    def reject_or_skip(self, person, term, answer):
        if answer == "reject" or self.model(term).decision in ("", "skip"):
            self.decide(
                answer, person, term, lambda seen: say(self.project, self.people[person], answer, term, seen=seen), {}
            )

    def decide(self, answer, person, term, give, words):
        model, shown = self.model(term), term_states(self.project, self.people[person], texts=[term])
        outcome = give(shown[0].decision if shown else None)
        if outcome.refusals:
            self.check_refusal(person, term)
            return
        if term not in self.unmodelled and person not in REVIEWERS and model.decision not in ("", "skip", answer):
            assert model.deciders == {person}, "An annotator changed a colleague's decision."
        is_removal = answer == "reject" and model.decision == "keep" and (model.is_edited or model.synonyms)
        self.note("delete" if is_removal else answer, person, term, outcome.judgment, **words)
        if model.is_deleted and model.decision != "keep":
            self.unmodelled.add(term)  # it may have two concepts now
        state = term_states(self.project, None, texts=[term])[0].state
        assert state == {"keep": "kept", "reject": "rejected", "skip": "skipped"}[answer] or (
            "another concept" in "".join(outcome.notices) or answer == "skip"
        )
        assert {(term, *each) for each in words.items()} <= self.exported(proposed=True) or self.was_split

    @rule(person=PEOPLE, term=TERMS, language=LANGUAGES, at=st.sampled_from([0, 1, 0, 1, None]))
    def translate(self, person, term, language, at):
        for concept in self.concepts(term)[:1]:
            shown = cell_states(self.project, self.people[person], [concept.pk]).get((concept.pk, language))
            answer, text = ("reject", "") if at is None else ("keep", WORDS[term][language][at])
            choice = TranslationChoice(concept.pk, language, answer, text, seen=shown and shown.decision)
            outcome = decide_translations(self.project, self.people[person], [choice])
            if outcome.refusals:
                self.check_refusal(person, term)
                return
            self.note("accept" if text else "empty", person, term, outcome.judgment, **{language: text})
            assert not text or concept.terms.filter(term__text=text, removed=False) or term in self.unmodelled

    @rule(person=PEOPLE, term=TERMS, language=LANGUAGES)
    def confirm_a_synonym(self, person, term, language):
        project, text = self.project, WORDS[term][language][2]
        kept = KeptTranslation.objects.filter(item__text=term, pair__target=language)
        if kept.filter(examined_in=0):
            look_for_synonyms(project)
        for candidate_set in project.sets.to_review().filter(kept_translations__in=kept):
            judgment = add_synonym(project, assignment_for(candidate_set, self.people[person]), term, text)
            self.note("synonym", person, term, judgment, **{language: text})

    def edit(self, kind, term, change, **words):
        """`change` takes the project, the concept and the reviewer."""
        for concept in self.concepts(term)[:1]:
            try:
                change_set = change(self.project, concept, self.people["rita"])
            except InputError:
                assert self.look() == self.seen
                return
            if change_set:
                self.note(kind, "rita", term, change_set, **words)

    @rule(term=TERMS, language=LANGUAGES, kind=st.sampled_from(["define", "add", "delete", "propose"]))
    def edit_the_concept(self, term, language, kind):
        text, program = WORDS[term][language][3], approval.Author(None, "Assistant", Maker.PROGRAM)
        changes = {
            "define": lambda *given: edits.revise_concept(*given, {"definition": f"About {term}."}),
            "add": lambda *given: edits.add_term(*given, language, text),
            "delete": edits.delete_concept,
            "propose": lambda project, concept, _: approval.propose_term(project, program, concept, language, text),
        }
        self.edit(kind, term, changes[kind], **{language: text})

    @rule(term=TERMS, language=LANGUAGES, place=st.integers(0, 3))
    def approve(self, term, language, place):
        own = ConceptTerm.objects.filter(concept__in=self.concepts(term)[:1], term__language=language, removed=False)
        if rows := list(own.order_by("approved", "pk")):
            row = rows[place % len(rows)]
            self.edit(
                "approve", term, lambda project, *_: as_client(project, "approve", row), **{language: row.term.text}
            )

    @rule(term=TERMS, by_hand=st.booleans(), has_id=st.booleans())
    def import_or_create(self, term, by_hand, has_id):
        project, model, rita = self.project, self.model(term), self.people["rita"]
        words, last = {code: texts[0] for code, texts in WORDS[term].items()}, ChangeSet.objects.order_by("pk").last()
        if by_hand:
            try:
                edits.create_concept(project, rita, {"fr": term, **words})
            except InputError:
                return
        else:
            text = f"concept,fr,en,de\n{term * has_id},{term},{words['en']},{words['de']}\n"
            (path := self.folder / "glossary.csv").write_text(text, "utf-8")
            import_file(project, "glossary", path)
            once = self.look()
            import_file(project, "glossary", path)
            assert self.look() == once, "A file that was imported again changed something."
        if (change_set := ChangeSet.objects.order_by("pk").last()) != last:
            self.note("create" if by_hand else "import", "rita", term, change_set, **words)
        # With other translations, the term may be a homonym.
        if model.is_deleted or model.decision == "reject" or (by_hand and model.is_in_term_base):
            self.unmodelled.add(term)
        if model.translations - set(words.items()) or model.proposed:
            self.unmodelled.add(term)

    @precondition(lambda self: len(self.log) > 6)
    @rule(
        term=TERMS,
        kind=st.sampled_from(["merge", "split", "remove", "deprecate", "reject", "approval"]),
        place=st.integers(0, 5),
    )
    def rearrange(self, term, kind, place):
        def change(project, concept, rita):
            rows = list(concept.terms.filter(removed=False).order_by("pk"))
            row = rows[place % len(rows)]
            if kind == "merge":
                other = project.concepts.listed().exclude(pk=concept.pk).first()
                self.unmodelled.update(WORDS if other else ())
                return other and merge_concepts(project, other, concept, rita)
            if kind == "split":
                self.was_split = bool(split_concept(project, concept, rita, [row.pk], [rows[0].pk]))
                return ChangeSet.objects.latest("pk")
            if kind == "reject":
                return as_client(project, "reject", row)
            return edits.change_term(project, concept, rita, row.pk, {"deprecate": "deprecated"}.get(kind, kind))

        self.unmodelled.update(WORDS if kind == "approval" else [term])
        if kind == "approval":
            Project.objects.update(needs_approval=not self.project.needs_approval)
            self.before = None
        else:
            self.edit(kind, term, change)

    @precondition(lambda self: self.log)
    @rule(back=st.sampled_from([1, 1, 1, 2, 3, 5]))
    def take_back(self, back):
        act = self.log[-min(back, len(self.log))]
        if act.is_held:
            return
        own = [each for each in self.log if each.term == act.term]
        is_last, record = act is own[-1], type(act.record).objects.get(pk=act.record.pk)
        try:
            if isinstance(record, ChangeSet):
                take_back(record, self.people["rita"])
            elif act.kind == "synonym":
                undo(record)
            elif undo_decision(record).notices:
                assert not self.before or self.before[0] is not act or act.term in self.unmodelled or len(own) > 1
                self.check_refusal(act.person, act.term)
                self.before, act.is_held = None, True
                return
        except InputError:
            assert self.look() == self.seen
            return
        self.log.remove(act)
        if not is_last and (isinstance(record, ChangeSet) or any(each.kind == "delete" for each in own)):
            self.unmodelled.add(act.term)
        if self.before and self.before[0] is act:
            assert self.exported() == self.before[1]["exported"], "An undo did not bring back what was there."
        self.before = None

    def exported(self, **options):
        found = set()
        for language in ("en", "de"):
            written = io.BytesIO()
            export_lexicon(self.project, written, target=language, **options)
            rows = csv.DictReader(io.StringIO(written.getvalue().decode("utf-8-sig")))
            found |= {(row["source"], language, row["target"]) for row in rows if row["source"] and row["target"]}
        return found

    def look(self):
        project = self.project
        states = {each.text: each.state for each in term_states(project, None)}
        return {"exported": self.exported(), "states": {term: states.get(term, "open") for term in WORDS}}

    @invariant()
    def everything_agrees(self):
        project, self.seen = self.project, self.look()
        exported, states = self.seen["exported"], self.seen["states"]
        live = set(ConceptTerm.objects.live(project).values_list("term__text", "approved"))
        for term, state in states.items():
            assert (state in ("kept", "known")) == (term in dict(live)), "Terms and the term base disagree."
            if term not in self.unmodelled:
                model = self.model(term)
                assert (state, {each[1:] for each in exported if each[0] == term}) == (model.state, model.translations)
                defined = [concept.definition != "" for concept in self.concepts(term)]
                assert defined == [model.is_defined] * model.is_in_term_base
        assert all((text, True) in live for source, _, target in exported for text in (source, target))
        assert self.was_split or all(len(own) == 1 for own in homes(project).values()), "A pair is in two concepts."
        for asked in project.sets.to_review().filter(kept_translations__isnull=False):
            assert asked.seed.source.text in dict(live) or asked.seed.source.text in self.unmodelled
        self.check_screens(project, states, exported)

    def page(self, person, route, **filters):
        return self.clients[person].post(address(self.project, route), filters, "application/json").json()

    def check_screens(self, project, states, exported):
        concepts = self.clients["api"].get("concepts/")["results"]
        given = {(pair["source"], pair["target"]) for concept in concepts for pair in concept["pairs"]}
        assert given == {(source, target) for source, language, target in exported if language == "en"}

        counts, own = (self.page(person, "term-rows", limit=1)["counts"] for person in ("rita", "ann"))
        assert {name: counts[name] for name in STATES} == {name: [*states.values()].count(name) for name in STATES}
        assert own["kept"] + own["rejected"] + own["taken"] >= counts["kept"] + counts["rejected"]
        for each in term_states(project, self.people["ann"]):
            has_spoken = any(act.person == "ann" and act.term == each.text for act in self.log)
            assert each.by in ("", "ann") and (has_spoken or each.state in ("taken", "known"))

        grid = self.page("rita", "translation-rows", state="all")["rows"]
        for term in WORDS.keys() - self.unmodelled:
            model, cells = self.model(term), [row["cells"] for row in grid if row["source"] == term]
            filled = {code for own in cells for code, cell in own.items() if cell["standing"]["state"] == "kept"}
            expected = {code for code, _ in (*model.translations, *(model.proposed if cells else ()))}
            assert (len(cells), filled) == (model.is_in_term_base, expected)


def test_screens_and_exports_follow_what_should_stand(trilingual, tmp_path, monkeypatch):
    monkeypatch.setattr(seeding, "is_worth_asking", lambda *given: True)
    roles = {"ann": Role.ANNOTATOR, "bob": Role.ANNOTATOR, "rita": Role.REVIEWER}
    people = {name: add_person(trilingual, name, role) for name, role in roles.items()}
    clients = {name: client_of(people[name]) for name in ("ann", "rita")} | {"api": Api(people["rita"], trilingual)}
    run_machine(lambda: Working(people, clients, tmp_path), runs=3, steps=25)
