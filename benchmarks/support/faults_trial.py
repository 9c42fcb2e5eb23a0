"""The faults themselves, and what must hold after each. faults.py runs this."""

import argparse
import os
import random
import signal
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psutil

from benchmarks.support.faults_people import Judge
from benchmarks.support.faults_services import Service, filled, free_port, wait_until
from benchmarks.support.load_client import NO_REPLY, Browser
from benchmarks.support.load_site import TERMLOOM, annotators, person

# isort: split
from django.db import connection

from curation.synonyms.seeds import keep_set, proposals
from lexicon.data.resources import create_import, stage_resource
from lexicon.jobs.queue import create_job, dispatch, enqueue
from lexicon.jobs.running import follow_job
from lexicon.models import Job, Project, Role
from lexicon.projects.configuration import create_project
from termloom.database import migrate_if_needed

JUDGES, PROPOSALS = 3, 20
FULL_SECONDS = 4


def built_project(arguments: argparse.Namespace) -> Project:
    migrate_if_needed()
    project = create_project("faults", arguments.source, arguments.target, build_settings={"max_proposals": PROPOSALS})
    follow_job(create_import(stage_resource(project, "corpus", {"main": arguments.corpus})))
    follow_job(create_job(project.pair(), "build"))
    project.refresh_from_db()
    for proposal in list(proposals(project.pair())):
        keep_set(project, proposal, person(project, "admin", Role.ADMIN))
    return project


