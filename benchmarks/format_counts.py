"""Run `termloom preview` on every sample file, and compare its row count with expected.tsv.

python -m benchmarks format_counts ../shared/formats
"""

import argparse
import csv
import json
from pathlib import Path

from typer.testing import CliRunner

from mlcore.errors import InputError
from termloom.cli import application

EUROPARL = ["pharaoh/europarl.fr", "pharaoh/europarl.en", "--alignments", "pharaoh/europarl.align.fr-en"]


def kind_and_files(folder: Path, sample: dict[str, str]) -> list[str]:
    """Word links are previewed with the corpus that they belong to."""
    path = Path(sample["path"])
    if sample["kind"] != "alignments":
        return [sample["kind"], str(folder / path)]
    words = EUROPARL if "europarl" in path.name else [f"fast_align/{path.stem}.src-tgt", "--alignments", str(path)]
    return ["corpus", *(word if word.startswith("--") else str(folder / word) for word in words)]


def preview(folder: Path, sample: dict[str, str]) -> tuple[int, str]:
    """The count, and the message if the file was refused. A file that names no language is read as English-French."""
    arguments = ["preview", *kind_and_files(folder, sample)]
    for side, usual in (("source", "en"), ("target", "fr")):
        arguments += [f"--{side}", sample[side] if sample[side][0].isalpha() else usual]
    try:
        result = CliRunner().invoke(application("preview"), arguments, catch_exceptions=False)
    except InputError as error:
        return 0, str(error)
    return json.loads(result.stdout)["rows"], ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with (folder / "expected.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        samples = [row for row in rows if row["kind"] != "schema"]
    right = 0
    for sample in samples:
        count, message = preview(folder, sample)
        is_right = count == int(sample["rows"].replace("-", "0"))
        right += is_right
        if message or not is_right:
            print(f"{'ok' if is_right else 'DIFFERS'}\t{sample['path']}\t{count} of {sample['rows']}\t{message}")
    print(f"{right} of {len(samples)} files give the expected count")
    return int(right < len(samples))
