"""The line-by-line glossaries that other tools load: DeepL, OmegaT and Solr."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import BinaryIO

from lexicon.formats.files import quoted
from lexicon.formats.glossaries.concepts import TEXT_FIELDS, by_preference
from lexicon.formats.records import ConceptRecord, PairView
from lexicon.formats.writers.likeness import like_pairs
from lexicon.formats.writers.outline import Outline

CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]+")
DEEPL_TERM_BYTES = 1024
DEEPL_FILE_BYTES = 10_000_000
OMEGAT_FIRST_LINE = b"# Glossary in tab-separated format -*- coding: utf-8 -*-\n"
SOLR_SPECIAL = re.compile(r"[\\,]|=(?=>)|^#")
SOLR_API_RULES = 10_000
EXAMPLES_NAMED = 5


class Losses:
    """What an export left out, counted by cause, with the first few terms of each."""

    def __init__(self, never_carried: str) -> None:
        self.never_carried = never_carried
        self.counts: dict[str, int] = {}
        self.examples: dict[str, list[str]] = {}

    def add(self, cause: str, term: str) -> None:
        self.counts[cause] = self.counts.get(cause, 0) + 1
        if self.counts[cause] <= EXAMPLES_NAMED:
            self.examples.setdefault(cause, []).append(quoted(term))

    def in_words(self) -> list[str]:
        return [self.never_carried] + [
            f"{cause} ({count:,}): {', '.join(self.examples[cause])}{' and more' if count > EXAMPLES_NAMED else ''}."
            for cause, count in self.counts.items()
        ]

    def one_line(self, term: str) -> str:
        if CONTROLS.search(term):
            self.add("Terms whose tabs, line breaks or control characters became spaces", term)
        return _one_line(term)


def _for_machines(concept: PairView, losses: Losses) -> PairView | None:
    """Another translation must not stand in for the preferred one, so that one takes its concept with it."""
    sides = concept.source_terms, concept.target_terms
    if not (kept_out := [term for terms in sides for term in terms if term.no_machine_translation]):
        return concept
    for term in kept_out:
        losses.add("Terms left out, since they are kept out of machine translation", term.text)
    if any(term.no_machine_translation for term in by_preference(concept.target_terms)[:1]):
        return None
    sources, targets = (tuple(term for term in terms if not term.no_machine_translation) for terms in sides)
    return replace(concept, source_terms=sources, target_terms=targets) if sources else None


def write_deepl(concepts: Iterable[ConceptRecord], stream: BinaryIO, outline: Outline) -> list[str]:
    """Every source term, with the preferred translation of its kind. DeepL refuses a repeated source term."""
    losses = Losses(
        "A DeepL glossary holds only term pairs: no statuses, inflections, frequencies, definitions or notes."
    )
    written: dict[str, str] = {}
    size = 0
    for whole in outline.views(concepts):
        if not (concept := _for_machines(whole, losses)):
            continue
        best = [(term, like_pairs(concept, term, outline.pair)[:1]) for term in concept.source_terms]
        used = [pair[2] for _, pairs in best for pair in pairs]
        for term in concept.target_terms:
            if term not in used:
                losses.add("Translations left out, since DeepL takes only the preferred one", term.text)
        for term, pairs in best:
            text, translation = map(losses.one_line, pairs[0][:2] if pairs else (term.text, ""))
            if not text:
                continue
            if not translation:
                losses.add(_why_untranslated(concept), text)
            elif max(len(text.encode()), len(translation.encode())) > DEEPL_TERM_BYTES:
                losses.add(f"Entries left out, since they pass DeepL's limit of {DEEPL_TERM_BYTES:,} bytes", text)
            elif text not in written:
                written[text] = translation
                line = f"{text}\t{translation}\n".encode()
                stream.write(line)
                size += len(line)
            elif written[text] != translation:
                losses.add("Source terms in two concepts, kept with the first one's translation", text)
    too_large = (
        ["The file is larger than the 10 MB that DeepL accepts. Narrow the filter."] if size > DEEPL_FILE_BYTES else []
    )
    return losses.in_words() + too_large


def write_omegat(concepts: Iterable[ConceptRecord], stream: BinaryIO, outline: Outline) -> list[str]:
    """OmegaT offers every translation that it is given, so deprecated ones are only named in the comment."""
    losses = Losses(
        "An OmegaT glossary has no inflections or frequencies; statuses, definitions and notes go in its comments."
    )
    stream.write(OMEGAT_FIRST_LINE)
    for concept in outline.views(concepts):
        avoided = ", ".join(term.text for term in concept.target_terms if term.status == "deprecated")
        about = [f"Avoid: {avoided}" if avoided else "", *(getattr(concept, name) for name in TEXT_FIELDS)]
        for term in concept.source_terms:
            pairs = like_pairs(concept, term, outline.pair)
            if _one_line(term.text).startswith("#"):
                losses.add("Source terms left out, since OmegaT skips a line that starts with #", term.text)
                continue
            if not pairs:
                losses.add(_why_untranslated(concept), term.text)
            for text, translation, chosen in pairs:
                is_marked = chosen and chosen.status == "preferred" and len(pairs) > 1
                mark = "Do not translate" if term.do_not_translate else "Preferred" if is_marked else ""
                cells = [
                    losses.one_line(text),
                    losses.one_line(translation),
                    _one_line("; ".join(filter(None, [mark, *about]))),
                ]
                if cells[0]:
                    stream.write("\t".join(cells).rstrip("\t").encode() + b"\n")
    return losses.in_words()


def write_solr(concepts: Iterable[ConceptRecord], stream: BinaryIO, outline: Outline) -> list[str]:
    """One equivalence for each concept, led by the preferred source term. People search for deprecated terms too."""
    losses = Losses("A synonyms file holds only terms: no languages, statuses, frequencies, definitions or notes.")
    rules = 0
    for concept in outline.views(concepts):
        terms = [
            term for side in (concept.source_terms, concept.target_terms) for term in (*by_preference(side), *side)
        ]
        forms = dict.fromkeys([term.text for term in terms] + [form for term in terms for form in term.inflections])
        texts = []
        for text in dict.fromkeys(filter(None, map(losses.one_line, forms))):
            if any(map(str.isalnum, text)):
                texts.append(text)
            else:
                losses.add("Terms left out, since an analyser would remove all of them and refuse the file", text)
        if len(texts) > 1:
            rules += 1
            stream.write(", ".join(SOLR_SPECIAL.sub(r"\\\g<0>", text) for text in texts).encode() + b"\n")
        elif texts:
            losses.add("Terms left out, since they have no different synonym or translation", texts[0])
    too_many = [f"Elasticsearch 8.18 takes only {SOLR_API_RULES:,} rules in a synonyms set. Load these as a file."]
    return losses.in_words() + (too_many if rules > SOLR_API_RULES else [])


def _why_untranslated(concept: PairView) -> str:
    cause = "all their translations are deprecated" if concept.target_terms else "they await a translation"
    return f"Source terms left out, since {cause}"


def _one_line(text: str) -> str:
    return CONTROLS.sub(" ", text).strip()
