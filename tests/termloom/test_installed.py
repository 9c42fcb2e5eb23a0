"""A day on a laptop, with an installed Termloom that TERMLOOM_COMMAND starts. .ci/windows runs it under Wine."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Event
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from benchmarks.support.faults_services import wait_until
from tests.fixtures.browsers import printed_link, product_environment, running
from tests.fixtures.programs import TERMLOOM
from tests.fixtures.sample import sample_pairs, write_sample
from tests.lexicon.formats.office_files import pdf, printed, sdltm, trados_segment

pytestmark = pytest.mark.skipif("TERMLOOM_COMMAND" not in os.environ, reason="This is for an installed Termloom.")


def termloom(home, *arguments):
    options = {"env": product_environment(home), "cwd": home.parent, "stdin": subprocess.DEVNULL, "encoding": "utf-8"}
    done = subprocess.run([*TERMLOOM, *arguments], capture_output=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def processes_on(home):
    """Wine's processes are not the children of those that started them."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if "termloom" in " ".join(process.cmdline()) and process.environ().get("TERMLOOM_HOME") == str(home):
                found.append(process)
    return found


class Visitor:
    """Signed in by the demo's link for pages, and by a token for the API."""

    def __init__(self, link, home):
        self.site, self.session = f"http://{urlsplit(link).netloc}", requests.Session()
        self.session.trust_env = False
        assert "Sign out" in self.session.get(link).text
        wait_until(lambda: self.session.get(f"{self.site}/health/").ok, "the workers", pause=1)
        self.token = {"Authorization": "Bearer " + termloom(home, "token", "create", "demo").strip()}

    def page(self, path):
        response = self.session.get(self.site + path)
        assert response.status_code == 200, path
        return response.text

    def call(self, method, path, **options):
        response = self.session.request(method, f"{self.site}/api/v1/projects/{path}", headers=self.token, **options)
        assert response.ok, response.text
        return response.json() if response.content else None

    def finish(self, job):
        wait_until(lambda: self.call("GET", f"own/jobs/{job}/")["finished_at"], "a job", pause=1)
        assert (ended := self.call("GET", f"own/jobs/{job}/"))["state"] == "done", ended

    def upload(self, name, content):
        resource = self.call("POST", "own/resources/", data={"kind": "corpus"}, files={"file": (name, content)})
        self.finish(resource["job"])
        return resource["id"]

    def build(self):
        self.finish(self.call("POST", "own/jobs/", json={"kind": "build"})["id"])

    def answer(self, project, target):
        def asked():
            return self.call("GET", f"{project}/next-question/?target={target}")["question"]

        wait_until(asked, "a question", pause=1)
        question = asked()
        answer = {"items": [item["id"] for item in question["items"]], "answer": "yes"}
        self.call("POST", f"{project}/sets/{question['set']['id']}/answers/", json=answer)

    def browse_until(self, over):
        while not over.wait(0.5):
            assert "<mark" in self.page("/p/own/concordance/?q=dossier")
            assert "No worker is running" not in self.page("/p/own/review/")


def work(visitor, home, folder):
    visitor.answer("demo-software", "ja")
    visitor.call("POST", "", json={"slug": "own", "source": "fr", "target": "en"})
    first = visitor.upload("CON.tsv", write_sample(folder / "first.tsv").read_bytes())
    visitor.upload("mémoire: 用語?.tsv", write_sample(folder / "second.tsv", seed=1).read_bytes())
    units = [(trados_segment("fr-FR", source), trados_segment("en-GB", target)) for source, target in sample_pairs(2)]
    visitor.upload("memory.sdltm", sdltm(*units[:20]))
    visitor.build()
    visitor.call("POST", "own/sets/", json={"term": "dossier"})
    visitor.answer("own", "en")

    over = Event()
    with ThreadPoolExecutor() as pool:
        browsing = pool.submit(visitor.browse_until, over)
        try:
            assert list(home.rglob("*CON.tsv"))
            visitor.call("DELETE", f"own/resources/{first}/")
            assert not list(home.rglob("*CON.tsv"))
            visitor.build()
            termloom(home, "backup", "backup.zip", "--with-builds")
        finally:
            over.set()
        browsing.result()
    assert "<mark" in visitor.page("/p/demo-software/concordance/?q=設定")  # so the server has its files mapped
    termloom(home, "delete", "demo-software", "--confirm", "demo-software")
    assert "demo-software" not in visitor.page("/")


def test_from_the_demo_to_own_data_a_backup_and_ctrl_c(tmp_path):
    home, restored = tmp_path / "Données d'été #1 100%25 用語", tmp_path / "restored"
    with running(home, "demo", "--port", "0", "--no-browser") as server:
        work(Visitor(printed_link(server), home), home, tmp_path)
        os.killpg(server.pid, signal.SIGINT)
        # The visitor's own probes are logged for as long as the workers are starting.
        said = server.communicate(timeout=60)[1].replace("Service Unavailable: /health/\n", "")
        assert server.returncode == 0 and said.splitlines()[-1].endswith("Ctrl-C stops Termloom."), said
    wait_until(lambda: not processes_on(home), "the workers to end")
    assert "mémoire_ 用語_.tsv" in termloom(home, "resources", "own")
    for side, name in enumerate(("fr.pdf", "en.pdf")):
        (tmp_path / name).write_bytes(pdf(printed([pair[side] for pair in sample_pairs()[:40]])))
    languages = ["--source", "fr", "--target", "en"]
    assert len(termloom(home, "map", "fr.pdf", "en.pdf", *languages).splitlines()) > 2

    exported = termloom(home, "export", "own")
    termloom(restored, "restore", "backup.zip", "--no-build")
    assert "confirmed" in exported and termloom(restored, "export", "own") == exported


def test_workers_end_when_the_server_is_killed(tmp_path):
    with running(home := tmp_path / "home", "serve", "--port", "0") as server:
        health = f"http://{urlsplit(printed_link(server)).netloc}/health/"
        wait_until(lambda: requests.get(health, proxies={"http": ""}).ok, "the workers", pause=1)
        assert (
            len([process for process in processes_on(home) if "termloom.server.celery_node" in process.cmdline()]) >= 2
        )
        os.killpg(server.pid, signal.SIGKILL)
    wait_until(lambda: not processes_on(home), "the workers to end")
