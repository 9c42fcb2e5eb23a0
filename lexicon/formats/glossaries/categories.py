"""Other tools' names for what a term base holds, and keeping the rest of their fields beside ours."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from lexicon.formats.glossaries.vocabulary import (
    GENDER_WORDS,
    PROPOSED_WORDS,
    STATUS_WORDS,
    TYPE_WORDS,
    by_word,
    is_verdict,
    part_of_speech_of,
    status_of,
    truth_of,
)
from lexicon.formats.records import Extra
from mlcore.languages.keys import letters_key

TBX_NAMES = {
    "status": ("termNote", "administrativeStatus"),
    "term_type": ("termNote", "termType"),
    "part_of_speech": ("termNote", "partOfSpeech"),
    "gender": ("termNote", "grammaticalGender"),
    "usage_note": ("note", "note"),
    "reference": ("admin", "source"),
    "example": ("descrip", "context"),
    "definition": ("descrip", "definition"),
    "subject": ("descrip", "subjectField"),
    "note": ("note", "note"),
}
"""The element and the category that TBX-Basic has for each field."""


LANGUAGE_NAMES = by_word(
    definition="definition def description meaning 定義 définition definición definizione определение "
    "definição definitie definicja beschreibung explanation 定义 说明 説明 정의"
)
CONCEPT_NAMES = LANGUAGE_NAMES | by_word(
    definition="conceptdefinition",
    subject="subjectfield subject domain domains entrysubject entrydomain conceptdomain 分野 domaine "
    "fachgebiet sachgebiet dominio",
    note="note conceptnote entrynote",
    part_of_speech="partofspeech",
    example="context",
)
TERM_NAMES = by_word(
    status="administrativestatus normativeauthorization usagestatus termstatus status approved "
    "evaluation statut estado stato статус ステータス 状态",
    term_type="termtype type",
    part_of_speech="partofspeech pos 品詞 wortart",
    gender="grammaticalgender gender genus genre",
    usage_note="note notes usagenote comment comments translatorcomments 備考 コメント commentaire "
    "remark remarks remarque remarques anmerkung anmerkungen bemerkung hinweis kommentar nota notas comentario "
    "opmerking uwagi примечание комментарий 备注 비고",
    reference="source reference quelle",
    example="context example termexample exampleofuse usage 例文 exemple beispiel kontext ejemplo",
)
DENIALS = ("approved", "allowed", "accepted", "freigegeben", "erlaubt", "approuvé", "aprobado")
"""Flags that ban a term when they are false."""
FLAGS: dict[str, tuple[str, str | bool]] = {
    **{word: ("status", status) for word, status in STATUS_WORDS.items() if status != "admitted" and word != "avoid"},
    **dict.fromkeys(DENIALS, ("status", "deprecated")),
    "case": ("case_sensitive", True),
    "casesensitive": ("case_sensitive", True),
    "donottranslate": ("do_not_translate", True),
    "untranslatable": ("do_not_translate", True),
    "translatable": ("do_not_translate", False),
    "translationneeded": ("do_not_translate", False),
    "nontranslatable": ("do_not_translate", True),
    "dnt": ("do_not_translate", True),
    "nomachinetranslation": ("no_machine_translation", True),
    "proposed": ("proposed", True),
}
"""The field that each sets, and its value when the flag is true."""
PICKLISTS: dict[str, Callable[[str], str]] = {
    "status": status_of,
    "part_of_speech": part_of_speech_of,
    "gender": lambda word: GENDER_WORDS.get(letters_key(word), ""),
    "term_type": lambda word: TYPE_WORDS.get(letters_key(word), ""),
}
NOTES = ("note", "usage_note")
STEM_MARK = re.compile(r"(?<=\w)[|*](?![|*])|(?<![\w*])\*(?=\w)")
name_key = lru_cache(maxsize=4096)(letters_key)


def _is_raised(flag: Extra) -> bool | None:
    truth = truth_of(flag.value)
    return truth if truth is None else truth != (name_key(flag.name) in DENIALS)


def without_stem_marks(text: str) -> str:
    """memoQ and Phrase mark where a stem ends, as in `data|base` and `base* de données`."""
    return STEM_MARK.sub("", text)


def _flagged(extra: Extra) -> tuple[str, Any]:
    """What a flag says. A term that is not forbidden has no status yet."""
    (field, value), truth = FLAGS[name_key(extra.name)], _is_raised(extra)
    if truth is None:
        return field, ""
    return field, (truth == value if isinstance(value, bool) else value if truth else "")


def _is_proposal(extra: Extra) -> bool:
    return TERM_NAMES.get(name_key(extra.name)) == "status" and name_key(extra.value) in PROPOSED_WORDS


def is_understood(extra: Extra) -> bool:
    """Whether a term's field was wholly read into ours, so that a table's column need not be kept."""
    name = name_key(extra.name)
    if _is_proposal(extra) or (TERM_NAMES.get(name) == "status" and status_of(extra.value)):
        return True
    if name in FLAGS:
        return truth_of(extra.value) is not None or bool(extra.gives)
    if extra.gives == "part_of_speech":
        return part_of_speech_of(extra.value) != "other" or name_key(extra.value) == "other"
    return bool(extra.gives)


def _read(field: str, givers: Sequence[Extra]) -> str:
    return PICKLISTS[field](givers[0].value) if field in PICKLISTS else "\n".join(extra.value for extra in givers)


def is_as_we_write(field: str, extra: Extra) -> bool:
    is_same_word = field not in PICKLISTS or (
        letters_key(extra.value).removesuffix("termadmnsts") == letters_key(PICKLISTS[field](extra.value))
    )
    return is_same_word and not extra.parts and (extra.element, extra.name) == TBX_NAMES[field]


def _givers(field: str, found: list[Extra]) -> list[Extra]:
    """TBX's own category wins over another name for it, and a ban over an approval."""
    standard = [extra for extra in found if extra.name == TBX_NAMES[field][1]]
    if field in NOTES:
        return found
    if field == "status" and not standard:
        return [extra for extra in found if status_of(extra.value) != "admitted"][:1]
    return (standard or found)[:1]


