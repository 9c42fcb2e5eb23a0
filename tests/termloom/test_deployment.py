"""The compose file's commands and variables as plain processes, and a few faults. They start servers of their own."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from benchmarks.support import faults_services as services
from tests.fixtures.benchmarks import run_benchmark
from tests.fixtures.programs import required
from tests.fixtures.sample import write_sample

ROOT = Path(__file__).parents[2]
PASSWORD = "p@ss/w#rd: any character"

pytestmark = pytest.mark.skipif("DATABASE_URL" not in os.environ, reason="These belong to the run on PostgreSQL.")


@pytest.fixture(autouse=True)
def server_programs():
    required("initdb", services.postgres_program("initdb"))
    required("redis-server", shutil.which("redis-server"))


def compose_config(**variables):
    command = [required("docker-compose", shutil.which("docker-compose")), "--env-file", ".env.example", "config"]
    environment = services.without_termloom_settings(os.environ) | variables
    return subprocess.run([*command, "--format", "json"], cwd=ROOT, env=environment, capture_output=True, text=True)


def test_compose_has_no_default_secret_and_can_add_workers():
    assert "POSTGRES_PASSWORD" in compose_config().stderr
    config = json.loads(compose_config(POSTGRES_PASSWORD=PASSWORD).stdout)
    published = {name: service["ports"] for name, service in config["services"].items() if "ports" in service}
    assert [(name, port["host_ip"]) for name, ports in published.items() for port in ports] == [("web", "127.0.0.1")]
    assert "container_name" not in config["services"]["worker"]


class PlainProcesses:
    """Runs the services as they are written, but for their hosts, ports and folders, which become local ones."""

    def __init__(self, config, folder, stack):
        self.config, self.folder, self.stack = config["services"], folder, stack
        given = self.config["postgres"]["environment"]
        account = {name: given[f"POSTGRES_{key}"] for name, key in {"user": "USER", "database": "DB"}.items()}
        postgres = services.Postgres(folder / "pg", folder / "pg.log", password=given["POSTGRES_PASSWORD"], **account)
        stack.callback(postgres.stop)
        self.port = services.free_port()
        self.local = {"postgres:5432": f"127.0.0.1:{postgres.port}", "5432": postgres.port, "8000": self.port}
        self.local |= {"6379": (port := services.free_port()), "redis:6379": f"127.0.0.1:{port}"}
        self.local |= {"0.0.0.0": "127.0.0.1", "/data": folder / "data", "/tmp/alive": folder / "alive"}

    def localised(self, text):
        return re.sub("|".join(map(re.escape, self.local)), lambda found: str(self.local[found[0]]), text)

    def options(self, name):
        programs = [Path(sys.executable).parent, Path(services.postgres_program("initdb")).parent, os.environ["PATH"]]
        variables = {key: self.localised(value) for key, value in self.config[name].get("environment", {}).items()}
        path = {"PATH": os.pathsep.join(map(str, programs))}
        return {"env": services.without_termloom_settings(os.environ) | variables | path, "cwd": self.folder}

    def start(self, name, *more):
        command = [*map(self.localised, self.config[name]["command"]), *more]
        self.stack.callback(services.Service(command, self.folder / f"{name}.log", **self.options(name)).stop)

    def is_healthy(self, name):
        form, *words = map(self.localised, self.config[name]["healthcheck"]["test"])
        return not subprocess.run(
            words, shell=form == "CMD-SHELL", capture_output=True, **self.options(name)
        ).returncode

    def termloom(self, *arguments):
        return subprocess.check_output(["termloom", *arguments], text=True, **self.options("web"))

    def get(self, path, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("GET", path, headers={name.replace("_", "-"): value for name, value in headers.items()})
        return connection.getresponse()


def test_the_compose_services_start_and_work_behind_a_proxy(tmp_path):
    config = compose_config(POSTGRES_PASSWORD=PASSWORD, TERMLOOM_URL="https://terms.example.org")
    with TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        folder.chmod(0o711)
        site = PlainProcesses(json.loads(config.stdout), folder, stack)
        assert not site.is_healthy("web") and not site.is_healthy("worker")
        site.start("redis", "--bind", "127.0.0.1")
        site.start("web")
        site.start("worker")
        for service in site.config:
            services.wait_until(lambda service=service: site.is_healthy(service), service, pause=2)
        assert json.load(site.get("/health/"))["status"] == "ok"

        log = (folder / "web.log").read_text()
        set_up = re.search(r"https://terms\.example\.org(/set-up/\S+)", log)[1]
        assert site.get(set_up).headers["Location"] == f"https://terms.example.org{set_up}"
        page = site.get(set_up, Host="terms.example.org", X_Forwarded_Proto="https", X_Forwarded_For="192.0.2.7")
        assert page.status == 200 and "Secure" in page.headers["Set-Cookie"]
        assert "max-age" in page.headers["Strict-Transport-Security"]
        entries = [json.loads(line) for line in (folder / "web.log").read_text().splitlines() if line[0] == "{"]
        assert ("set-up", "address 192.0.2.7") in [(entry.get("route"), entry.get("client")) for entry in entries]

        site.termloom("create", "sample", "--source", "fr", "--target", "en")
        site.termloom("import", "corpus", "sample", write_sample(tmp_path / "sample.tsv"))
        site.termloom("build", "sample", "--queue")
        assert '"state": "done"' in (folder / "worker.log").read_text()


def test_a_few_faults_lose_nothing(tmp_path):
    options = ["--source", "fr", "--target", "en", "--faults", "5", "--logs", tmp_path]
    done = run_benchmark("faults", write_sample(tmp_path / "sample.tsv"), *options)
    assert done.returncode == 0, done.stdout + done.stderr
