"""Shared by the load benchmarks: Django on the data folder that the environment names, and a server on it."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import django
import psutil

from benchmarks.support.load_client import Browser

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "termloom.settings")
django.setup()

from django.conf import settings  # noqa: E402
from django.urls import reverse  # noqa: E402

from lexicon.models import Membership, Project, Role, SignInLink, User  # noqa: E402
from lexicon.projects.links import issue_link  # noqa: E402
from lexicon.projects.lookup import find_project  # noqa: E402
from termloom.database import migrate_if_needed  # noqa: E402

TERMLOOM = (sys.executable, "-m", "termloom")


def open_project(slug: str) -> Project:
    if "TERMLOOM_HOME" not in os.environ:
        sys.exit("Set TERMLOOM_HOME to a copy of a built data folder: this benchmark stores judgments in it.")
    migrate_if_needed()
    return find_project(slug)


def person(project: Project, name: str, role: Role = Role.ANNOTATOR) -> User:
    user = User.objects.filter(username=name).first() or User.objects.create_user(name)
    Membership.objects.get_or_create(project=project, user=user, defaults={"role": role})
    return user


def annotators(project: Project, count: int) -> list[User]:
    return [person(project, f"annotator-{number}") for number in range(count)]


def signed_in(port: int, user: User) -> Browser:
    browser = Browser(port)
    browser.send(reverse("sign-in-link", args=[issue_link(SignInLink.Purpose.SIGN_IN, user=user)]))
    return browser


def cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children(recursive=True)))


@contextmanager
def serving(*options: str) -> Iterator[tuple[int, psutil.Process]]:
    """`termloom serve` and a worker, once all their processes have started. Yields the port and the server."""
    commands = [["serve", "--port", "0", *options], *([["worker"]] if settings.REDIS_URL else [])]
    processes = [subprocess.Popen([*TERMLOOM, *each], stdout=subprocess.PIPE, text=True) for each in commands]
    try:
        port = int(re.search(r":(\d+)/", processes[0].stdout.readline())[1])
        watched, before = [psutil.Process(process.pid) for process in processes], -1.0
        while (used := sum(map(cpu_seconds, watched))) - before > 0.1:
            before = used
            time.sleep(1)
        yield port, watched[0]
    finally:
        for process in processes:
            process.terminate()
            process.communicate()
