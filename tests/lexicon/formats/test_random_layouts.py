"""Glossary tables made at random, from a fixed seed."""

import os
import random
from contextlib import suppress

from lexicon.formats.glossaries.reader import read_dictionary
from lexicon.formats.glossaries.roles import role_choices
from lexicon.formats.language_codes import language_name
from lexicon.formats.preview import guess_kind
from lexicon.formats.records import Report
from mlcore.errors import InputError
from tests.lexicon.formats.support import options, write
from tests.lexicon.formats.test_glossary_layouts import read

ROUNDS = int(os.environ.get("TERMLOOM_TEST_ROUNDS", "150"))
OTHERS = ["is", "id", "no", "fr", "pt-BR", "zh-Hant", "he", "et", "ms", "be", "cy", "sr-Latn", "as"]
BLOCKS = [
    ("{code}", "TID", "forbidden"),
    ("{name}", "Forbidden", "Note"),
    ("Term [{code}]", "Description [{code}]", "Forbidden [{code}]"),
    ("{code}_forbidden", "{code}"),
    ("Term: {name}", "Forbidden: {name}"),
]


def test_a_ban_falls_on_its_own_term_whatever_the_languages_and_the_way_of_saving():
    chance = random.Random(0)
    for _ in range(ROUNDS):
        codes, block = ["en", "de", *chance.sample(OTHERS, 2)], chance.choice(BLOCKS)
        chance.shuffle(codes)
        case, banned = chance.choice([str, str.upper, str.lower]), chance.choice(codes)
        header = [case(each.format(code=code, name=language_name(code))) for code in codes for each in block]
        row = [
            str(code == banned) if "orbidden" in each else "wörd" if each.startswith(("Term", "{")) else ""
            for code in codes
            for each in block
        ]
        title = chance.choice([[], [["Acme"], []], [["Acme", "2024"]]])
        delimiter, ending = chance.choice(",;\t|"), chance.choice(["\n", "\r\n"])
        text = "".join(delimiter.join(f'"{cell}"' for cell in cells) + ending for cells in [*title, header, row])
        (concept,) = read(text.encode(chance.choice(["utf-8", "utf-8-sig", "utf-16"])))
        found = {each.code: [term.status == "deprecated" for term in each.terms] for each in concept.languages}
        assert found == {code: [code == banned] for code in codes}, text


HEADINGS = (
    "en,de,is,id,No,Term,Term,Source,Target,Translation,Language,Source language,Target language,Concept,Status,"
    "Forbidden,Preferred,Approved,Avoid,de synonyms,Preferred term,fr note,Definition,Context,Term_Info,Ours,,origin,"
    "frequency,source terms,source status,inflections,concept,source,target"
)
CELLS = "valve,Ventil,a|b,,,1,1,2,yes,no,forbidden,en,de,German,preferred; x,A long sentence that says what a valve is"


def test_any_table_is_read_or_refused_with_a_message():
    chance, read_whole = random.Random(0), 0
    roles = [role for role, _ in role_choices(["en", "de"])]
    for _ in range(ROUNDS):
        width = chance.randint(1, 7)
        rows = [chance.choices(HEADINGS.split(","), k=width) for _ in range(chance.choice([0, 1, 1, 1, 2]))]
        rows += [chance.choices(CELLS.split(","), k=width) for _ in range(chance.randint(0, 4))]
        text = "\n".join(map(",".join, rows))
        corrections = chance.choice(
            [{}, {}, {"header": False}, {"header_row": 2}, {"reverse": True}, {"target_column": chance.randrange(4)}]
        )
        corrections["columns"] = [f"{chance.randint(1, width)}={role}" for role in chance.sample(roles, 1)][: width % 2]
        guess_kind(path := write("a.csv", text))
        with suppress(InputError):
            list(read_dictionary(path, options("en de", **corrections), Report()))
        with suppress(InputError):
            for concept in read(text, **corrections):
                assert all(each.code and all(term.text for term in each.terms) for each in concept.languages), text
                assert any(each.terms for each in concept.languages), text
            read_whole += 1
    assert read_whole > ROUNDS / 5
