"""Several people do anything in any order. The verdicts and the export must follow a plain model of what stands."""

from collections import Counter
from dataclasses import dataclass

import pytest
from django.db import transaction
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from curation.judgments.losses import leaving_with_person, leaving_with_policy
from curation.judgments.policy import bring_back, change_team_policy, set_aside
from curation.judgments.replies import Reply
from curation.judgments.undoing import undo
from curation.models import Item, Judgment, Study
from curation.studies.asking import Step, answer_step
from curation.studies.drawing import close_study
from curation.synonyms.answers import answer_in_bulk, answer_question
from curation.synonyms.handing_out import assignment_for
from curation.synonyms.members import create_set
from curation.synonyms.merging import merge_sets, unmerge_set
from curation.synonyms.scores import scores_for
from curation.synonyms.seeds import keep_set
from curation.teams import adjudication
from curation.word_pairs.answers import answer_word_pair
from curation.word_pairs.variants import item_for
from lexicon.models import Project, Role
from mlcore.errors import InputError
from mlcore.records import Candidate
from tests.fixtures.judging import exported
from tests.fixtures.machines import run_machine
from tests.fixtures.projects import add_person
from tests.fixtures.teams import study_of

SEEDS = {"first": ("dossier", "folder"), "second": ("répertoire", "directory")}
SHARED, WORDS = ("classeur", "binder"), ("clé", "key")
MEMBERS = {"first": [SHARED, SEEDS["second"]], "second": [SHARED], "word pairs": [WORDS]}
ITEMS = st.sampled_from([(home, pair) for home in MEMBERS for pair in MEMBERS[home]])
PEOPLE = st.sampled_from(["ann", "rex", "rita"])
ANSWERS = st.sampled_from(["yes", "no", "yes", "unsure"])
FOR_A_WORD_PAIR = {"yes": "specific", "no": "invalid", "unsure": "pass"}


@dataclass
class Said:
    person: str
    home: str
    pair: tuple
    answer: str
    kind: str  # vote, ruling or study
    judgment: Judgment | None = None


class Model:
    """What docs/teams.md promises. The second set can be merged into the first."""

    def __init__(self):
        self.log, self.before_merge = [], None
        self.reviewers, self.aside, self.rule, self.required, self.closed = {"rex", "rita"}, set(), "agree", 1, False

    def home(self, home):
        return "first" if home == "second" and self.before_merge is not None else home

    def last_word(self, sayings):
        stands = None
        for said in sayings:
            adds_nothing = stands and stands.kind != "study" and said.answer in ("unsure", stands.answer)
            if said.kind != "study" or not (adds_nothing or (stands and stands.kind == "ruling")):
                stands = said
        return stands

    def own(self, person, home, pair):
        """What stands of one person, and whether a merge left them saying both yes and no."""
        said = [s for s in self.log if (s.person, self.home(s.home), s.pair) == (person, self.home(home), pair)]
        early = [s for s in said if any(s is each for each in self.before_merge or [])]
        apart = [last for name in MEMBERS if (last := self.last_word([s for s in early if s.home == name]))]
        carried = sorted(apart, key=lambda s: (s.answer != "unsure", s.kind == "ruling", self.place(s)))[-1:]
        stands = self.last_word(carried + said[len(early) :])
        return stands, {"yes", "no"} <= {s.answer for s in apart} and stands is carried[0]

    def place(self, said):
        return next(place for place, each in enumerate(self.log) if each is said)

    def counted(self, home, pair):
        given = [self.own(person, home, pair) for person in ("ann", "rex", "rita") if person not in self.aside]
        return [(said, both_ways) for said, both_ways in given if said]

    def last_ruling(self, home, pair):
        rulings = [said for said, both_ways in self.counted(home, pair) if said.kind == "ruling" and not both_ways]
        return max(rulings, key=self.place, default=None)

    def verdict(self, home, pair):
        given = self.counted(home, pair)
        votes = Counter(said.answer for said, _ in given if said.answer != "unsure")
        if ruling := self.last_ruling(home, pair):
            return ruling.answer
        if any(both_ways for _, both_ways in given):
            return "disputed"
        if self.rule == "majority":
            winners = [answer for answer, count in votes.items() if 2 * count > max(votes.total(), self.required)]
            is_tied = len(votes) > 1 and len(given) >= self.required
            return winners[0] if winners else "disputed" if is_tied else "pending"
        if len(votes) > 1:
            return "disputed"
        return next(iter(votes)) if self.rule == "agree" and votes.total() >= self.required else "pending"

    def verdicts(self):
        homes = [home for home in MEMBERS if self.home(home) == home]
        return {(home, pair): self.verdict(home, pair) for home in homes for pair in MEMBERS[home]}

    def confirmed(self):
        return {key for key, verdict in self.verdicts().items() if verdict == "yes"}