def field_of(name: str, value: str, names: Mapping[str, str]) -> str:
    """A term base's owner names its fields, so "forbidden" on a term is a status under any name but a note's."""
    field = names.get(name_key(name), "")
    return "status" if "status" in names and field in ("", "example", "term_type") and is_verdict(value) else field


def interpret(fields: Iterable[Extra], names: Mapping[str, str]) -> tuple[dict[str, Any], tuple[Extra, ...]]:
    """The values that these fields give ours, and the fields that writing ours would not bring back."""
    fields, found = list(fields), defaultdict(list)
    for extra in fields:
        field = field_of(extra.name, extra.value, names)
        if field and extra.element not in ("ref", "xref") and _read(field, [extra]):
            found[field].append(extra)
    values: dict[str, Any] = {}
    gives: dict[int, str] = {}
    for field, extras in found.items():
        if givers := _givers(field, extras):
            values[field] = _read(field, givers)
            is_misplaced = names is CONCEPT_NAMES and field in ("example", "part_of_speech")  # ours go on terms
            is_plain = len(givers) == 1 and is_as_we_write(field, givers[0]) and not is_misplaced
            gives |= {id(extra): "" if is_plain else field for extra in givers}
    if names is TERM_NAMES:
        flagged = [_flagged(extra) for extra in fields if name_key(extra.name) in FLAGS]
        flagged += [("proposed", True) for extra in fields if _is_proposal(extra)]
        for field, value in sorted(flagged, key=lambda flag: flag[1] == "deprecated"):
            if value:
                values[field] = value
    kept = (replace(extra, gives=gives[id(extra)]) if id(extra) in gives else extra for extra in fields)
    return values, tuple(each for extra, each in zip(fields, kept, strict=True) if gives.get(id(extra)) != "")


def current_extras(extras: Sequence[Extra], values: Mapping[str, Any]) -> tuple[Extra, ...]:
    """Without those that a change of our `values` has outdated, and with flags that agree with them."""
    fields = {extra.gives for extra in extras} - {""}
    outdated = {name for name in fields if _read(name, [e for e in extras if e.gives == name]) != values.get(name)}
    return tuple(_agreeing(extra, values) for extra in extras if extra.gives not in outdated)


def _agreeing(extra: Extra, values: Mapping[str, Any]) -> Extra:
    field, value = FLAGS.get(name_key(extra.name), ("", ""))
    if field not in values or _is_raised(extra) in (None, values[field] == value):
        return extra
    return replace(extra, value=str(not truth_of(extra.value)).lower())
