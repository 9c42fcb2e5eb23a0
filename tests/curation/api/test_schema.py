import io
import os

import pytest
import schemathesis
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from curation.texts.jobs import add_text
from lexicon.jobs.running import follow_job
from lexicon.projects.tokens import issue_token
from tests.fixtures.projects import judge
from tests.fixtures.terms import decide

EXAMPLES = int(os.environ.get("API_EXAMPLES", 5))  # .ci/run asks for more


def test_the_schema_is_valid_and_complete():
    written = io.StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=written)
    assert "/api/v1/projects/{slug}/next-question/" in written.getvalue()


def test_the_reference_renders_under_the_content_policy(page_of, annotator):
    page = page_of(annotator, "/api/v1/docs/")
    assert page.get_by_text("next-question", exact=False).first.inner_text()


@pytest.mark.django_db(transaction=True)
def test_schemathesis_finds_no_server_error(project, candidate_set, admin):
    admin.is_superuser = True
    admin.save()
    judgment = judge(candidate_set, admin, "répertoire", "folder", "yes")
    real_ids = {
        "sets": candidate_set.pk,
        "concepts": candidate_set.concept.identifier,
        "judgments": judgment.pk,
        "term-decisions": decide(project, admin, "keep", "clavier").judgment.pk,
        "texts": follow_job(add_text(project, admin, [], "Le dossier et le clavier.")).pk,
        "jobs": project.jobs.first().pk,
        "resources": project.resources.get().pk,
    }
    members = list(candidate_set.members.values_list("pk", flat=True))
    headers = {"Authorization": f"Bearer {issue_token(admin, 'fuzz')}", "Host": "localhost"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application(), headers={"Host": "localhost"})
    succeeded = set()

    def fuzz(operation):
        @settings(
            max_examples=EXAMPLES,
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]))
        def check(case):
            # Random ids would stop nearly every request at a 404.
            if "{slug}" in operation.path:
                case.path_parameters["slug"] = project.slug
            if "{id}" in operation.path:
                case.path_parameters["id"] = real_ids[operation.path.split("/")[5]]
            if isinstance(case.body, dict) and isinstance(case.body.get("items"), list):
                case.body["items"] = members[1 : len(case.body["items"]) + 1]
            response = case.call_and_validate(headers=headers, checks=[schemathesis.checks.not_a_server_error])
            if response.status_code < 300:
                succeeded.add(operation.label)

        check()

    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in operations:
        fuzz(operation)
    assert len(succeeded) > len(operations) * 0.7
