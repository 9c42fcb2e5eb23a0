from django.urls import reverse
from django.utils import timezone

from lexicon.models import Project, SignInLink, User
from lexicon.projects.links import issue_link
from tests.fixtures.projects import PASSWORD

ACCOUNT = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}


def test_the_set_up_link_makes_one_admin_who_can_create_projects(client, db):
    address = reverse("set-up", args=[issue_link(SignInLink.Purpose.SET_UP)])
    client.post(address, ACCOUNT)
    assert client.post(address, ACCOUNT | {"username": "second"}).status_code == 410
    assert User.objects.get().is_superuser
    for name in ("特許", "法律"):
        client.post(reverse("projects"), {"name": name, "source": "Japanese", "target": "en"})
    assert sorted(Project.objects.values_list("slug", "source")) == [("japanese-en", "ja"), ("japanese-en-2", "ja")]
    assert "is not a language" in client.post(reverse("projects"), {"name": "x", "source": "?", "target": "en"}).text


def test_an_expired_link_makes_no_account(client, db):
    address = reverse("set-up", args=[issue_link(SignInLink.Purpose.SET_UP)])
    SignInLink.objects.update(expires_at=timezone.now())
    assert client.post(address, ACCOUNT).status_code == 410
    assert not User.objects.exists()


def test_a_sign_in_link_works_once_and_leads_only_within_the_site(client, annotator):
    address = reverse("sign-in-link", args=[issue_link(SignInLink.Purpose.SIGN_IN, user=annotator)])
    assert client.get(address, {"next": "//elsewhere.invalid/"}).url == reverse("projects")
    client.logout()
    assert client.get(address).status_code == 410
