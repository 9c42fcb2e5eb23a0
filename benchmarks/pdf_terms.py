"""What is lost by giving documents as PDFs: print them with Chromium, and score the terms found in each form.

    pip install pyphen
    python -m benchmarks pdf_terms ../shared/data/terms/law-fr-en ../shared/tools/score_terms.py WORK

The PDFs are justified and hyphenated, with a running header and a numbered footer, in one column and in two.
"""

import argparse
import html
import os
import re
import shutil
import subprocess
import sys
import zipfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pyphen
from playwright.sync_api import sync_playwright

from lexicon.formats.documents.pairs import read_document

HEADERS = {"fr": "Recueil de textes juridiques", "en": "Collection of legal texts"}
MARGIN_LINE = '<div style="font: 8pt serif; margin: 0 20mm">{}</div>'
TYPE = "font: 10pt/1.3 serif; text-align: justify; overflow-wrap: anywhere"
LAYOUTS = {"one column": "", "two columns": "columns: 2; column-gap: 8mm; column-fill: auto"}
WORD = re.compile(r"\w+(?:-\w+)*")


def print_documents(texts: Path, language: str, style: str, folder: Path) -> None:
    breaks = pyphen.Pyphen(lang=language, left=2, right=3)
    folder.mkdir(parents=True)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for path in sorted(texts.iterdir()):
            text = re.sub(r"[^\W\d]{6,}", lambda word: breaks.inserted(word[0], "\xad"), path.read_text("utf-8"))
            body = "".join(f"<p>{html.escape(line)}</p>" for line in text.splitlines() if line.strip())
            page.set_content(f'<!doctype html><div style="{TYPE}; {style}">{body}</div>')
            page.pdf(
                path=folder / f"{path.stem}.pdf",
                format="A4",
                margin={"top": "25mm", "bottom": "25mm", "left": "20mm", "right": "20mm"},
                display_header_footer=True,
                header_template=MARGIN_LINE.format(HEADERS.get(language, language.upper())),
                footer_template=MARGIN_LINE.format(
                    '<span class="pageNumber"></span> / <span class="totalPages"></span>'
                ),
            )


def word_pairs(folder: Path, language: str) -> Counter[tuple[str, str]]:
    texts = (read_document(path, language) for path in sorted(folder.iterdir()))
    return Counter(pair for text in texts for pair in pairwise(WORD.findall(text)))


def score(folder: Path, languages: list[str], gold: Path, scorer: Path) -> str:
    def termloom(*arguments: object) -> bytes:
        command, environment = [sys.executable, "-m", "termloom"], os.environ | {"TERMLOOM_HOME": str(home)}
        return subprocess.run([*command, *map(str, arguments)], env=environment, check=True, capture_output=True).stdout

    shutil.rmtree(home := folder / "home", ignore_errors=True)
    termloom("create", "pdf", "--source", languages[0], "--target", languages[1])
    termloom("import", "documents", "pdf", *(folder / language for language in languages))
    termloom("build", "pdf")
    (folder / "terms.csv").write_bytes(termloom("terms", "pdf", "--limit", 2000))
    return " ".join(subprocess.check_output([sys.executable, scorer, gold, folder / "terms.csv"], text=True).split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("work", type=Path, help="keeps the PDFs for the next run")
    parser.add_argument("--text-only", action="store_true", help="compare the texts, and build nothing")
    arguments = parser.parse_args()
    languages, plain = arguments.data.name.split("-")[-2:], arguments.work / "plain text"
    for language in languages:
        with zipfile.ZipFile(arguments.data / f"documents.{language}.zip") as archive:
            archive.extractall(plain / language)
    for name in (plain.name, *LAYOUTS):
        folder = arguments.work / name
        for language in languages if name in LAYOUTS else ():
            if not (folder / language).exists():
                print_documents(plain / language, language, LAYOUTS[name], folder / language)
            meant, read = word_pairs(plain / language, language), word_pairs(folder / language, language)
            lost, added = (meant - read).total() / meant.total(), (read - meant).total() / meant.total()
            print(f"{name}, {language}: {lost:.2%} of neighbouring words parted or changed, {added:.2%} added")
        if not arguments.text_only:
            print(f"{name}: {score(folder, languages, arguments.data / 'gold.csv', arguments.scorer)}", flush=True)
