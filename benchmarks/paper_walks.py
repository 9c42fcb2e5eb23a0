"""How far the walks under the paper's preset, from the Moses files, overlap the reference walks.

python -m benchmarks paper_walks ../shared
"""

import argparse
from pathlib import Path

from benchmarks.harness import new_home


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    shared = parser.parse_args().shared
    data = shared / "data" / "ja-en"
    with new_home(None, "paper", "--preset", "paper") as home:
        print("import corpus:", home.import_aligned_corpus(data))
        print("import phrase-table:", home.run("import", "phrase-table", home.slug, data / "phrase-table.gz"))
        print("build:", home.run("build", home.slug))
        print(home.score_walks(shared, "walks", data / "paper-walks.csv", "start"))
