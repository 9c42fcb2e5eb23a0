"""The web server, with a worker beside it when there is no Redis."""

import gc
import os
import signal
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import DatabaseError, connection
from django.urls import get_resolver, reverse

from lexicon.data.builds import open_build
from lexicon.data.candidates import require_candidates
from lexicon.models import Job, LanguagePair, Project, SignInLink
from lexicon.projects.links import issue_link, needs_first_admin
from lexicon.views.slow_lane import slow_lane
from mlcore.errors import InputError
from mlcore.languages import get_language
from mlcore.languages.inflected import InflectedLanguage
from mlcore.terms.storage import has_candidates
from termloom.server.children import Children
from termloom.server.large_requests import GuardedChannel
from termloom.server.presence import present_as
from termloom.server.workers import ROUND_SECONDS, Workers

EVERY_ADDRESS = ("0.0.0.0", "::")
THREADS = 4
MOST_PROCESSES_BY_DEFAULT = 4
FIRST_ENTRIES = 50


def _reset_broker() -> None:
    """The embedded broker never redelivers, so it starts empty and the job table fills it again."""
    for leftover in settings.TERMLOOM_HOME.glob(f"{settings.TERMLOOM_BROKER_FILE.name}*"):
        leftover.unlink()
    Job.objects.filter(state=Job.State.QUEUED).update(sent_at=None)


@contextmanager
def listening(host: str, port: int) -> Iterator[socket.socket]:
    """Without Redis a server brings a broker and workers of its own, so a data folder has room for only one."""
    with present_as("serve", not_beside=["restore"] if settings.REDIS_URL else ["restore", "serve"]) as others:
        try:
            listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except (OSError, TypeError) as error:
            raise InputError(f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port.") from error
        with listener:
            if not settings.REDIS_URL and "worker" not in others:
                _reset_broker()
            yield listener


def _host(listener: socket.socket) -> str:
    host = listener.getsockname()[0]
    host = "localhost" if host == "::" else "127.0.0.1" if host in EVERY_ADDRESS else host
    return f"[{host}]" if ":" in host else host


def address(listener: socket.socket) -> str:
    return settings.TERMLOOM_URL or f"http://{_host(listener)}:{listener.getsockname()[1]}"


def welcome(listener: socket.socket) -> str:
    if not needs_first_admin():
        return f"Termloom is at {address(listener)}/"
    link = address(listener) + reverse("set-up", args=[issue_link(SignInLink.Purpose.SET_UP)])
    return f"Create the admin account with this link, which works once: {link}"


def usual_processes() -> int:
    """SQLite takes one writer at a time, so more processes would gain little."""
    return 1 if connection.vendor == "sqlite" else min(MOST_PROCESSES_BY_DEFAULT, os.cpu_count() or 1)


def _load_lemmas() -> None:
    """A language's dictionary takes up to a second to load, which the first people to say yes would all wait for."""
    with suppress(DatabaseError), closing(connection):
        for code in {code for pair in Project.objects.values_list("source", "pairs__target") for code in pair}:
            if isinstance(language := get_language(code), InflectedLanguage):
                language.entry_key("terms")


def _load_usage() -> None:
    """Dictionary forms need tables that take seconds to make, and a question may be the first to ask for one."""
    with suppress(DatabaseError, InputError), closing(connection):
        latest = LanguagePair.objects.exclude(current_build=None).order_by("current_build__finished_at").last()
        if latest and (build := open_build(latest)) and has_candidates(build):
            candidates = require_candidates(latest)
            candidates.entries(range(min(FIRST_ENTRIES, len(candidates))))


def answer_requests(listener: socket.socket) -> None:
    """Until interrupted."""
    # waitress spools a request's body to a temporary file, and the system's folder may be too small for an upload.
    tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)
    settings.ALLOWED_HOSTS.append(_host(listener))
    proxy = {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    server = waitress.create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=500,
        asyncore_use_poll=True,
        max_request_body_size=settings.TERMLOOM_MAX_UPLOAD_BYTES,
        max_request_header_size=64 * 1024,
        recv_bytes=256 * 1024,
        ident="",
        **(proxy if settings.TERMLOOM_BEHIND_PROXY else {}),
    )
    server.channel_class = GuardedChannel
    slow_lane.lend_threads = lambda count: server.task_dispatcher.set_thread_count(THREADS + count)
    get_resolver().url_patterns  # noqa: B018 - loads every view now, not during the first request
    _load_lemmas()
    gc.freeze()  # or each full collection would hold up a request while it walks every library's objects
    threading.Thread(target=_load_usage, daemon=True).start()
    server.run()


def _keep_running(children: Children, stopping: threading.Event) -> None:
    try:
        while not stopping.is_set():
            children.start_missing()
            stopping.wait(ROUND_SECONDS)
    finally:
        children.stop()


@contextmanager
def _beside(task: Callable[[threading.Event], None]) -> Iterator[None]:
    stopping = threading.Event()
    thread = threading.Thread(target=task, args=[stopping], daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def exit_on_termination() -> None:
    # A shell starts a background command with interrupts ignored, and Python would leave them so.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, lambda *_: sys.exit(0))


def open_in_browser(link: str) -> None:
    """Not where there is no screen: a text browser would take over the terminal."""
    if sys.platform in ("win32", "darwin") or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}:
        # Some browsers return only once they are closed.
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()


def run(listener: socket.socket, *, processes: int = 1, with_workers: bool = False) -> None:
    exit_on_termination()
    with ExitStack() as stack:
        if with_workers or not settings.REDIS_URL:
            # Each heavy process may need 2 GB, and one core is left for the pages.
            stack.enter_context(_beside(Workers(concurrency=min(2, max(1, (os.cpu_count() or 1) - 1))).run))
        # A child cannot inherit a socket on Windows.
        if processes > 1 and sys.platform != "win32":
            others = Children([["termloom.server.web_node", listener.fileno()]] * (processes - 1), [listener.fileno()])
            stack.enter_context(_beside(partial(_keep_running, others)))
        answer_requests(listener)
