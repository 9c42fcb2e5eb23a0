import re
from datetime import UTC, datetime, timedelta

import pytest
from django.test import Client
from django.urls import reverse

from curation.judgments.undoing import undo
from curation.teams.people import change_role, invite, reset_password
from curation.teams.progress import pace, people_of
from lexicon.models import Membership, Role, User
from lexicon.projects.configuration import create_project
from mlcore.errors import InputError
from termloom.cli import main
from tests.fixtures.projects import PASSWORD, add_person, client_of, judge, member
from tests.fixtures.teams import address, make_set

NEW = "another long password"
NEW_PASSWORD = {"new_password1": NEW, "new_password2": NEW}


def link_in(text):
    return re.search(r"http://[^/]+(/(join|password)/[^\s<]+)", text).group(1)


def test_someone_alone_sees_only_the_way_to_invite(empty_project, admin):
    client = client_of(admin)
    page = client.get(address(empty_project, "team")).text
    assert ">Invite</a>" in page and not any(word in page for word in ("Adjudication", "Sharing the work"))
    assert "Agreement" not in client.get(address(empty_project, "quality")).text
    page = client.post(address(empty_project, "team"), {"role": "annotator"}).text
    assert all(word in page for word in (">Team</a>", "Adjudication", "Sharing the work"))
    client.post(address(empty_project, "team-policy"), {"judges_required": 2, "overlap_percent": 0, "rule": "agree"})
    withdrawn = client.post(address(empty_project, "withdraw-invitation", empty_project.links.get().pk), follow=True)
    assert not empty_project.links.exists() and "Sharing the work" in withdrawn.text


def test_an_invitation_lets_one_person_in(empty_project, admin):
    client = client_of(admin)
    link = link_in(client.post(address(empty_project, "team"), {"role": "reviewer"}).text)
    assert "already" in client.post(link).text
    guest = Client()
    assert "exists" in guest.post(link, {"username": "ADMIN", "password1": NEW, "password2": NEW}).text
    arrived = guest.post(link, {"username": "zoé", "password1": NEW, "password2": NEW}, follow=True)
    assert arrived.context["project"] == empty_project
    assert empty_project.role_of(User.objects.get(username="zoé")) == Role.REVIEWER
    assert Client().post(link, {"username": "late", "password1": NEW, "password2": NEW}).status_code == 410
    assert not User.objects.filter(username="late")


def test_an_account_joins_another_project_unless_its_inviter_lost_the_role(empty_project, admin):
    visitor, second = add_person(create_project("b", "de", "en"), "visitor"), add_person(empty_project, "two", "admin")
    stale, good = (reverse("join", args=[invite(empty_project, by, "admin")]) for by in (second, admin))
    change_role(second.memberships.get(), admin, "annotator")
    assert client_of(visitor).post(stale).status_code == 410
    client_of(visitor).post(good)
    assert empty_project.role_of(visitor) == Role.ADMIN


def test_roles_are_checked_and_nobody_changes_their_own(empty_project, admin, annotator):
    for person, role in ((annotator, "king"), (admin, "annotator")):
        with pytest.raises(InputError):
            change_role(person.memberships.get(), admin, role)
    client_of(admin).post(address(empty_project, "remove-person", admin.pk))
    assert sorted(Membership.objects.values_list("role", flat=True)) == ["admin", "annotator"]


def test_a_removed_persons_judgments_stay_credited(empty_project, admin, annotator):
    folder, client = make_set(empty_project, admin), client_of(admin)
    judge(folder, annotator, "dossiers", "folders", "yes")
    client.post(address(empty_project, "remove-person", annotator.pk))
    item = member(folder, "dossiers", "folders")
    assert item.verdict == "yes" and client_of(annotator).get(address(empty_project, "home")).status_code == 404
    assert "<bdi>annotator</bdi>" in client.get(address(empty_project, "item-history", item.pk)).text
    assert "not a member" in client.get(address(empty_project, "team")).text


def test_a_password_link_works_once_and_ends_other_sessions(empty_project, admin, annotator):
    old_session, reset = client_of(annotator), address(empty_project, "reset-password", annotator.pk)
    earlier, link = (link_in(client_of(admin).post(reset).text) for _ in range(2))
    assert Client().get(earlier).status_code == 410
    assert Client().post(link, NEW_PASSWORD, follow=True).context["user"] == annotator
    assert User.objects.get(pk=annotator.pk).check_password(NEW)
    assert Client().get(link).status_code == 410 and old_session.get("/").status_code == 302


def test_an_admin_cannot_take_an_account_that_reaches_further(empty_project, admin, annotator):
    owner = User.objects.create_superuser("owner")
    Membership.objects.create(project=create_project("b", "de", "en"), user=annotator, role="annotator")
    owners = Membership.objects.create(project=empty_project, user=owner, role="annotator")
    for membership in (owners, annotator.memberships.get(project=empty_project)):
        with pytest.raises(InputError, match="projects that you do not run"):
            reset_password(membership, admin)
    assert reset_password(annotator.memberships.get(project=empty_project), owner)


def test_the_command_opens_an_imported_account(db, capsys):
    User.objects.create_user("imported", is_active=False)
    with pytest.raises(SystemExit, match="no account “nobody”"):
        main(["password-link", "nobody"])
    with pytest.raises(SystemExit):
        main(["password-link", "imported"])
    assert Client().post(link_in(capsys.readouterr().out), NEW_PASSWORD, follow=True).context["user"].is_active


def test_the_old_password_is_needed_only_where_there_is_one(annotator):
    for user, needed in ((User.objects.create_user("demo"), {}), (annotator, {"old_password": PASSWORD})):
        client = client_of(user)
        assert not needed or client.post("/account/", NEW_PASSWORD).context["form"].errors
        assert "Your password is set" in client.post("/account/", NEW_PASSWORD | needed, follow=True).text
        assert User.objects.get(pk=user.pk).check_password(NEW)


def test_guidelines_are_editable_safe_and_on_the_review_screen(empty_project, admin, annotator):
    client, edit = client_of(admin), address(empty_project, "edit-guidelines")

    def shown():
        return client_of(annotator).get(address(empty_project, "review")).text

    client.post(edit, {"text": "## Ours\r\n**Be strict** <script>x</script> [a](javascript:x)"})
    page = shown()
    assert "<h3>Ours</h3>" in page and "<strong>Be strict</strong> &lt;script&gt;" in page and 'href="java' not in page
    refused = client.post(edit, {"text": "long " * 5000}).text
    assert "the limit is 20,000" in refused and "long long" in refused
    client.post(edit, {"text": " "})
    assert "<h3>Synonyms</h3>" in shown()


def test_progress_counts_standing_work_and_pace_leaves_breaks_out(empty_project, admin, annotator):
    folder = make_set(empty_project, admin)
    judge(folder, annotator, "dossiers", "folders", "yes")
    undo(judge(folder, annotator, "annuaire", "directory", "no"))
    assert [(each.user, each.answers, each.pace) for each in people_of(empty_project)] == [
        (admin, 0, None),
        (annotator, 1, None),
    ]
    start = datetime(2025, 1, 1, tzinfo=UTC)
    assert pace([start + timedelta(hours=hour, seconds=10 * n) for hour in (0, 5) for n in range(4)]) == 360
