"""CPU time of the look-ups that pages make in a finished build, on the members of its proposed sets.

python -m benchmarks build_lookups DATA_FOLDER
"""

import argparse
import random
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import numpy as np

from mlcore.build import Build
from mlcore.records import Candidate
from mlcore.synonyms.seeds import propose_seeds
from mlcore.synonyms.walk import walk

SETS, MEMBERS = 200, 500


def report(name: str, look_up: Callable[[Candidate], object], members: list[Candidate]) -> None:
    times = []
    for member in members:
        started = time.process_time()
        look_up(member)
        times.append(1000 * (time.process_time() - started))
    print(
        "{}: median {:.1f} ms, 95th percentile {:.1f}, most {:.1f}".format(name, *np.percentile(times, [50, 95, 100]))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a build's folder, or a data folder with one build")
    folder = next(parser.parse_args().folder.rglob("graph/build.json")).parents[1]
    members = [member for proposal in islice(propose_seeds(Build(folder)), SETS) for member in proposal.members]
    members = random.Random(1).sample(members, min(MEMBERS, len(members)))
    build = Build(folder)  # afresh, so that nothing is remembered from proposing
    report("walk", lambda member: walk(build, member.source), members)
    report("suggestions", lambda member: build.graph.suggest(member.source[:2]), members)
    if concordance := build.concordance:
        report("ten concordance lines", lambda member: concordance.lines(member.source, member.target), members)
        report("phrase search", lambda member: concordance.search(member.target, "target"), members)
