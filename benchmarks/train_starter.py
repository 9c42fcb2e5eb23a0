"""Train the starter model that ships with Termloom, on labelled sets of one or more language pairs."""

import argparse
import json
from pathlib import Path

from judged_sets import read_examples

from mlcore.synonyms import model
from mlcore.synonyms.training import fit_model

STARTER = Path(model.__file__).with_name("starter.json")
DIGITS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", nargs=2, type=Path, action="append", required=True, metavar=("JUDGMENTS", "BUILD"))
    parser.add_argument("--output", type=Path, default=STARTER)
    arguments = parser.parse_args()
    examples = [example for paths in arguments.data for example in read_examples(*paths)]
    # The bounds were measured on these sets, which says nothing of the project that will use them.
    numbers = fit_model(examples, None, every_level=True).to_json() | {"precision_measured": False}
    rounded = json.loads(json.dumps(numbers), parse_float=lambda text: float(f"{float(text):.{DIGITS}g}"))
    arguments.output.write_text(json.dumps(rounded, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
