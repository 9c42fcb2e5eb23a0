"""Scores `termloom terms` against the term lists that people made, with default settings and no dictionary.

Where a folder has labelled synonym sets, the starter model scores and reviews them too.
"""

import argparse
from pathlib import Path

from benchmarks.harness import Home, new_home, read_rows, score
from benchmarks.support.term_replay import print_replays
from benchmarks.synonym_review import report, review

DEPTH = 2000
REPLAYED = ("law-fr-en", "medicine-de-en", "finance-zh-en")


def build(home: Home, folder: Path) -> None:
    if (folder / "corpus.tsv.gz").exists():
        home.run("import", "corpus", home.slug, folder / "corpus.tsv.gz")
    else:
        home.run("import", "documents", home.slug, *(folder / f"documents.{code}.zip" for code in languages_of(folder)))
    print(f"  build: {home.run('build', home.slug)}")


def languages_of(folder: Path) -> list[str]:
    return folder.name.split("-")[-2:]


def proposals(ranked: Path) -> list[str]:
    firsts = {row["rank"]: row for row in reversed(read_rows(ranked))}
    return [f"{row['source']} = {row['target']}" for row in reversed(firsts.values())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("folders", nargs="*", help="in data/terms; all by default")
    parser.add_argument("--keep", type=Path, help="a folder to keep the projects in, and to use them again from")
    parser.add_argument("--replay", action="store_true", help="also play a person who decides 200 terms")
    parser.add_argument("--top", type=int, default=0, help="print so many of the first proposals, for reading")
    arguments = parser.parse_args()
    shared, data = arguments.shared, arguments.shared / "data" / "terms"
    for name in arguments.folders or sorted(path.name for path in data.iterdir() if path.is_dir()):
        print(name, flush=True)
        folder, languages = data / name, [code.replace("zh", "zh-Hant") for code in languages_of(data / name)]
        with new_home(arguments.keep and arguments.keep / name, name, languages=languages) as home:
            if home.is_new:
                build(home, folder)
            ranked = home.printed("terms", name, "--limit", str(DEPTH))
            for gold in filter(Path.exists, (folder / "gold.csv", folder / "forms.csv")):
                print(f"  {gold.name}: {score(shared, 'score_terms.py', gold, ranked)}")
            if arguments.top:
                print("  " + "; ".join(proposals(ranked)[: arguments.top]))
            if (labelled := folder / "synonyms.csv").exists():
                report(shared, home, labelled, *review(home, labelled))
            if arguments.replay and name in REPLAYED:
                print_replays(shared, home, folder / "gold.csv")
