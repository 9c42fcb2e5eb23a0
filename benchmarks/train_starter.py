"""Train the starter model that ships with Termloom, on labelled sets of one or more language pairs."""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.support.judged_sets import read_examples
from benchmarks.support.small_memories import small_examples
from mlcore.synonyms import model
from mlcore.synonyms.training import fit_model

STARTER = Path(model.__file__).with_name("starter.json")
DIGITS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", nargs=2, type=Path, action="append", required=True, metavar=("JUDGMENTS", "BUILD"))
    parser.add_argument(
        "--small", nargs=2, type=Path, action="append", default=[], metavar=("CORPUS", "DICTIONARY"),
        help="for each --data in turn, two TSV files to cut small memories from",
    )  # fmt: skip
    parser.add_argument("--output", type=Path, default=STARTER)
    arguments = parser.parse_args()
    given = [read_examples(*paths) for paths in arguments.data]
    examples = [example for each in given for example in each]
    with TemporaryDirectory() as folder:
        for large, files in zip(given, arguments.small, strict=False):
            languages = large[0].evidence.source.code, large[0].evidence.target.code
            examples += small_examples([example.judged for example in large], languages, *files, Path(folder))
        # The bounds were measured on these sets, which says nothing of the project that will use them.
        numbers = fit_model(examples, None, every_level=True).to_json() | {"precision_measured": False}
    rounded = json.loads(json.dumps(numbers), parse_float=lambda text: float(f"{float(text):.{DIGITS}g}"))
    arguments.output.write_text(json.dumps(rounded, separators=(",", ":")) + "\n", "utf-8")
