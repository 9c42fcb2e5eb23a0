"""The web server, with a worker beside it when there is no Redis."""

import os
import signal
import sys
import tempfile
import threading
from typing import Any

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver, reverse

from lexicon.links import issue_link, needs_first_admin
from lexicon.models import Job, SignInLink
from mlcore.errors import InputError
from termloom.workers import Workers


def listen(host: str, port: int) -> Any:
    # waitress spools a request's body to a temporary file, and the system's folder may be too small for an upload.
    tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)
    try:
        return waitress.create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=4,
            connection_limit=500,
            max_request_body_size=settings.TERMLOOM_MAX_UPLOAD_BYTES,
            ident="",
        )
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}:{port} ({error}). Choose another port with --port.") from error


def address(server: Any) -> str:
    # A name such as localhost gives a server with several sockets.
    sockets = getattr(server, "effective_listen", None) or [(server.effective_host, server.effective_port)]
    host, port = sockets[0]
    host = "127.0.0.1" if host in ("0.0.0.0", "::") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def welcome(server: Any) -> str:
    if not needs_first_admin():
        return f"Termloom is at {address(server)}/"
    link = address(server) + reverse("set-up", args=[issue_link(SignInLink.Purpose.SET_UP)])
    return f"Create the admin account with this link, which works once: {link}"


def _reset_broker() -> None:
    """The embedded broker never redelivers, so it starts empty and the job table fills it again."""
    for leftover in settings.TERMLOOM_HOME.glob(f"{settings.TERMLOOM_BROKER_FILE.name}*"):
        leftover.unlink()
    Job.objects.filter(state=Job.State.QUEUED).update(sent_at=None)


def run(server: Any, *, with_workers: bool = False) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    get_resolver().url_patterns  # noqa: B018 - loads every view now, not during the first request
    if not settings.REDIS_URL:
        _reset_broker()
    elif not with_workers:
        server.run()
        return
    # Each heavy process may need 2 GB, and one core is left for the pages.
    workers = Workers(concurrency=min(2, max(1, (os.cpu_count() or 1) - 1)))
    supervisor = threading.Thread(target=workers.run)
    supervisor.start()
    try:
        server.run()
    finally:
        workers.stopping.set()
        supervisor.join()
