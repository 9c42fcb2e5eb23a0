"""Scores `termloom prepare` on texts in which people marked the terms, and times it on ten times the text."""

import argparse
import gzip
import statistics
from itertools import accumulate, takewhile
from pathlib import Path

from benchmarks.harness import new_home, read_rows, score

TEXTS = ("wind-en", "heart-fr", "dressage-nl")
WORDS = 50_000


def print_growth(corpus: Path) -> None:
    """On the English side of a corpus, so that the longer text is not the shorter one repeated."""
    with gzip.open(corpus, "rt", encoding="utf-8") as file:
        lines = [line.rstrip("\n").split("\t")[1] for line in file]
    with new_home(None, "growth", languages=("en", "de")) as home:
        costs = []
        for words in WORDS, 10 * WORDS:
            count = sum(1 for _ in takewhile(words.__ge__, accumulate(len(line.split()) for line in lines)))
            (text := home.folder / "text.txt").write_text("\n\n".join(lines[:count]), "utf-8")
            costs.append(home.run("prepare", home.slug, text))
            print(f"{words:,} words: {costs[-1]}; {costs[-1].cpu / costs[0].cpu:.1f} times", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("--top", type=int, default=0, help="print so many of the first terms, for reading")
    arguments = parser.parse_args()
    data, figures = arguments.shared / "data", []
    for name in TEXTS:
        with new_home(None, name, languages=(name.split("-")[-1], "de")) as home:
            folder, ranked = data / "jobs" / name, home.folder / "ranked.csv"
            cost = home.run("prepare", name, folder / "documents.zip", output=ranked)
            figures.append(score(arguments.shared, "score_terms.py", folder / "gold.csv", ranked))
            print(f"{name}: {figures[-1]}, {cost}", flush=True)
            if arguments.top:
                print("  " + "; ".join(row["source"] for row in read_rows(ranked)[: arguments.top]))
    for measure in "precision_at_200", "recall_at_2000":
        print(f"mean {measure}: {statistics.mean(each[measure] for each in figures):.3f}")
    print_growth(data / "ja-en" / "corpus.tsv.gz")
