"""What the readers and writers of concepts share."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

from lexicon.formats import limits
from lexicon.formats.glossaries.vocabulary import part_of_speech_of
from lexicon.formats.language_codes import missing_languages, side_closeness
from lexicon.formats.records import (
    ConceptRecord,
    LanguageRecord,
    NoRowsError,
    PairRecord,
    PairView,
    ReadOptions,
    TermRecord,
)
from mlcore.errors import InputError
from mlcore.languages.keys import letters_key, normalized

ALL_PAIRS_UP_TO = 2500
GROUPED_DIGITS = re.compile(r"[1-9][0-9]{0,2}(?:[,. '][0-9]{3}){1,5}")
DECIMAL = re.compile(r"[0-9]{1,19}(?:[.,][0-9]{1,15})?(?:[eE]\+?[0-9]{1,2})?")
TEXT_FIELDS = ("definition", "subject", "part_of_speech", "note", "example")
CONCEPT_FIELDS = (*TEXT_FIELDS, "source_definition", "target_definition")
TERM_FLAGS = ("case_sensitive", "do_not_translate")
RARE_FLAGS = ("no_machine_translation", "proposed")
"""A table has a column for one of these only if a term has it."""
TERM_FIELDS = ("term_type", "part_of_speech", "gender", "usage_note", "reference", "example", *TERM_FLAGS)


def implied_pairs(sources: Sequence[TermRecord], targets: Sequence[TermRecord]) -> tuple[PairRecord, ...]:
    """Each term with each translation or, in a very large concept, with the first only."""
    if len(sources) * len(targets) <= ALL_PAIRS_UP_TO:
        return tuple(PairRecord(source.text, target.text) for source in sources for target in targets)
    return implied_pairs(sources[:1], targets) + implied_pairs(sources[1:], targets[:1])


def check_term_count(count: int, where: str) -> None:
    if count > limits.CONCEPT_TERMS:
        raise InputError(
            f"{where}: one concept has more than the limit of {limits.CONCEPT_TERMS:,} terms in a language. "
            "Give different concepts different ids."
        )


def forms(terms: Iterable[TermRecord]) -> dict[str, TermRecord]:
    """The term that each text or inflection belongs to."""
    terms = list(terms)[::-1]
    return {form: term for term in terms for form in term.inflections} | {term.text: term for term in terms}


def by_preference(terms: Iterable[TermRecord]) -> list[TermRecord]:
    """The terms that may be used, the preferred first."""
    return sorted((term for term in terms if term.status != "deprecated"), key=lambda term: term.status != "preferred")


def _inherited(concept: PairView, *, even_deprecated: bool = False) -> dict[str, str]:
    """What is said of a deprecated term, such as "Never use", does not hold for the concept."""
    terms = concept.source_terms + concept.target_terms
    usable = [term for term in terms if even_deprecated or term.status != "deprecated"]
    found = {
        "definition": concept.source_definition or concept.target_definition,
        "part_of_speech": next((term.part_of_speech for term in terms if term.part_of_speech), ""),
        "note": "\n".join(dict.fromkeys(term.usage_note for term in usable if term.usage_note)),
        "example": next((term.example for term in usable if term.example), ""),
    }
    return {name: text for name, text in found.items() if text}


def inheriting(concept: PairView) -> PairView:
    """With what its languages and terms say wherever the concept itself is silent."""
    lacking: dict[str, Any] = {name: text for name, text in _inherited(concept).items() if not getattr(concept, name)}
    return replace(concept, **lacking) if lacking else concept


def own_part(concept: PairView) -> PairView:
    """The reverse of `inheriting`. Stored exports and snapshots may have inherited from deprecated terms too."""
    stated = {extra.gives for extra in concept.extras}
    found = {*_inherited(concept).items(), *_inherited(concept, even_deprecated=True).items()}
    same: dict[str, Any] = {name: "" for name, text in found if getattr(concept, name) == text and name not in stated}
    return replace(concept, **same) if same else concept


def changed(concept: PairView, **values: Any) -> PairView:
    """`replace`, for a change to what the concept may inherit from."""
    return inheriting(replace(own_part(concept), **values))


def concept_of(identifier: str, source: LanguageRecord, target: LanguageRecord, **values: Any) -> PairView:
    for side, language in (("source", source), ("target", target)):
        values |= {f"{side}_definition": language.definition, f"{side}_extras": language.extras}
    return inheriting(PairView(identifier, source.terms, target.terms, **values))


def languages_of(concept: PairView, source: str, target: str) -> list[LanguageRecord]:
    """The source, the target, then the others."""
    return [
        LanguageRecord(source, concept.source_terms, concept.source_definition, concept.source_extras),
        LanguageRecord(target, concept.target_terms, concept.target_definition, concept.target_extras),
        *concept.other_languages,
    ]


def pairs_between(concept: ConceptRecord, source: str, target: str) -> tuple[PairRecord, ...]:
    """In this direction, and without their languages."""
    return tuple(
        PairRecord(
            *((p.source, p.target) if p.languages[0] == source else (p.target, p.source)),
            p.origin,
            p.frequency,
            p.labels,
        )
        for p in concept.pairs
        if p.languages in ((source, target), (target, source))
    )


def pair_view(concept: ConceptRecord, source: str, target: str) -> PairView:
    first, second = concept.language(source), concept.language(target)
    others: dict[tuple[str, ...], list[PairRecord]] = {}
    for pair in concept.pairs:
        if pair.languages not in ((source, target), (target, source)):
            others.setdefault(pair.languages, []).append(pair)
    stated = (
        pairs
        for codes, pairs in others.items()
        if {replace(pair, languages=()) for pair in pairs} != set(implied_pairs(*map(concept.terms, codes)))
    )
    return concept_of(
        concept.id,
        first,
        second,
        pairs=pairs_between(concept, source, target),
        extras=concept.extras,
        other_languages=tuple(each for each in concept.languages if each.code not in (source, target) and each.terms),
        other_pairs=tuple(pair for pairs in stated for pair in pairs),
        **{name: getattr(concept, name) for name in TEXT_FIELDS},
    )


def from_view(view: PairView, source: str, target: str) -> ConceptRecord:
    """The reverse of `pair_view`."""
    view = own_part(view)
    languages = (each for each in languages_of(view, source, target) if each.terms or each.definition or each.extras)
    pairs = (*(replace(pair, languages=(source, target)) for pair in view.pairs), *view.other_pairs)
    fields = {name: getattr(view, name) for name in TEXT_FIELDS}
    return ConceptRecord(view.id, tuple(languages), pairs, extras=view.extras, **fields)


def relabelled(concept: ConceptRecord, codes: Mapping[str, str]) -> ConceptRecord:
    if not any(each.code in codes for each in concept.languages):
        return concept
    languages = tuple(replace(each, code=codes.get(each.code, each.code)) for each in concept.languages)
    pairs = (replace(pair, languages=tuple(codes.get(code, code) for code in pair.languages)) for pair in concept.pairs)
    return replace(concept, languages=languages, pairs=tuple(pairs))


def edited(concept: ConceptRecord, stored: ConceptRecord) -> ConceptRecord:
    """Where a concept's rows disagree, the one text that the stored concept does not have is somebody's edit."""
    unchanged = {getattr(stored, name) for name in TEXT_FIELDS} | {
        text
        for each in stored.languages
        for text in (each.definition, *(t.usage_note for t in each.terms), *(t.example for t in each.terms))
    }
    for name, code, texts in concept.clashes:
        if len(new := [text for text in texts if text not in unchanged]) == 1:
            change: dict[str, Any] = {name: part_of_speech_of(new[0]) if name == "part_of_speech" else new[0]}
            languages = tuple(replace(each, **change) if each.code == code else each for each in concept.languages)
            concept = replace(concept, languages=languages) if code else replace(concept, **change)
    return concept


def has_terms(concept: PairView) -> bool:
    return bool(concept.source_terms or concept.target_terms or concept.other_languages)


def with_shared_part_of_speech(concept: PairView, *, on_every_term: bool = False) -> PairView:
    """A part of speech that its terms agree on is the concept's."""
    stated = {term.part_of_speech for term in concept.source_terms + concept.target_terms}
    if (stated if on_every_term else stated - {""}) != {concept.part_of_speech} or not concept.part_of_speech:
        return concept
    sources, targets = (
        tuple(replace(term, part_of_speech="") for term in terms)
        for terms in (concept.source_terms, concept.target_terms)
    )
    return replace(concept, source_terms=sources, target_terms=targets)


