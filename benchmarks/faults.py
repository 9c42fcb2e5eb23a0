"""Break a running Termloom over and over while people judge and builds run, then check that nothing was lost.

python -m benchmarks faults CORPUS.tsv --source fr --target en [--faults 56] [--laptop]

It starts its own PostgreSQL and Redis (or, with --laptop, just `termloom serve` on SQLite) and signals only processes
that it started. The disk that it fills is a small one in memory; where mounting one is not permitted, it says so and
leaves that fault out. Give it a small corpus, so that builds take seconds.
"""

import argparse
import os
import secrets
import sys
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.support.faults_services import Postgres, free_port, redis, small_disk, without_termloom_settings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--source", required=True)
    parser.add_argument("--target", required=True)
    parser.add_argument("--faults", type=int, default=56, help="each kind comes once before any comes again")
    parser.add_argument("--laptop", action="store_true")
    parser.add_argument("--logs", type=Path, help="a folder in which to keep the servers' logs")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="termloom-faults-")))
        folder.chmod(0o711)  # PostgreSQL may run as another user
        disk, logs, services = folder / "disk", arguments.logs or folder, {}
        logs.mkdir(parents=True, exist_ok=True)
        if not stack.enter_context(small_disk(disk, 512)):
            print("No small disk could be mounted, so the disk will not be filled.")
        environment = without_termloom_settings(os.environ) | {"TERMLOOM_HOME": str(disk / "home")}
        if not arguments.laptop:
            password, redis_port = secrets.token_hex(), free_port()
            account = {"user": "termloom", "database": "termloom", "password": password}
            postgres = services["postgres"] = Postgres(disk / "postgres", logs / "postgres.log", **account)
            stack.callback(postgres.stop)
            services["redis"] = redis(logs / "redis.log", redis_port)
            stack.callback(services["redis"].stop)
            environment["DATABASE_URL"] = f"postgres://termloom:{password}@127.0.0.1:{postgres.port}/termloom"
            environment["REDIS_URL"] = f"redis://127.0.0.1:{redis_port}/0"
        os.environ.clear()
        os.environ.update(environment, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
        # Django reads the environment as it is imported.
        problems = import_module("benchmarks.support.faults_trial").run(arguments, services, disk, logs, stack)
    print("\n".join(problems) or "No problem was found.")
    sys.exit(bool(problems))
