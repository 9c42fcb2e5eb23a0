"""The lexicon as JSON: every field of every concept."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lexicon.formats import limits
from lexicon.formats.files import InputFile
from lexicon.formats.glossaries.categories import TBX_NAMES
from lexicon.formats.glossaries.concepts import (
    CONCEPT_FIELDS,
    RARE_FLAGS,
    TERM_FIELDS,
    TERM_FLAGS,
    TEXT_FIELDS,
    check_term_count,
    forms,
    from_view,
    has_terms,
    implied_pairs,
    inheriting,
    is_reversed,
    pair_view,
    reverse_concept,
)
from lexicon.formats.glossaries.tbx import TYPED
from lexicon.formats.language_codes import choose_sides
from lexicon.formats.records import (
    GENDERS,
    ORIGINS,
    PARTS_OF_SPEECH,
    STATUSES,
    TERM_TYPES,
    ConceptRecord,
    Extra,
    LanguageRecord,
    NoRowsError,
    PairRecord,
    PairView,
    ReadOptions,
    Report,
    TermRecord,
)
from lexicon.formats.text import choose_encoding, text_chunks
from mlcore.errors import InputError

FORMAT = "termloom-lexicon"
VERSION = 1
CHOICES = {"term_type": TERM_TYPES, "part_of_speech": PARTS_OF_SPEECH, "gender": GENDERS}
ALWAYS_WRITTEN = {
    PairView: {"id", "source_terms", "target_terms", "pairs", *TEXT_FIELDS},
    TermRecord: {"text", "status", "inflections"},
    PairRecord: {"source", "target", "origin", "frequency", "labels"},
    LanguageRecord: {"code", "terms"},
    Extra: {"name", "value", "element"},
}


def plain(value: Any) -> Any:
    """Records as JSON's types, without the empty fields that most of them have."""
    if always := ALWAYS_WRITTEN.get(type(value)):
        return {name: plain(part) for name, part in vars(value).items() if part or name in always}
    return [plain(part) for part in value] if isinstance(value, tuple) else value


def read_json(file: InputFile, options: ReadOptions, report: Report) -> Iterator[PairView | None]:
    text = "".join(text_chunks(file, choose_encoding(file, options, report), limits.JSON_BYTES))
    if sum(map(text.count, ",[{")) > limits.JSON_VALUES:
        raise InputError(
            f"{file.name} has more than the limit of {limits.JSON_VALUES:,} JSON values. Export it as TBX."
        )
    try:
        lexicon = json.loads(text)
    except json.JSONDecodeError as error:
        raise file.error(error.lineno, f"the JSON is broken or cut short ({error.msg}). Export it again.") from error
    except (RecursionError, ValueError) as error:
        raise InputError(f"{file.name} nests too deeply, or holds an overlong number. Export it again.") from error
    if (
        not isinstance(lexicon, dict)
        or lexicon.get("format") != FORMAT
        or not isinstance(lexicon.get("concepts"), list)
    ):
        raise NoRowsError(
            f"{file.name} is JSON, but not a lexicon that Termloom exported. Give TBX, CSV or XLSX instead."
        )
    if lexicon.get("version") != VERSION:
        raise InputError(
            f"{file.name} is not in version {VERSION} of the format. Upgrade Termloom, or export it as TBX."
        )
    codes = (str(lexicon.get("source")), str(lexicon.get("target")))
    for code in codes:
        report.name_language(code)
    wanted = _wanted_languages(codes, lexicon["concepts"], options)
    for code in wanted or ():
        report.name_language(code)
    swap = not wanted and is_reversed(file.name, codes, options)
    for number, entry in enumerate(lexicon["concepts"], 1):
        where = f"{file.name}, concept {number}"
        try:
            concept = concept_from(entry)
        except ValueError as error:
            raise InputError(f"{where}: {error}. Mend it, or export the lexicon again.") from error
        check_term_count(max(len(concept.source_terms), len(concept.target_terms)), where)
        if has_terms(concept):
            concept = _seen_between(from_view(concept, *codes), *wanted) if wanted else concept
            yield reverse_concept(concept) if swap else concept
        else:
            report.skip("a concept with no terms", where)
            yield None


def _wanted_languages(codes: tuple[str, str], entries: list[Any], options: ReadOptions) -> tuple[str, str] | None:
    """The file's codes for the project's two languages, if one of them is among its further ones."""
    lists = (entry.get("other_languages") for entry in entries if isinstance(entry, dict))
    others = (each for found in lists if isinstance(found, list) for each in found if isinstance(each, dict))
    every = list(dict.fromkeys([*codes, *(str(each.get("code")) for each in others)]))
    source, target = choose_sides(every, options)
    return None if source is None or target is None or max(source, target) < 2 else (every[source], every[target])


def _seen_between(concept: ConceptRecord, source: str, target: str) -> PairView:
    view = pair_view(concept, source, target)
    return view if view.pairs else replace(view, pairs=implied_pairs(view.source_terms, view.target_terms))


