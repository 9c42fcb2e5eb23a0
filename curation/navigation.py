"""The path through a project: its sections, and the pages under each."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from django.urls import reverse

from curation.approvals.desks import Desk
from curation.approvals.inbox import has_inbox, inbox_size
from curation.studies.asking import waiting_draws
from curation.teams.adjudication import waiting_count
from curation.teams.people import has_colleagues
from lexicon.formats.language_codes import language_name
from lexicon.models import Project, Role, User


class Visitor:
    """What decides a person's navigation, each read at most once."""

    def __init__(self, project: Project, user: User, role: Role) -> None:
        self.project, self.user, self.role = project, user, role

    @cached_property
    def in_team(self) -> bool:
        return has_colleagues(self.project, self.user)

    @cached_property
    def languages(self) -> list[str]:
        """Reviewers oversee them all."""
        return self.project.targets if self.role.includes(Role.REVIEWER) else self.project.languages_of(self.user)

    @cached_property
    def rulings(self) -> int:
        adjudicates = self.role.includes(Role.REVIEWER) and self.project.referrals.exists() and self.in_team
        return waiting_count(self.project, self.user) if adjudicates else 0

    @cached_property
    def shares(self) -> bool:
        """Someone who works alone meets no approval until they ask for it."""
        return self.has_inbox or self.in_team

    @cached_property
    def has_inbox(self) -> bool:
        return has_inbox(self.project)

    @cached_property
    def asked(self) -> int:
        return inbox_size(Desk.of_reviewer(self.project, self.user)) if self.has_inbox else 0

    @cached_property
    def draws(self) -> int:
        return waiting_draws(self.project, self.user).count() if self.project.studies.exists() else 0


class Page(NamedTuple):
    route: str
    title: str
    needs: Role = Role.ANNOTATOR
    is_offered: Callable[[Visitor], bool] = lambda visitor: True
    """A section is shown if it offers any page, and opens on the first of them."""
    waiting: Callable[[Visitor], int] = lambda visitor: 0
    also_under: str = ""
    """Another path in the project that belongs to this page."""


IN_ONE_LANGUAGE = {"word-pairs", "synonyms", "review", "seeds", "sets", "quality", "studies"}


SECTIONS = {
    "Data": [Page("data", "Data", Role.ADMIN)],
    "Terms": [
        Page("terms", "Candidates"),
        Page("translations", "Translations"),
        Page("new-texts", "New text"),
        Page("stop-list", "Stop list"),
        Page("word-pairs", "Word pairs"),
    ],
    "Synonyms": [Page("synonyms", "Overview"), Page("review", "Review"), Page("seeds", "Seeds"), Page("sets", "Sets")],
    "Term base": [
        Page("lexicon", "Concepts", Role.REVIEWER),
        Page("look-up", "Look up", Role.REVIEWER, lambda visitor: visitor.shares),
        Page("changes", "Changes", Role.REVIEWER),
        Page("approvers", "Approval", Role.REVIEWER, lambda visitor: visitor.shares),
        Page("snapshots", "Releases", Role.REVIEWER),
        Page("export", "Export", Role.REVIEWER),
        Page("prompt", "Prompt", Role.READER),
    ],
    "Inbox": [Page("inbox", "Inbox", Role.REVIEWER, lambda visitor: visitor.has_inbox, lambda visitor: visitor.asked)],
    "Check": [Page("consistency", "Check", Role.REVIEWER)],
    "Quality": [
        Page("quality", "Evaluation", Role.REVIEWER),
        Page(
            "studies",
            "Studies",
            is_offered=lambda visitor: visitor.role.includes(Role.REVIEWER) or bool(visitor.draws),
            waiting=lambda visitor: visitor.draws,
        ),
        Page("agreement", "Agreement", Role.REVIEWER, lambda visitor: visitor.in_team),
        Page(
            "adjudication",
            "Adjudication",
            Role.REVIEWER,
            lambda visitor: visitor.in_team,
            lambda visitor: visitor.rulings,
            also_under="items/",
        ),
    ],
    "Project": [
        Page("team", "Team", Role.ADMIN, lambda visitor: visitor.in_team),
        Page("team", "Invite", Role.ADMIN, lambda visitor: not visitor.in_team),
        Page("guidelines", "Guidelines"),
        Page("settings", "Settings", Role.ADMIN),
    ],
}
READERS_PAGES = {
    "look-up": "Look up",
    "prompt": "Prompt",
    "snapshots": "Releases",
    "export": "Export",
    "requests": "Your requests",
}
READERS_SECTIONS = {title: [Page(route, title, Role.READER)] for route, title in READERS_PAGES.items()}


class Link(NamedTuple):
    title: str
    address: str
    waiting: int
    is_current: bool


class Navigation(NamedTuple):
    sections: list[Link]
    pages: list[Link]
    """Those of the current section, if it has several."""
    languages: list[Link]
    """The same page in each language, if it is about one of several."""


def navigation_for(visitor: Visitor, path: str, target: str = "") -> Navigation:
    """A section opens on the page where work waits, or else on its first."""
    slug = visitor.project.slug
    home = reverse("home", args=[slug])

    def link(page: Page) -> Link:
        address = reverse(page.route, args=[slug])
        is_current = path.startswith((address, home + page.also_under) if page.also_under else address)
        return Link(page.title, address, page.waiting(visitor), is_current)

    sections, pages, languages = [], [], []
    for title, listed in (READERS_SECTIONS if visitor.role == Role.READER else SECTIONS).items():
        allowed = [page for page in listed if visitor.role.includes(page.needs)]
        links = [link(page) for page in allowed]
        nearest = max((each.address for each in links if each.is_current), key=len, default="")
        links = [each._replace(is_current=each.address == nearest) for each in links]
        offered = (each for each, page in zip(links, allowed, strict=True) if page.is_offered(visitor))
        if first := next((each for each in links if each.waiting), None) or next(
            offered, links[0] if nearest else None
        ):
            is_current = any(each.is_current for each in links)
            sections.append(Link(title, first.address, sum(each.waiting for each in links), is_current))
            if is_current:
                pages = [each for each, page in zip(links, allowed, strict=True) if page.is_offered(visitor)]
                here = next(page for each, page in zip(links, allowed, strict=True) if each.is_current)
                languages = [
                    Link(language_name(code), f"{link(here).address}?language={code}", 0, code == target)
                    for code in (visitor.languages if here.route in IN_ONE_LANGUAGE else ())
                ]
    return Navigation(sections, *(links if len(links) > 1 else [] for links in (pages, languages)))
