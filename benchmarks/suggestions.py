"""Scores `termloom suggest` on a memory in five languages, against the translations that terminologists list."""

import argparse
from pathlib import Path

from benchmarks.harness import new_home, score

SLUG = "software"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("--keep", type=Path, help="keep the built project here, and use it again if it exists")
    arguments = parser.parse_args()
    data = arguments.shared / "data" / "jobs" / SLUG
    with new_home(arguments.keep, SLUG, languages=("en", "de", "es", "ja", "zh-CN")) as home:
        if home.is_new:
            home.run("import", "corpus", SLUG, data / "memory.tmx.gz")
            home.run("import", "glossary", SLUG, data / "terms.csv")
            print(f"build: {home.run('build', SLUG)}")
        print(f"suggest: {home.run('suggest', SLUG, output=(suggested := home.folder / 'suggested.csv'))}")
        print(score(arguments.shared, "score_languages.py", data / "gold.csv", suggested))