def concept_from(entry: Any) -> PairView:
    """The reverse of `plain`. Raises ValueError."""
    sources, targets = (tuple(map(_term, _list(entry, side))) for side in ("source_terms", "target_terms"))
    pairs = tuple(map(_pair, _list(entry, "pairs")))
    source_forms, target_forms = forms(sources), forms(targets)
    if any(pair.source not in source_forms or pair.target not in target_forms for pair in pairs):
        raise ValueError("a pair has a side that is not among the concept's terms")
    _choice(entry, "part_of_speech", ("", *PARTS_OF_SPEECH), "")
    fields: dict[str, Any] = {name: _text(entry, name) for name in CONCEPT_FIELDS} | carried_from(entry)
    other_pairs = tuple(
        replace(_pair(each), languages=_texts(each, "languages")) for each in _list(entry, "other_pairs")
    )
    if any(len(pair.languages) != 2 for pair in other_pairs):
        raise ValueError("one of the other pairs does not name two languages")
    return inheriting(PairView(_text(entry, "id"), sources, targets, pairs, other_pairs=other_pairs, **fields))


def carried_from(entry: Any) -> dict[str, Any]:
    """The languages and fields that a concept only carries, as arguments of its record."""
    carried = {name: extras_from(_list(entry, name)) for name in ("extras", "source_extras", "target_extras")}
    return carried | {"other_languages": tuple(map(_language, _list(entry, "other_languages")))}


def extras_from(entries: list[Any], *, are_parts: bool = False) -> tuple[Extra, ...]:
    if are_parts and any(_list(entry, "parts") for entry in entries):
        raise ValueError("a part of a field has parts")
    if not all(_text(entry, "name").strip() for entry in entries):
        raise ValueError("a field has no name")
    elements = (*sorted(TYPED), "note", "date")
    return tuple(
        Extra(
            entry["name"],
            _text(entry, "value"),
            _choice(entry, "element", elements if are_parts else ("", *elements), ""),
            _text(entry, "target"),
            extras_from(_list(entry, "parts"), are_parts=True),
            _choice(entry, "gives", ("", *TBX_NAMES), ""),
        )
        for entry in entries
    )


def _language(entry: Any) -> LanguageRecord:
    if not (terms := tuple(map(_term, _list(entry, "terms")))):
        raise ValueError("one of the other languages has no terms")
    return LanguageRecord(_text(entry, "code"), terms, _text(entry, "definition"), extras_from(_list(entry, "extras")))


def _detail(entry: Any, name: str) -> str | bool:
    if name in CHOICES:
        return _choice(entry, name, ("", *CHOICES[name]), "")
    return _value(entry, name, bool, False) if name in (*TERM_FLAGS, *RARE_FLAGS) else _text(entry, name)


def _term(entry: Any) -> TermRecord:
    if not _text(entry, "text").strip():
        raise ValueError("a term has no text")
    details: dict[str, Any] = {name: _detail(entry, name) for name in (*TERM_FIELDS, *RARE_FLAGS) if name in entry}
    status, extras = _choice(entry, "status", STATUSES, "admitted"), extras_from(_list(entry, "extras"))
    return TermRecord(entry["text"], status, _texts(entry, "inflections"), extras=extras, **details)


def _pair(entry: Any) -> PairRecord:
    frequency = _value(entry, "frequency", int, None)
    if frequency is not None and (isinstance(frequency, bool) or not 0 <= frequency < 2**63):
        raise ValueError("frequency is not a count")
    origin = _choice(entry, "origin", ORIGINS, "imported")
    return PairRecord(_text(entry, "source"), _text(entry, "target"), origin, frequency, _texts(entry, "labels"))


def _value(entry: Any, name: str, kind: type, default: Any) -> Any:
    if not isinstance(entry, dict):
        raise ValueError("a concept, term or pair is not a JSON object")
    value = entry.get(name)
    if value is not None and not isinstance(value, kind):
        raise ValueError(
            f"{name} is not {({str: 'text', list: 'a list', int: 'a count', bool: 'true or false'})[kind]}"
        )
    return default if value is None else value


def _text(entry: Any, name: str) -> str:
    text = _value(entry, name, str, "")
    if "\0" in text or text.encode(errors="replace").decode() != text:
        raise ValueError(f"{name} holds a null character or half a surrogate pair")
    return text


def _list(entry: Any, name: str) -> list[Any]:
    return _value(entry, name, list, [])


def _texts(entry: Any, name: str) -> tuple[str, ...]:
    return tuple(_text({name: item}, name) for item in _list(entry, name))


def _choice(entry: Any, name: str, choices: tuple[str, ...], default: str) -> str:
    value = _text(entry, name) or default
    if value not in choices:
        raise ValueError(f"{name} is not one of {', '.join(filter(None, choices))}")
    return value
