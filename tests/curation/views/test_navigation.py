import pytest

from curation.navigation import Visitor, navigation_for
from lexicon.models import Role
from tests.fixtures.projects import add_person, client_of

PATH = ["Data", "Terms", "Synonyms", "Term base", "Check", "Quality", "Project"]


@pytest.mark.parametrize("role", Role)
def test_every_link_opens_for_whoever_is_offered_it_and_marks_its_own_section(project, admin, role):
    user = add_person(project, "visitor", role)
    client, visitor = client_of(user), Visitor(project, user, role)
    sections = navigation_for(visitor, "/").sections
    assert [each.title for each in sections] == PATH or role != Role.ADMIN
    for section in sections:
        for page in navigation_for(visitor, section.address).pages or [section]:
            assert client.get(page.address).status_code == 200
            assert [each.title for each in navigation_for(visitor, page.address).sections if each.is_current] == [
                section.title
            ]
