"""A project with one of everything that a route can name, and a way to visit it that leaves no trace."""

from contextlib import contextmanager

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.test import Client
from django.urls import reverse

from curation.judgments.recording import record
from curation.models import Judgment
from curation.studies import asking
from curation.studies.drawing import Design, draw_study
from curation.synonyms.handing_out import assignment_for, take_turn, update_assignment
from curation.synonyms.seeds import keep_set, proposals, start_set_from_pair
from curation.teams.adjudication import rule
from curation.teams.people import invite, open_invitations
from curation.word_pairs.variants import item_for
from lexicon.jobs.queue import create_job
from lexicon.models import Role, User
from lexicon.projects.configuration import create_project
from lexicon.projects.tokens import issue_token
from tests.fixtures.projects import add_person, client_of, judge, member
from tests.termloom.routes.table import routes


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class World:
    """`user` is whoever visits or, for someone with no rights here, a member. Properties make things of theirs."""

    def __init__(self, project):
        self.project, self.other_project = project, create_project("other", "fr", "en")
        self.people = {role: add_person(project, role, role) for role in Role.values}
        self.people["outsider"] = add_person(self.other_project, "outsider", Role.ADMIN)
        self.people["owner"] = User.objects.create_superuser("owner")
        self.user = self.admin = self.people["admin"]
        self.colleague = add_person(project, "colleague")
        self.sessions = {name: client_of(user).cookies["sessionid"].value for name, user in self.people.items()}
        self.tokens = {name: issue_token(user, "test") for name, user in self.people.items()}
        self.patterns, self.browser = dict(routes()), Client()
        self.resource = project.resources.get()
        self.set = start_set_from_pair(project.pair(), self.admin, "dossier", "folder")
        self.other_set = start_set_from_pair(project.pair(), self.admin, "imprimante", "printer")
        self.member = member(self.set, "répertoire", "directory")
        self.proposal = proposals(project.pair()).first()
        self.word_pair = item_for(project.pair(), "serveur", "server")
        self.concept = self.set.concept
        assignment = assignment_for(self.other_set, self.admin)
        take_turn(project, assignment)
        update_assignment(assignment, finished_at=assignment.touched_at)
        self.study = draw_study(project.pair(), self.admin, Design("Study", [{"kind": "unasked"}], size=5, seed=1))
        self.draw = self.study.draws.earliest("position")

    def _judgment(self, answer="yes", **values):
        return Judgment(project=self.project, user=self.user, answer=answer, **values)

    @property
    def judgment(self):
        return judge(self.set, self.user, "répertoire", "directory", "yes")

    @property
    def word_pair_judgment(self):
        return record(self._judgment(label="V", specific=True), {self.word_pair.pk: "yes"})

    @property
    def ruling(self):
        return rule(self._judgment(), [self.member])

    @property
    def study_answer(self):
        return asking.answer_step(self.study, asking.Step(self.draw, True), self._judgment())

    @property
    def seed_decision(self):
        keep_set(self.project, self.project.sets.get(pk=self.proposal.pk), self.user)
        return self.proposal.decisions.get()

    @property
    def job(self):
        return create_job(self.project.pair(), "evaluate", user=self.user)

    @property
    def invitation(self):
        invite(self.project, self.admin, Role.ANNOTATOR)
        return open_invitations(self.project).get()

    @property
    def upload(self):
        return SimpleUploadedFile("more.tsv", b"Ouvrez le dossier.\tOpen the folder.\n")

    def is_in_project(self, row):
        return "<slug:slug>" in self.patterns[row.name]

    def _value(self, argument):
        value = getattr(self, argument) if isinstance(argument, str) else argument
        value = value(self) if callable(value) else value
        return getattr(value, "pk", value)

    def member_for(self, person):
        return self.people[person if person not in ("stranger", "outsider") else "admin"]

    def arguments(self, row, user):
        """Whatever the row's address names is made for this user."""
        self.user = user
        return [self._value(argument) for argument in row.arguments]

    def address(self, row, arguments, project=None):
        slug = [(project or self.project).slug] if self.is_in_project(row) else []
        return reverse(row.name, args=[*slug, *arguments])

    def data(self, row):
        return row.data(self) if callable(row.data) else row.data

    def request(self, row, person):
        return self.address(row, self.arguments(row, self.member_for(person))), self.data(row)

    def client(self, person, *, by_token=False):
        """One client for all, since making one loads the middleware."""
        self.browser.cookies.clear()
        self.browser.defaults = {"HTTP_AUTHORIZATION": f"Bearer {self.tokens.get(person, 'none')}"} if by_token else {}
        if person in self.sessions and not by_token:
            self.browser.cookies["sessionid"] = self.sessions[person]
        return self.browser
