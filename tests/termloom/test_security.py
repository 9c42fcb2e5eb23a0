import json
import logging
import os
import stat
import time
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from lexicon.models import Project, SignInLink
from lexicon.projects.links import issue_link
from lexicon.projects.tokens import issue_token
from mlcore.errors import InputError
from termloom.environment import public_address, whole_number
from termloom.home import stored_secret
from termloom.server import rate_limit
from termloom.server.housekeeping import clear_leftovers
from termloom.server.logs import JsonFormatter, without_link_token
from tests.fixtures.projects import PASSWORD, client_of

pytestmark = pytest.mark.django_db


def sign_in(name, password, address="192.0.2.1"):
    return Client(REMOTE_ADDR=address).post(reverse("sign-in"), {"username": name, "password": password})


def test_wrong_passwords_lock_one_account_at_one_address_for_a_while(annotator, reviewer):
    assert [sign_in("annotator", "guess").status_code for _ in range(5)] == [200] * 4 + [429]
    refused = sign_in("annotator", PASSWORD)
    assert refused.status_code == 429 and "5 minutes" in refused.text
    assert sign_in("reviewer", PASSWORD).status_code == 302
    assert sign_in("annotator", PASSWORD, "192.0.2.2").status_code == 302
    for attempt in AccessAttempt.objects.all():
        assert "guess" not in attempt.post_data
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=6))
    assert sign_in("annotator", PASSWORD).status_code == 302


@pytest.fixture
def clock(settings, monkeypatch):
    """A limit of 60 requests a minute, on a clock that moves only when told to."""
    settings.TERMLOOM_REQUESTS_PER_MINUTE = 60
    now = [1000.0]
    monkeypatch.setattr(rate_limit, "time", type("Clock", (), {"monotonic": staticmethod(lambda: now[0])}))
    return now


def test_each_person_behind_one_address_has_a_rate_of_their_own(clock, annotator, reviewer, django_assert_num_queries):
    client, colleague = client_of(annotator), client_of(reviewer)
    assert [client.get("/").status_code for _ in range(62)] == [200] * 61 + [429]
    with django_assert_num_queries(0):
        refused = client.get("/", headers={"HX-Request": "true"})
    assert (refused["Retry-After"], refused["Content-Type"]) == ("1", "text/plain; charset=utf-8")
    own_cookies, client.cookies = client.cookies, colleague.cookies
    assert client.get("/").status_code == 200
    client.cookies = own_cookies
    clock[0] += 1
    assert [client.get("/").status_code for _ in range(2)] == [200, 429]


def test_made_up_tokens_share_their_address_s_rate_and_a_real_one_does_not(clock, admin, client):
    def ask(token):
        return client.get("/api/v1/projects/", headers={"Authorization": f"Bearer {token}"})

    token = issue_token(admin, "script")
    assert ask(token).status_code == 200
    assert [ask(f"guess-{number}").status_code for number in range(12)] == [401] * 11 + [429]
    assert "Too many" in ask("another").json()["detail"]
    assert ask(token).status_code == 200


