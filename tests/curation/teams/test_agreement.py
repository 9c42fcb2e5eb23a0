import json
from functools import partial

import pytest

from curation.judgments.policy import set_aside
from curation.judgments.replies import Reply
from curation.models import Judgment
from curation.synonyms.answers import answer_in_bulk, answer_question
from curation.synonyms.handing_out import assignment_for
from curation.teams.adjudication import rule
from curation.teams.agreement import project_agreement
from lexicon.jobs.running import follow_job
from lexicon.models import Job
from termloom.cli import main
from tests.fixtures.projects import client_of
from tests.fixtures.teams import PAIRS, address, make_set, validate


@pytest.fixture
def say(empty_project, admin):
    """Answers on the members of one set, by their numbers."""
    folder = make_set(empty_project, admin)
    items = list(folder.members.filter(seeded=None).order_by("pk"))

    vote = partial(answer_in_bulk, may_rule=False)

    def answer(person, reply, numbers, how=vote):
        how(empty_project, assignment_for(folder, person), Reply([items[n].pk for n in numbers], reply))

    answer.items = items
    return answer


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stopped:
        main(list(arguments))
    assert stopped.value.code == 0
    return capsys.readouterr().out


def test_the_command_reproduces_a_published_table_from_an_import(empty_project, tmp_path, capsys):
    """Table 1 of Artstein and Poesio (2008)."""
    answers = [(1, 1)] * 20 + [(1, 0)] * 20 + [(0, 1)] * 10 + [(0, 0)] * 50
    rows = [
        f"a,b,s{n},t{n},{each},{name}" for n, two in enumerate(answers) for name, each in zip("xy", two, strict=True)
    ]
    path = tmp_path / "judgments.csv"
    path.write_text("\n".join(["seed_source,seed_target,source,target,synonym,annotator", *rows, "a,b,c,d,1,z"]))
    assert "undefined" in run(capsys, "agreement", "sample")
    run(capsys, "import", "judgments", "sample", str(path))
    report = json.loads(run(capsys, "agreement", "sample", "--json"))
    assert report["pairs"] == [{"annotators": ["x", "y"], "items": 100, "kappa": pytest.approx(0.348, abs=5e-4)}]
    assert report["alpha"] == pytest.approx(1 - 199 * 30 / (70 * 130))
    assert report["questions"]["synonyms"]["pairs"][0]["confusion"] == [[20, 20, 0], [10, 50, 0], [0, 0, 0]]
    assert "0.348" in run(capsys, "agreement", "sample")


def test_a_group_counts_once_and_unsure_counts_as_missing(empty_project, say, admin, annotator):
    for person in (annotator, admin):
        say(person, "yes", [0, 1, 2], answer_question)
    say(annotator, "no", [3], answer_question)
    say(admin, "unsure", [3], answer_question)
    report = project_agreement(empty_project)
    assert (report["pairs"][0]["items"], report["pairs"][0]["kappa"], report["alpha"]) == (1, None, None)
    assert report["questions"]["synonyms"]["confusion"] == [[1, 0, 0], [0, 0, 1], [0, 0, 0]]
    assert "<dd>undefined</dd>" in client_of(admin).get(address(empty_project, "agreement")).text


def test_a_reviewer_counts_with_what_they_said_before_ruling(empty_project, say, annotator, reviewer):
    say(reviewer, "yes", [0, 1])
    say(annotator, "no", [0, 1, 2])
    before = project_agreement(empty_project)
    rule(Judgment(project=empty_project, user=reviewer, answer="no"), say.items[:3])
    assert project_agreement(empty_project) == before and before["pairs"][0]["items"] == 2


def test_word_pairs_are_measured_on_three_questions_without_those_set_aside(empty_project, admin, annotator, reviewer):
    kinds = {admin: "VVPI-", annotator: "VPPI-", reviewer: "--VVV"}
    for person, labels in kinds.items():
        for pair, label in zip(PAIRS, labels, strict=False):
            remarks = {"label": label, "specific": True, "general": label == "I"} if label != "-" else {}
            validate(empty_project, person, *pair, "yes" if remarks else "no", **remarks)
    set_aside(empty_project, reviewer)
    report = project_agreement(empty_project)
    figures = {name: (each["items"], each["pairs"][0]["kappa"]) for name, each in report["questions"].items()}
    assert figures == {"validity": (5, 1), "kind": (4, pytest.approx(7 / 11)), "use": (4, 1)}
    assert (report["question"], report["alpha"], len(report["pairs"])) == ("validity", 1, 1)
    outsider = report["questions"]["validity"]["against_group"][-1]
    assert outsider["set_aside"] and outsider["kappa"] < 0


def test_a_large_project_is_measured_by_a_worker(empty_project, say, admin, annotator, monkeypatch):
    for person in (admin, annotator):
        say(person, "yes", [0], answer_question)
        say(person, "no", [1], answer_question)
    monkeypatch.setattr("curation.teams.agreement.MEASURED_AT_ONCE", 1)
    client, page = client_of(admin), address(empty_project, "agreement")
    assert "<progress" in client.get(page).text
    follow_job(Job.objects.get())
    assert "<dd>1.00</dd>" in client.get(page).text
    again = client.post(page, follow=True).text
    assert "<progress" in again and "<dd>1.00</dd>" in again
