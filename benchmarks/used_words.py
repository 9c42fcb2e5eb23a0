"""How often a finding names the words used, by language and by the number of segments that are checked together.

FOLDER holds memory.tmx.gz and gold.csv. Each term is listed with another term's translation, so that its own is "used".
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from benchmarks.harness import read_rows
from lexicon.check.findings import check_texts
from lexicon.check.term_list import ListedTerm, TermList
from lexicon.formats.messages import read_messages
from lexicon.formats.records import Message, ReadOptions, Report
from mlcore.languages import get_language

SIZES = {1: 100, 30: 300, 600: 600}
"""Segments checked together, and in all."""


def misleading_terms(gold: dict[str, str], code: str) -> TermList:
    generator, listed = random.Random(0), []
    for number, (source, right) in enumerate(gold.items()):
        others = [
            each for each in gold.values() if each.lower() not in right.lower() and right.lower() not in each.lower()
        ]
        wrong = generator.choice([each for each in others if len(each.split()) == len(right.split())] or others)
        for language, text in ("en", source), (code, wrong):
            listed.append(ListedTerm(number, str(number), language, text, None, "preferred", False, False))
    return TermList(lambda language, concepts: (each for each in listed if each.language == language))


def outcomes(terms: TermList, gold: dict[str, str], texts: list[Message], size: int) -> Counter[str]:
    """Right is the translation's own words, or a compound that has them."""
    tally = Counter[str]()
    for start in range(0, SIZES[size], size):
        for _, each in check_texts(terms, texts[start : start + size]):
            wanted, used = gold[each.term].lower(), each.used.lower()
            if each.kind == "missing" and wanted in each.target.lower():
                is_right = wanted in used and len(used.split()) == len(wanted.split())
                is_right &= get_language(each.language).spaced or len(used) <= len(wanted) + 1
                tally["right" if is_right else "wrong" if used else "unnamed"] += 1
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    rows = sorted(read_rows(folder / "gold.csv"), key=lambda row: int(row["together"]))
    messages = list(read_messages([folder / "memory.tmx.gz"], ReadOptions("en", ""), Report()))
    for code in sorted({row["language"] for row in rows}):
        gold = {row["source"]: row["target"] for row in rows if row["language"] == code}
        gold = {source: target for source, target in gold.items() if source.lower() != target.lower()}
        texts = [
            each._replace(source_language="en", language=code)
            for each in messages
            if each.language[:2].lower() == code[:2] and 15 < len(each.source) < 200
            if any(source.lower() in each.source.lower() and target in each.target for source, target in gold.items())
        ]
        random.Random(0).shuffle(texts)
        terms = misleading_terms(gold, code)
        for size in SIZES:
            tally = outcomes(terms, gold, texts, size)
            shares = ", ".join(f"{name} {tally[name] / tally.total():.2f}" for name in ("right", "wrong"))
            print(f"{code}, {size} at once, {tally.total()} findings: {shares}", flush=True)