class Judging(RuleBasedStateMachine):
    def __init__(self, world):
        super().__init__()
        self.slug, self.people, self.item_ids = world
        self.model, self.savepoint = Model(), transaction.savepoint()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    @property
    def project(self):
        return Project.objects.get(slug=self.slug)

    def item(self, home, pair):
        return Item.objects.get(pk=self.item_ids[home, pair])

    def give(self, said, is_allowed, store):
        """`store` takes the item and the reply. It must be refused just when the model says so."""
        item = self.item(said.home, said.pair)
        reply = Reply([item.pk], said.answer if item.candidate_set else FOR_A_WORD_PAIR[said.answer], label="V")
        if not is_allowed:
            with pytest.raises(InputError):
                store(item, reply, self.people[said.person])
            return
        said.judgment = store(item, reply, self.people[said.person])
        self.model.log.append(said)

    @initialize(given=st.lists(st.tuples(PEOPLE, ITEMS, ANSWERS), min_size=4, max_size=4))
    def begin(self, given):
        for person, item, answer in given:
            self.answer(person, item, answer, in_bulk=False)

    @rule(person=PEOPLE, item=ITEMS, answer=ANSWERS, in_bulk=st.booleans())
    def answer(self, person, item, answer, in_bulk):
        """A first answer or a change, on one pair or from the overview."""
        model, in_bulk = self.model, in_bulk and item[0] != "word pairs" and self.model.home(item[0]) == item[0]
        own, last = model.own(person, *item)[0], model.last_ruling(*item)
        has_ruled, is_reviewer = own and own.kind == "ruling", person in model.reviewers
        decides = in_bulk and is_reviewer and person not in model.aside and answer != "unsure"
        rules_again = has_ruled and not decides and answer != "unsure"
        is_overtaken = rules_again and last and model.place(last) > model.place(own) and last.answer != answer

        def store(item, reply, user):
            if not item.candidate_set:
                return answer_word_pair(reply.judgment(item.project, user), item)
            give = answer_in_bulk if in_bulk else answer_question
            return give(item.project, assignment_for(item.candidate_set, user), reply)

        said = Said(person, *item, answer, "ruling" if decides or rules_again else "vote")
        self.give(said, (is_reviewer or not has_ruled) and not is_overtaken, store)

    @rule(person=st.sampled_from(["rex", "rita"]), item=ITEMS, answer=st.sampled_from(["yes", "no"]))
    def rule_on(self, person, item, answer):
        def store(item, reply, user):
            return adjudication.rule(reply.judgment(item.project, user), [item])

        if person in self.model.reviewers:
            self.give(Said(person, *item, answer, "ruling"), person not in self.model.aside, store)

    @rule(person=PEOPLE, item=ITEMS, answer=ANSWERS)
    def answer_in_the_study(self, person, item, answer):
        def store(item, reply, user):
            draw = item.draws.get()
            return answer_step(draw.study, Step(draw, True), reply.judgment(item.project, user))

        self.give(Said(person, *item, answer, "study"), not self.model.closed, store)

    @precondition(lambda self: self.model.log)
    @rule(back=st.integers(1, 5))
    def take_back(self, back):
        said = self.model.log[-min(back, len(self.model.log))]
        judgment = Judgment.objects.get(pk=said.judgment.pk)
        may_rule = said.person in self.model.reviewers and said.pair != SEEDS.get(said.home)
        if (said.kind == "ruling" and not may_rule) or (said.kind == "study" and self.model.closed):
            with pytest.raises(InputError):
                undo(judgment)
        else:
            assert undo(judgment) == undo(judgment)
            del self.model.log[self.model.place(said)]

    @rule()
    def merge_or_part(self):
        first, second = (self.item(home, SHARED).candidate_set for home in SEEDS)
        rita = self.people["rita"]
        if self.model.before_merge is None:
            merge_sets(self.project, second, first, rita)
            self.model.before_merge = list(self.model.log)
            self.model.log.append(Said("rita", "second", SEEDS["second"], "yes", "ruling", rita.judgments.latest("pk")))
        else:
            unmerge_set(self.project, second, rita)
            self.model.before_merge = None

    @rule(person=PEOPLE)
    def set_aside_or_bring_back(self, person):
        user, is_back, before = self.people[person], person in self.model.aside, self.model.confirmed()
        foretold = leaving_with_person(self.project, user, counts=is_back)
        (bring_back if is_back else set_aside)(self.project, user)
        self.model.aside ^= {person}
        assert foretold == len(before - self.model.confirmed())

    @rule(name=st.sampled_from(["agree", "majority", "reviewer"]), required=st.integers(1, 3))
    def change_policy(self, name, required):
        values, before = {"rule": name, "judges_required": required}, self.model.confirmed()
        foretold = leaving_with_policy(self.project, **values)
        change_team_policy(self.project, **values)
        self.model.rule, self.model.required = name, required
        assert foretold == len(before - self.model.confirmed())

    @rule(closes=st.booleans())
    def close_the_study_or_change_a_role(self, closes):
        if closes:
            self.model.closed = not self.model.closed
            close_study(Study.objects.get(), self.model.closed)
        else:
            self.model.reviewers ^= {"rex"}
            self.people["rex"].memberships.update(role="reviewer" if "rex" in self.model.reviewers else "annotator")

    @invariant()
    def verdicts_and_export_agree_with_the_model(self):
        stored, expected = dict(Item.objects.values_list("pk", "verdict")), self.model.verdicts()
        assert {key: stored[self.item_ids[key]] for key in expected} == expected
        seeds = {seed for home, seed in SEEDS.items() if self.model.home(home) == home}
        assert exported(self.project) == seeds | {pair for _, pair in self.model.confirmed()}


def test_verdicts_and_the_export_follow_what_should_stand(empty_project):
    roles = {"ann": Role.ANNOTATOR, "rex": Role.REVIEWER, "rita": Role.REVIEWER}
    people = {name: add_person(empty_project, name, role) for name, role in roles.items()}
    items = {("word pairs", WORDS): item_for(empty_project.pair(), *WORDS)}
    for home, pair in SEEDS.items():
        members = [Candidate(*each, 1, 5) for each in (pair, *MEMBERS[home])]
        candidate_set = create_set(empty_project.pair(), members[0], members, origin="imported")
        keep_set(empty_project, candidate_set, people["rita"])
        scores_for(empty_project, candidate_set)
        items |= {(home, each): candidate_set.members.get(source__text=each[0]) for each in MEMBERS[home]}
    study_of(list(items.values()), people["rita"])
    world = empty_project.slug, people, {key: item.pk for key, item in items.items()}
    run_machine(lambda: Judging(world), runs=6, steps=25)
