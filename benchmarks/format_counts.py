"""Preview every sample file, and compare its row count with expected.tsv.

python benchmarks/format_counts.py ../shared/formats
"""

import argparse
import csv
import sys
from pathlib import Path

from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.preview import preview
from lexicon.formats.records import ReadOptions
from mlcore.errors import InputError


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verbose", action="store_true", help="also show each file's first rows and notes")
    arguments = parser.parse_args()
    with (arguments.folder / "expected.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        samples = [row for row in rows if row["kind"] in ("corpus", "phrase-table", "dictionary")]
    right = 0
    for sample in samples:
        languages = [
            sample[side] if sample[side][0].isalpha() else usual for side, usual in (("source", "en"), ("target", "fr"))
        ]
        try:
            report = preview(
                sample["kind"], CorpusFiles(arguments.folder / sample["path"]), ReadOptions(languages[0], languages[1])
            )
            count, detail = (
                report.rows,
                f"{report.encoding} {report.sample[:2]} {report.notes}" if arguments.verbose else "",
            )
        except InputError as error:
            count, detail = 0, str(error)
        is_right = count == int(sample["rows"].replace("-", "0"))
        right += is_right
        if detail or not is_right:
            print(f"{'ok' if is_right else 'WRONG'}\t{sample['path']}\t{count} of {sample['rows']}\t{detail}")
    print(f"{right} of {len(samples)} files give the expected count")
    return int(right < len(samples))


if __name__ == "__main__":
    sys.exit(main())
