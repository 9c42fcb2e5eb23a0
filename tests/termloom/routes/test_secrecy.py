"""What an annotator can open must not depend on a colleague's answers, nor in blind mode show the classifier's."""

import re

from curation.judgments.policy import change_team_policy
from curation.judgments.recording import record
from curation.judgments.replies import Reply
from curation.models import Judgment
from curation.studies.asking import Step, answer_step
from curation.synonyms.answers import answer_question
from curation.synonyms.handing_out import assignment_for
from curation.synonyms.inference import verdict_standing
from lexicon.jobs.queue import create_job
from lexicon.jobs.running import follow_job
from tests.termloom.routes.table import ANNOTATOR, PEOPLE, all_rows
from tests.termloom.routes.world import World, undone

COMMENT = "my private reasons"
TOKENS_AND_TIMES = re.compile(r"\b[0-9a-zA-Z]{64}\b|\b[0-9a-f]{32}\b|>(now|[^<>]* ago)<")


def pages_for_an_annotator(world):
    rows = [row for row in all_rows() if "GET" in row.methods and world.is_in_project(row)]
    pages = {}
    for row in rows:
        if PEOPLE.index(row.needs) <= PEOPLE.index(ANNOTATOR) and row.but.get(ANNOTATOR) != "403":
            response = world.client("annotator").get(*world.request(row, "annotator"))
            pages[row.name] = TOKENS_AND_TIMES.sub("", response.getvalue().decode())
    return pages


def answer_everything(world, answer):
    project, colleague = world.project, world.colleague
    remarks = {"label": "P", "specific": True} if answer == "yes" else {}
    for item in world.set.members.filter(seeded=None):
        answer_question(project, assignment_for(world.set, colleague), Reply([item.pk], answer, comment=COMMENT))
    for item in project.items.filter(candidate_set=None):
        record(Judgment(project=project, user=colleague, answer=answer, comment=COMMENT, **remarks), {item.pk: answer})
    judgment = Judgment(project=project, user=colleague, answer=answer, comment=COMMENT)
    answer_step(world.study, Step(world.draw, True), judgment)


def test_no_page_shows_or_depends_on_what_a_colleague_answered(project):
    world, seen = World(project), {}
    follow_job(create_job(project.pair(), "induce"))
    change_team_policy(project, overlap_share=1)
    assignment_for(world.set, world.colleague)
    pages_for_an_annotator(world)  # hands the annotator the same set, and makes the items that pages need
    for answer in ("yes", "no"):
        with undone():
            answer_everything(world, answer)
            seen[answer] = pages_for_an_annotator(world)
    assert {"review", "set", "validate", "judge-study"} <= set(seen["yes"])
    for name, page in seen["yes"].items():
        assert COMMENT not in page, name
        assert page.splitlines() == seen["no"][name].splitlines(), name


def test_blind_mode_shows_no_score_reason_or_inference(project):
    world = World(project)
    standing = verdict_standing(project, world.set)
    reasons = {standing.reason(pk)[1:] for pk in standing.member_ids if pk != world.set.seed_id} - {""}
    signs = re.compile(
        "|".join([r"\d% likely", r'"probability":0', "badge inferred", "Inferred from", *map(re.escape, reasons)])
    )

    def revealing():
        return {name for name, page in pages_for_an_annotator(world).items() if signs.search(page)}

    assert {"review-set", "set"} <= revealing()
    change_team_policy(project, blind=True)
    assert revealing() == set()
