from django.db import connection
from django.test.utils import CaptureQueriesContext

from benchmarks.support.load_routes import page_addresses
from curation.judgments.replies import Reply
from curation.synonyms.answers import answer_question
from curation.synonyms.handing_out import assignment_for
from curation.synonyms.seeds import start_set_from_pair
from lexicon.data.resources import stage_resource
from lexicon.jobs.queue import create_job
from lexicon.projects.configuration import create_project
from lexicon.projects.links import issue_link
from lexicon.projects.tokens import issue_token
from tests.fixtures.projects import add_person, client_of
from tests.fixtures.sample import CONCEPTS, write_sample
from tests.fixtures.worked_project import add_work


def grow(project, admin, annotator, concept, path):
    """More of all that pages list: a set with a concept, a person, answers in conflict, a resource, a job, a link."""
    candidate_set = start_set_from_pair(project.pair(), admin, *concept[0])
    colleague = add_person(project, f"colleague-{candidate_set.pk}")
    for number, item in enumerate(candidate_set.members.filter(seeded=None)[:3]):
        for user, answer in ((admin, "yes"), (annotator, "yes"), (colleague, "no" if number else "yes")):
            answer_question(project, assignment_for(candidate_set, user), Reply([item.pk], answer, comment="Hm."))
    stage_resource(project, "corpus", {"main": path})
    create_job(project.pair(), "rescore", {"sets": [candidate_set.pk]}, user=admin)
    create_project(f"other-{candidate_set.pk}", "de", "en", admin=admin)
    issue_link("invitation", project=project, role="annotator")
    issue_token(admin, f"script {candidate_set.pk}")


def query_counts(project, user):
    client, counts = client_of(user), {}
    for route, address in page_addresses(project, "e").items():
        if client.get(address).status_code == 200:  # the first opening may store scores or hand out a set
            with CaptureQueriesContext(connection) as queries:
                client.get(address)
            counts[route] = len(queries)
    return counts


def test_no_page_makes_more_queries_as_the_data_grows(project, admin, annotator, tmp_path):
    add_work(project)
    path = write_sample(tmp_path / "more.tsv")
    for concept in CONCEPTS[:3]:  # with those of add_work, whose pages would otherwise change state
        grow(project, admin, annotator, concept, path)
    before = [query_counts(project, user) for user in (admin, annotator)]
    for concept in CONCEPTS[3:]:
        grow(project, admin, annotator, concept, path)
    for user, counts in zip((admin, annotator), before, strict=True):
        later = query_counts(project, user)
        assert len(counts) > 15 and later.keys() == counts.keys()
        assert {route: (counts[route], later[route]) for route in counts if later[route] > counts[route]} == {}
