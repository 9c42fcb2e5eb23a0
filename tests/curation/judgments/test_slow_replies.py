"""Every judging screen in Chromium, with replies that are late or never come."""

from typing import NamedTuple

import pytest

from curation.judgments.policy import change_review_policy
from curation.models import Judgment, SeedDecision
from curation.synonyms.members import create_set
from mlcore.records import Candidate
from tests.fixtures.documents import induce
from tests.fixtures.projects import add_person, import_file, judge
from tests.fixtures.sample import write_sample
from tests.fixtures.teams import PAIRS, address, make_set, study_of


class Screen(NamedTuple):
    path: str
    yes: str = "y"
    no: str = "n"


class Line:
    """Passes requests to the server at once, and keeps each reply until it is told what becomes of it."""

    def __init__(self, page):
        self.page, self.held = page, []
        page.route(lambda url: "/p/" in url, lambda route: self.held.append((route, route.fetch())))

    def send(self, keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.wait()

    def wait(self):
        for _ in range(2000):
            if self.held:
                return
            self.page.wait_for_timeout(10)
        pytest.fail("No request was made.")

    def deliver(self):
        self.wait()
        route, response = self.held.pop()
        self.page.evaluate("document.getElementById('screen').firstElementChild.dataset.stale = ''")
        route.fulfill(response=response)
        self.page.wait_for_selector("#screen > [data-stale]", state="detached")

    def lose(self):
        self.held.pop()[0].abort()
        self.page.get_by_text("did not confirm").wait_for()


def prepare(name, project, admin, tmp_path):
    if name == "word pairs":
        import_file(project, "corpus", write_sample(tmp_path / "sample.tsv"))
        induce(project)
        return Screen(address(project, "validate"), yes="vs")
    if name == "seeds":
        for place, pair in enumerate(PAIRS[:8]):
            members = [Candidate(*pair, 1, 5), Candidate(pair[0], "other", 1, 2)]
            create_set(project.pair(), members[0], members, origin="proposed", usefulness=-place)
        return Screen(address(project, "seeds"))
    change_review_policy(project, procedure="all", audit_share=0)
    folder = make_set(project, admin, size=9)
    members = list(folder.members.filter(seeded=None))
    if name == "study":
        return Screen(address(project, "judge-study", study_of(members, admin).pk))
    if name == "adjudication":
        doubter = add_person(project, "doubter")
        for item in members:
            judge(folder, doubter, item.source.text, item.target.text, "unsure")
    return Screen(address(project, name))


def stored(user):
    """The answers that are not withdrawn, in the order given."""
    decisions = SeedDecision.objects.filter(user=user, undone_by=None, candidate_set__origin="proposed")
    kept = [
        (str(each.candidate_set.seed), "yes" if each.action == "keep" else "no", "")
        for each in decisions.exclude(action="undo").order_by("pk")
    ]
    judgments = Judgment.objects.filter(user=user, undone_by=None).exclude(answer="undo").order_by("pk")
    return kept + [(str(each.rows.get().item), each.answer, each.comment) for each in judgments]


@pytest.mark.parametrize("name", ["review", "seeds", "word pairs", "adjudication", "study"])
def test_exactly_the_intended_answers_are_stored(page_of, empty_project, admin, tmp_path, name):
    screen = prepare(name, empty_project, admin, tmp_path)
    page = page_of(admin, screen.path)
    line, intended = Line(page), []

    def asked():
        return " / ".join(page.locator(".asked .term").all_inner_texts()[:2])

    # A second answer comes before its question, and is refused in plain sight.
    intended.append((asked(), "no", ""))
    line.send(screen.no + screen.no)
    line.deliver()
    assert page.locator("#too-soon").inner_text().startswith("N was not applied")

    # Undo waits for the answer that it takes back.
    shown = asked()
    line.send(screen.yes + "z")
    line.deliver()
    line.deliver()
    assert (asked(), stored(admin)) == (shown, intended)

    # The reply is lost, and the person changes their mind.
    line.send(screen.yes)
    line.lose()
    line.send(screen.no)
    line.deliver()
    intended.append((shown, "no", ""))
    assert stored(admin) == intended

    # After a lost reply the page does not know which answer is the last, so undo first finds out.
    line.send(screen.no)
    line.lose()
    for _ in range(2):
        line.send("z")
        line.deliver()
    assert stored(admin) == intended

    if name == "seeds":
        intended.append((asked().split(" / ")[0] + " / other", "yes", ""))
        line.send("2y")
        line.deliver()
        line.deliver()
    else:
        intended.append((asked(), "no", ""))
        line.send(screen.no + "c")
        page.keyboard.type("not sure ")
        line.deliver()
        page.keyboard.type("any doctor says so\n")
        intended.append((asked(), "no", "not sure any doctor says so"))
        line.send(screen.no)
        line.deliver()
    if name == "review":
        intended.append((asked(), "no", ""))
        line.send("ne")
        line.deliver()
        page.keyboard.type("young dune")
        assert page.locator("#typed-too-soon input").input_value().endswith("young dune")
    assert (stored(admin), line.held) == (intended, [])