def reverse_concept(concept: PairView) -> PairView:
    swapped = {
        f"{side}_{name}": getattr(concept, f"{other}_{name}")
        for side, other in (("source", "target"), ("target", "source"))
        for name in ("terms", "definition", "extras")
    }
    pairs = tuple(replace(pair, source=pair.target, target=pair.source) for pair in concept.pairs)
    return changed(concept, pairs=pairs, **swapped)


def is_reversed(name: str, codes: tuple[str, str], options: ReadOptions) -> bool:
    """Whether an export that names its languages was written in the other direction."""
    first, second = (side_closeness(code, options) for code in codes)
    straight, crossed = first[0] * second[1], first[1] * second[0]
    if not straight and not crossed and options.check_languages:
        raise NoRowsError(missing_languages(name, list(codes), options))
    return options.reverse if straight == crossed else crossed > straight


def join_items(items: Iterable[str], separator: str = "|") -> str:
    """A list in one cell or note. A backslash keeps a separator literal."""
    return f" {separator} ".join(item.replace("\\", "\\\\").replace(separator, "\\" + separator) for item in items)


def split_items(text: str, separator: str = "|") -> list[str]:
    items = [[""]]
    for piece in re.split(rf"(\\.|{re.escape(separator)})", text, flags=re.DOTALL):
        if piece == separator:
            items.append([])
        else:
            items[-1].append(piece[1] if len(piece) == 2 and piece[0] == "\\" else piece)
    return ["".join(item).strip() for item in items] if text.strip() else []


def whole_number(text: str) -> int | None:
    """A count as a spreadsheet may show it: `1200`, `1,200`, `1 200`, `1200.0` or `1.2E+03`."""
    text = normalized(text[:40])
    if GROUPED_DIGITS.fullmatch(text):
        return int(letters_key(text))
    if not DECIMAL.fullmatch(text):
        return None
    number = Decimal(text.replace(",", "."))
    return int(number) if number == int(number) and number < 2**63 else None
