"""PgBouncer in front of the test database, set up in the two ways that docs/deployment.md describes."""

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from django.db import connection
from django.urls import reverse

from benchmarks.support import faults_services as services
from termloom.backup.writing import write_backup
from tests.fixtures.programs import required
from tests.fixtures.projects import client_of, judge, member

pytestmark = [
    pytest.mark.skipif("DATABASE_URL" not in os.environ, reason="These belong to the run on PostgreSQL."),
    pytest.mark.django_db(transaction=True),
]


@pytest.fixture
def connect_through_pooler(monkeypatch):
    program = required("pgbouncer", shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer"))
    database, port, started = connection.settings_dict, services.free_port(), []

    def connect(*lines):
        Path(folder).chmod(0o755)
        Path(folder, "users").write_text(f'"{database["USER"]}" "{database["PASSWORD"]}"\n', "utf-8")
        server = ["[databases]", f"* = host={database['HOST']} port={database['PORT'] or 5432}"]
        own = ["[pgbouncer]", "listen_addr = 127.0.0.1", f"listen_port = {port}", "unix_socket_dir ="]
        Path(folder, "ini").write_text("\n".join([*server, *own, "auth_file = users", *lines, ""]), "utf-8")
        started.append(
            services.Service([program, "ini"], Path(folder, "log"), cwd=folder, user=services.DATABASE_OWNER)
        )
        probe = [services.postgres_program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(port)]
        services.wait_until(lambda: not subprocess.call(probe), "PgBouncer")
        connection.close()
        monkeypatch.setitem(database, "HOST", "127.0.0.1")
        monkeypatch.setitem(database, "PORT", port)

    with TemporaryDirectory() as folder:
        yield connect
        connection.close()
        for pooler in started:
            pooler.stop()


def judge_and_back_up(candidate_set, admin, folder):
    for target in ("folder", "directory"):
        judge(candidate_set, admin, "répertoire", target, "yes")
        assert member(candidate_set, "répertoire", target).verdict == "yes"
        assert client_of(admin).get(reverse("review", args=["sample"])).status_code == 200
        connection.close()  # the next client gets the same session of the server
    assert write_backup(folder / "backup.zip").tables["curation.judgment"].rows >= 2


def test_session_mode_needs_no_setting(connect_through_pooler, candidate_set, admin, tmp_path):
    connect_through_pooler("auth_type = trust", "pool_mode = session")
    judge_and_back_up(candidate_set, admin, tmp_path)
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('jit'), inet_server_port()")
        jit, server_port = cursor.fetchone()
    assert jit == "off" and server_port != connection.connection.info.port


def test_transaction_mode_works_without_prepared_queries_and_cursors(
    connect_through_pooler, candidate_set, admin, tmp_path, settings, monkeypatch
):
    settings.TERMLOOM_PREPARED_QUERIES = False
    monkeypatch.setitem(connection.settings_dict, "DISABLE_SERVER_SIDE_CURSORS", True)
    # Whatever a transaction leaves in its session is wiped, as if the next one had got another.
    connect_through_pooler("auth_type = trust", "pool_mode = transaction", "server_reset_query_always = 1")
    judge_and_back_up(candidate_set, admin, tmp_path)
