"""Scores `termloom terms` against the term lists that people made, with default settings and no dictionary.

Where a folder has labelled synonym sets, the starter model scores and reviews them too.
"""

import argparse
import csv
import io
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import ONE_THREAD, TERMLOOM, measure, read_rows
from benchmarks.synonym_review import report

DEPTH = 2000
REPLAYED = ("law-fr-en", "medicine-de-en", "finance-zh-en")


def build(folder: Path) -> None:
    source, target = folder.name.split("-")[-2:]
    measure(*TERMLOOM, "create", folder.name, "--source", source.replace("zh", "zh-Hant"), "--target", target)
    if (folder / "corpus.tsv.gz").exists():
        measure(*TERMLOOM, "import", "corpus", folder.name, folder / "corpus.tsv.gz")
    else:
        documents = (folder / f"documents.{language}.zip" for language in (source, target))
        measure(*TERMLOOM, "import", "documents", folder.name, *documents)
    print(f"  build: {measure(*TERMLOOM, 'build', folder.name)}")


def run_tool(tools: Path, name: str, *arguments: str | Path) -> str:
    return subprocess.check_output([sys.executable, tools / name, *arguments], encoding="utf-8").strip()


def proposals(table: str) -> list[str]:
    firsts = {row["rank"]: row for row in reversed(list(csv.DictReader(io.StringIO(table))))}
    return [f"{row['source']} = {row['target']}" for row in reversed(firsts.values())]


def review_synonyms(shared: Path, labelled: Path, work: Path) -> None:
    outputs = {}
    for command, *options in (["score"], ["simulate", "--shown"]):
        arguments = [*TERMLOOM, command, labelled.parent.name, labelled, *options]
        outputs[command] = list(csv.DictReader(subprocess.check_output(arguments, encoding="utf-8-sig").splitlines()))
    report(shared, read_rows(labelled), outputs, work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="The reference material, with data/terms and tools.")
    parser.add_argument("folders", nargs="*", help="Default: all.")
    parser.add_argument("--keep", type=Path, help="A data folder to keep the projects in, and to reuse them from.")
    parser.add_argument("--replay", action="store_true", help="Also play a person who decides 200 terms.")
    parser.add_argument("--top", type=int, default=0, help="Print so many of the first proposals, for reading.")
    options = parser.parse_args()
    data, tools = options.shared / "data" / "terms", options.shared / "tools"
    with TemporaryDirectory() as temporary:
        os.environ.update(ONE_THREAD, TERMLOOM_HOME=str(options.keep or temporary))
        built = subprocess.check_output([*TERMLOOM, "projects"], encoding="utf-8")
        for name in options.folders or sorted(path.name for path in data.iterdir() if path.is_dir()):
            print(name, flush=True)
            if name not in built:
                build(data / name)
            ranked = Path(temporary, "ranked.csv")
            ranked.write_bytes(subprocess.check_output([*TERMLOOM, "terms", name, "--limit", str(DEPTH)]))
            for gold in (data / name / "gold.csv", data / name / "forms.csv"):
                if gold.exists():
                    print(f"  {gold.name}: {run_tool(tools, 'score_terms.py', gold, ranked)}")
            if (data / name / "synonyms.csv").exists():
                review_synonyms(options.shared, data / name / "synonyms.csv", Path(temporary))
            if options.replay and name in REPLAYED:
                program = Path(sys.executable).with_name("termloom")
                print(f"  replay: {run_tool(tools, 'replay_terms.py', program, name, data / name / 'gold.csv')}")
            if options.top:
                print("  " + "; ".join(proposals(ranked.read_text("utf-8"))[: options.top]))