def test_pages_allow_no_inline_or_foreign_code(client):
    response = client.get(reverse("sign-in"))
    policy = dict(part.split(" ", 1) for part in response["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == "'self'" and policy["frame-ancestors"] == policy["object-src"] == "'none'"
    assert "unsafe" not in str(policy) and response["X-Content-Type-Options"] == "nosniff"


def test_an_upload_is_neither_served_nor_executable(admin, empty_project, settings):
    client, upload = client_of(admin), SimpleUploadedFile("../page.html", b"<script>alert(1)</script>\thello\n")
    client.post(reverse("upload", args=["sample"]), {"kind": "corpus", "main": upload})
    resource = empty_project.resources.get()
    path = resource.path("main")
    assert path.resolve().is_relative_to(resource.folder) and not path.stat().st_mode & 0o111
    inside = path.relative_to(settings.TERMLOOM_HOME)
    for prefix in ("", "/static", "/static/..", "/media"):
        assert client.get(f"{prefix}/{inside}").status_code == 404
    assert "<script>alert" not in client.get(reverse("resource", args=["sample", resource.pk])).text


def test_a_set_up_link_expires(client):
    link = reverse("set-up", args=[issue_link(SignInLink.Purpose.SET_UP)])
    assert client.get(link).status_code == 200
    SignInLink.objects.update(expires_at=timezone.now())
    assert client.get(link).status_code == 410


def test_each_installation_generates_a_secret_that_only_its_owner_can_read(tmp_path):
    homes = [tmp_path / "one", tmp_path / "two"]
    secrets = [stored_secret(home) for home in homes]
    assert secrets[0] != secrets[1] and len(secrets[0]) >= 50 and stored_secret(homes[0]) == secrets[0]
    assert stat.S_IMODE((homes[0] / "secret-key").stat().st_mode) == 0o600


@pytest.mark.parametrize("address", ["terms.example.org", "https://example.org/terms", "ftp://example.org", "https://"])
def test_a_malformed_public_address_is_refused(monkeypatch, address):
    monkeypatch.setenv("TERMLOOM_URL", address)
    with pytest.raises(InputError, match="TERMLOOM_URL"):
        public_address()


def test_variables_are_read_as_people_write_them(monkeypatch):
    monkeypatch.setenv("TERMLOOM_URL", " https://Terms.Example.org:8443/")
    assert public_address() == ("https://terms.example.org:8443", "terms.example.org")
    monkeypatch.setenv("TERMLOOM_MAX_UPLOAD_MB", "2 GB")
    with pytest.raises(InputError, match="whole number"):
        whole_number("TERMLOOM_MAX_UPLOAD_MB", 1)


def test_a_request_is_logged_as_json_without_its_token_or_query(admin, client, caplog):
    token = issue_link(SignInLink.Purpose.SIGN_IN, user=admin)
    with caplog.at_level(logging.INFO, "termloom"):
        client.get(reverse("sign-in-link", args=[token]))
        client.get(reverse("sets", args=["sample"]), {"q": "secret product"})
    lines = [JsonFormatter().format(record) for record in caplog.records if record.name == "termloom.requests"]
    entry = json.loads(lines[1])
    assert [entry[name] for name in ("route", "project", "status")] == ["sets", "sample", 200]
    assert entry["client"] == f"user {admin.pk}"
    assert token not in "".join(lines) and "secret" not in "".join(lines)


def test_an_outage_is_explained_and_its_log_holds_no_token(client, monkeypatch, caplog):
    def fail(*_):
        raise OperationalError("connection refused")

    monkeypatch.setattr("lexicon.views.accounts.find_link", fail)
    response = client.get(reverse("set-up", args=["the-token"]))
    assert response.status_code == 503 and "The database did not answer" in response.text
    record = next(record for record in caplog.records if record.name == "django.request")
    assert without_link_token(record) and record.getMessage().endswith("/set-up/<token>/")


def test_the_health_route_names_the_part_that_fails(client, monkeypatch):
    response = client.get("/health/")
    assert response.status_code == 503
    assert response.json() == {"status": "failing", "database": "ok", "broker": "ok", "worker": "failing", "disk": "ok"}
    assert client.get("/health/?only=database&only=broker").status_code == 200
    assert client.get("/health/?only=weather").status_code == 404
    monkeypatch.setattr(Project._meta, "db_table", "no_such_table")
    assert client.get("/health/?only=database").json() == {"status": "failing", "database": "failing"}


def test_what_killed_processes_left_is_cleared_after_a_day(settings):
    scratch = settings.TERMLOOM_HOME / "tmp"
    old, recent, lock = scratch / "tmpold.upload", scratch / "tmprecent.upload", scratch / "old.lock"
    for path, age in ((old, 2 * 86400), (recent, 3600), (lock, 2 * 86400)):
        path.touch()
        os.utime(path, (time.time() - age,) * 2)
    clear_leftovers()
    assert [path.exists() for path in (old, recent, lock)] == [False, True, True]
