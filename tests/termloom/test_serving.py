"""`termloom serve` as a real process."""

import http.client
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil
import pytest

from benchmarks.support.faults_services import wait_until, without_termloom_settings
from tests.fixtures.browsers import printed_link

TERMLOOM = [sys.executable, "-m", "termloom"]

pytestmark = pytest.mark.skipif("DATABASE_URL" in os.environ, reason="These run on SQLite whatever the variables say.")


def environment_of(home, **variables):
    return without_termloom_settings(os.environ) | {"TERMLOOM_HOME": str(home), **variables}


@contextmanager
def serving(environment):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # As a script starts a command in the background: with interrupts ignored.
    command = ["sh", "-c", 'trap "" INT; exec "$@"', "sh", *TERMLOOM, "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment, **pipes) as server:
        try:
            yield server, urlsplit(printed_link(server))
        finally:
            server.terminate()


def ask(link, method, path, headers=None, body=None):
    connection = http.client.HTTPConnection(link.netloc, timeout=120)
    connection.request(method, path, body, headers or {})
    response = connection.getresponse()
    return response.status, response.read().decode(), response.headers


def cookies_in(headers):
    return dict(cookie.split(";")[0].strip().split("=") for cookie in headers.get_all("Set-Cookie"))


def test_a_server_refuses_large_requests_and_a_twin_and_stops_quietly(tmp_path):
    environment = environment_of(tmp_path / "Zoé; 100%25 #1", TERMLOOM_MAX_UPLOAD_MB=str(2**30))
    with serving(environment) as (server, link):
        token = cookies_in(ask(link, "GET", link.path)[2])["csrftoken"]
        form = {"Cookie": f"csrftoken={token}", "Content-Type": "application/x-www-form-urlencoded"}
        fields = f"csrfmiddlewaretoken={token}&username=ada&password1=a-long-password&password2=a-long-password"
        signed_in = {"Cookie": "sessionid=" + cookies_in(ask(link, "POST", link.path, form, fields)[2])["sessionid"]}

        # No body is sent, so each refusal comes from the headers alone.
        assert ask(link, "POST", "/", {"Content-Length": str(2**21)})[0] == 401
        assert ask(link, "POST", "/", {"Content-Length": str(2**21), "Authorization": "Bearer guess"})[0] == 401
        assert ask(link, "POST", "/approve/guess/workbook/", {"Content-Length": str(2**21)})[0] == 401
        assert ask(link, "POST", "/", {"Content-Length": str(2**49), **signed_in})[0] == 507
        assert ask(link, "POST", "/", {"Content-Length": str(2**50), **signed_in})[0] == 413
        assert ask(link, "GET", "/", signed_in, bytes(2**21))[0] == 200

        twin = subprocess.run([*TERMLOOM, "serve", "--port", "0"], env=environment, capture_output=True, text=True)
        assert twin.returncode == 1 and "is already running" in twin.stderr

        # Each of the two Celery nodes takes jobs by now, so any warning has been printed.
        wait_until(lambda: ask(link, "GET", "/health/")[0] == 200, "the workers", pause=1)
        children = psutil.Process(server.pid).children(recursive=True)
        assert len(children) >= 4
        server.send_signal(signal.SIGINT)
        # The wait above may have asked before the workers were there.
        assert set(server.communicate(timeout=60)[1].splitlines()) <= {"Service Unavailable: /health/"}
        assert not psutil.wait_procs(children, timeout=30)[1]


def test_server_mode_passes_djangos_deployment_check(tmp_path):
    environment = environment_of(tmp_path, TERMLOOM_URL="https://terms.example.org")
    check = [sys.executable, "-m", "django", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run([*check, "--settings", "termloom.settings"], env=environment, capture_output=True, text=True)
    assert "no issues (0 silenced)" in done.stdout, done.stderr
