"""Every page's time and query count on a large project, slowest first.

TERMLOOM_HOME=COPY python -m benchmarks load_pages SLUG

Run load_history.py first. Each page is opened as an admin who has also judged, in this process; the second opening
counts. On SQLite the CPU time includes the database's, so it holds on a busy machine too.
"""

import argparse
import time

from benchmarks.support.load_site import annotators, open_project

# isort: split
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from benchmarks.support.load_routes import page_addresses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slug")
    parser.add_argument("--search", default="file")
    parser.add_argument("--only", default="", help="part of the routes to open; each one's slowest query is shown")
    arguments = parser.parse_args()
    project = open_project(arguments.slug)
    user, client, rows = annotators(project, 1)[0], Client(SERVER_NAME="localhost"), []
    user.memberships.update(role="admin")
    client.force_login(user)
    try:
        for route, address in page_addresses(project, arguments.search).items():
            if arguments.only not in route or client.get(address).status_code != 200:
                continue
            started, cpu = time.monotonic(), time.process_time()
            with CaptureQueriesContext(connection) as queries:
                client.get(address)
            slowest = max(queries, key=lambda query: float(query["time"]), default={"sql": ""})["sql"]
            rows.append((time.process_time() - cpu, time.monotonic() - started, len(queries), route, slowest))
    finally:
        user.memberships.update(role="annotator")
    print(f"{len(rows)} pages on {connection.display_name}, {project.judgments.count():,} judgments")
    print("CPU ms  wall ms  queries")
    for cpu, wall, count, route, slowest in sorted(rows, reverse=True):
        print(f"{1000 * cpu:6.0f} {1000 * wall:8.0f} {count:8}  {route}")
        if arguments.only or cpu > 0.25:
            print(f"        … {slowest.partition(' FROM ')[2][:400]}")
