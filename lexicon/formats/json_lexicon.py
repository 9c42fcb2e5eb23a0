"""The lexicon as JSON: every field of every concept."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any, BinaryIO

from lexicon.formats import limits
from lexicon.formats.concepts import TEXT_FIELDS, check_term_count, forms, is_reversed, reverse_concept
from lexicon.formats.files import InputFile
from lexicon.formats.records import (
    ORIGINS,
    PARTS_OF_SPEECH,
    STATUSES,
    ConceptRecord,
    NoRowsError,
    PairRecord,
    ReadOptions,
    Report,
    TermRecord,
)
from lexicon.formats.text import choose_encoding, text_chunks
from mlcore.errors import InputError

FORMAT = "termloom-lexicon"
VERSION = 1


def write_json(concepts: Iterable[ConceptRecord], stream: BinaryIO, source: str, target: str, title: str) -> list[str]:
    about = {"format": FORMAT, "version": VERSION, "title": title, "source": source, "target": target}
    stream.write(json.dumps(about, ensure_ascii=False)[:-1].encode() + b', "concepts": [')
    for count, concept in enumerate(concepts):
        stream.write((b",\n" if count else b"\n") + json.dumps(asdict(concept), ensure_ascii=False).encode())
    stream.write(b"\n]}\n")
    return []


def read_json(file: InputFile, options: ReadOptions, report: Report) -> Iterator[ConceptRecord | None]:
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
    swap = is_reversed(file.name, codes, options)
    for number, entry in enumerate(lexicon["concepts"], 1):
        where = f"{file.name}, concept {number}"
        try:
            concept = _concept(entry)
        except ValueError as error:
            raise InputError(f"{where}: {error}. Mend it, or export the lexicon again.") from error
        check_term_count(max(len(concept.source_terms), len(concept.target_terms)), where)
        if concept.source_terms or concept.target_terms:
            yield reverse_concept(concept) if swap else concept
        else:
            report.skip("a concept with no terms", where)
            yield None


def _concept(entry: Any) -> ConceptRecord:
    sources, targets = (tuple(map(_term, _list(entry, side))) for side in ("source_terms", "target_terms"))
    pairs = tuple(map(_pair, _list(entry, "pairs")))
    source_forms, target_forms = forms(sources), forms(targets)
    if any(pair.source not in source_forms or pair.target not in target_forms for pair in pairs):
        raise ValueError("a pair has a side that is not among the concept's terms")
    _choice(entry, "part_of_speech", ("", *PARTS_OF_SPEECH), "")
    return ConceptRecord(
        _text(entry, "id"), sources, targets, pairs, **{name: _text(entry, name) for name in TEXT_FIELDS}
    )


def _term(entry: Any) -> TermRecord:
    if not _text(entry, "text").strip():
        raise ValueError("a term has no text")
    return TermRecord(entry["text"], _choice(entry, "status", STATUSES, "admitted"), _texts(entry, "inflections"))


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
        raise ValueError(f"{name} is not {({str: 'text', list: 'a list', int: 'a count'})[kind]}")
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