class Trial:
    def __init__(self, arguments: argparse.Namespace, services: dict[str, Any], disk: Path, logs: Path) -> None:
        self.services, self.disk, self.corpus = services, disk, arguments.corpus
        self.rng, self.port, self.judges = random.Random(arguments.seed), free_port(), list[Judge]()
        self.project = built_project(arguments)
        logged = {"env": os.environ | {"TERMLOOM_LOG_FORMAT": "json"}}
        serve = [*TERMLOOM, "serve", "--port", self.port, "--processes", 1 if arguments.laptop else 2]
        self.web = self.worker = Service(serve, logs / "web.log", **logged)
        if not arguments.laptop:
            self.worker = Service([*TERMLOOM, "worker"], logs / "worker.log", **logged)

    def faults(self) -> dict[str, tuple[Callable[[], None], bool]]:
        """By name: what to do, and whether people may notice it."""
        faults = {
            "kill -9 the web server": (lambda: self.web.restart(signal.SIGKILL), True),
            "kill -9 the worker's Celery node": (lambda: self._kill_among(self.worker, self._runner().ppid()), False),
            "kill -9 the child that runs the job": (lambda: self._kill_among(self.worker, self._runner().pid), False),
        }
        if self.disk.is_mount():
            faults["fill the disk"] = (self._fill_disk, True)
        if self.services:
            faults |= {
                "kill -9 the worker": (lambda: self.worker.restart(signal.SIGKILL), False),
                "kill -9 a further web process": (lambda: self._kill_among(self.web, None), True),
                "restart Redis empty": (self._restart_redis, False),
                "restart PostgreSQL": (self._restart_postgres, True),
            }
        return faults

    def _kill_among(self, service: Service, pid: int | None) -> None:
        wait_until(lambda: [each for each in service.descendants() if pid in (each.pid, None)], "a child")[0].kill()

    def _restart_redis(self) -> None:
        """A job sent just before is lost with it, and one sent while it is down is never heard of."""
        enqueue(self.project.pair(), "build")
        self.services["redis"].stop(signal.SIGKILL)
        enqueue(self.project.pair(), "rescore")
        self.services["redis"].start()

    def _restart_postgres(self) -> None:
        self.services["postgres"].restart(self.rng.choice([signal.SIGINT, signal.SIGKILL]))

    def _fill_disk(self) -> None:
        if connection.vendor == "sqlite":
            # Or the next answers would fit in the space that its log already has.
            connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with filled(self.disk) as fill:
            for _ in range(FULL_SECONDS * 10):
                fill()  # again and again, because a failed job frees its drafts
                time.sleep(0.1)

    def _running_child(self) -> psutil.Process | None:
        heavy = self.project.jobs.filter(kind__in=["import", "build"])
        if not heavy.unfinished().exists():
            self._start_work()
        holders = {int(job.process.split()[-2]) for job in heavy.filter(state=Job.State.RUNNING)}
        return next((each for each in self.worker.descendants() if each.pid in holders and _lives(each)), None)

    def _runner(self) -> psutil.Process:
        """The process that is building or importing. If none is, work is started."""
        return wait_until(self._running_child, "a worker to take a job")

    def _start_work(self) -> None:
        if self.project.resources.count() < 5 and self.rng.random() < 0.3:
            dispatch(create_import(stage_resource(self.project, "corpus", {"main": self.corpus}), then_build=True))
        else:
            enqueue(self.project.pair(), "build")

    def _is_healthy(self) -> bool:
        with suppress(*NO_REPLY):
            return Browser(self.port).send("/health/").status == 200
        return False

    def _refusals(self) -> int:
        return sum(judge.refusals.total() for judge in self.judges)

    def _recover(self) -> None:
        connection.close()
        if self.services:
            self.services["postgres"].wait_until_ready()
        wait_until(self._is_healthy, "the health route")
        for judge, count in [(judge, len(judge.acknowledged)) for judge in self.judges]:
            wait_until(lambda judge=judge, count=count: len(judge.acknowledged) > count + 1, "answers to be taken")

    def begin(self) -> None:
        self._recover()
        self.judges = [Judge(self.project, user, self.port) for user in annotators(self.project, JUDGES)]
        for judge in self.judges:
            judge.start()

    def inflict(self, name: str) -> list[str]:
        """In mid-job and mid-judgment. Returns the problems seen."""
        fault, may_be_noticed = self.faults()[name]
        self._runner()
        time.sleep(self.rng.uniform(0, 3))
        self._runner()
        self.rng.choice(self.judges).is_answering.wait(5)
        time.sleep(self.rng.uniform(0, 0.03))
        refusals, started = self._refusals(), time.monotonic()
        fault()
        self._recover()
        refusals = self._refusals() - refusals
        print(f"{name}: {refusals} requests failed; well again after {time.monotonic() - started:.0f} s", flush=True)
        return [f"“{name}” made {refusals} requests fail."] if refusals and not may_be_noticed else []

    def finish(self) -> list[str]:
        for judge in self.judges:
            judge.stopping.set()
            judge.join()
        wait_until(lambda: not Job.objects.unfinished().exists(), "every job to end")
        jobs = list(self.project.jobs.filter(parent=None))
        follow_job(enqueue(self.project.pair(), "build"), run_here=False)
        flaws: Counter[str] = Counter()
        for judge in self.judges:
            flaws.update(judge.audit())
        reasons = Counter(job.error for job in jobs if job.state != Job.State.DONE)
        flaws["jobs ended without a reason"] = sum(n for why, n in reasons.items() if not why or "unexpectedly" in why)
        print(f"{sum(len(judge.acknowledged) for judge in self.judges):,} answers acknowledged")
        print(f"{len(jobs)} jobs, {sum(job.interruptions for job in jobs)} requeues, {reasons.total()} jobs failed")
        for line, count in (*reasons.items(), *flaws.items()):
            print(f"  {count} {line}")
        return [f"{count} {flaw}." for flaw, count in flaws.items() if count]

    def stop(self) -> None:
        self.worker.stop()
        self.web.stop()
        connection.close()


def _lives(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def run(arguments: argparse.Namespace, services: dict[str, Any], disk: Path, logs: Path, stack: ExitStack) -> list[str]:
    trial = Trial(arguments, services, disk, logs)
    stack.callback(trial.stop)
    trial.begin()
    kinds, order = list(trial.faults()), list[str]()
    while len(order) < arguments.faults:
        order += trial.rng.sample(kinds, len(kinds))
    problems = [problem for name in order[: arguments.faults] for problem in trial.inflict(name)]
    return problems + trial.finish()
