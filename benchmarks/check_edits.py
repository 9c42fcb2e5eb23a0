"""`termloom lint` on translations that post-editors corrected: what it catches, and whether it names the words used."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import TERMLOOM

CAUGHT_BY_THE_RELEASE = {"de": 0.953, "es": 0.916, "ru": 0.814}
MOST_FALSE_ALARMS, LEAST_RIGHT, MOST_WRONG = 0.01, 0.87, 0.06


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder with data/jobs and tools")
    shared, failed = parser.parse_args().shared, False
    for folder in sorted(shared.glob("data/jobs/edits-*")):
        with TemporaryDirectory() as scratch, (findings := Path(scratch, "findings.csv")).open("wb") as file:
            command = [*TERMLOOM, "lint", folder / "glossary.csv", folder / "translation.xlf", "--format", "csv"]
            if (done := subprocess.run(command, stdout=file, stderr=subprocess.PIPE, text=True)).returncode != 3:
                sys.exit(done.stderr)
            scorer = [sys.executable, shared / "tools" / "score_check.py", folder / "gold.csv", findings]
            print(folder.name, figures := json.loads(subprocess.check_output(scorer)), flush=True)
        failed |= figures["caught"] < CAUGHT_BY_THE_RELEASE.get(folder.name.removeprefix("edits-"), 0)
        failed |= figures["false_alarms"] >= MOST_FALSE_ALARMS
        failed |= figures["used_right"] < LEAST_RIGHT or figures["used_wrong"] > MOST_WRONG
    return int(failed)
