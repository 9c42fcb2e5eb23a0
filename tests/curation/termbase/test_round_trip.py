import json
from dataclasses import asdict

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexicon.formats.glossaries.concepts import forms, reverse_concept
from lexicon.formats.records import ORIGINS, PARTS_OF_SPEECH, STATUSES, PairRecord, PairView, TermRecord
from lexicon.formats.writers.catalogue import FORMATS
from lexicon.projects.configuration import create_project
from tests.fixtures.concepts import concept_records, exported, import_glossary
from tests.fixtures.projects import import_file

AWKWARD = [
    "=SUM(A1)", "-fPIC", "#define", "@property", "'=quoted", 'say "hi", twice', "<b>", "&amp;", "&", "a | b; c",
    "back\\", "مفتاح", "\u200fמפתח", "007", "1e3", "TRUE", "true", "a\nb", "a  b", "ｻｰﾊﾞｰ", "サーバー", "key", "keys",
    "😀",
]  # fmt: skip
TEXT = st.sampled_from(AWKWARD) | st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=6)
STORED_ORIGINS = [origin for origin in ORIGINS if origin != "inferred"]


@st.composite
def lexicons(draw):
    concepts = []
    for concept_id in draw(st.lists(TEXT, min_size=1, max_size=3, unique=True)):
        sides = []
        for _ in range(2):
            first, *others = draw(st.lists(TEXT, min_size=1, max_size=4, unique=True))
            count = draw(st.integers(0, len(others)))
            statuses = sorted((draw(st.sampled_from(STATUSES)) for _ in others[count:]), key=STATUSES.index)
            sides.append(
                (TermRecord(first, "preferred", tuple(others[:count])), *map(TermRecord, others[count:], statuses))
            )
        ends = st.lists(st.tuples(*(st.sampled_from(sorted(forms(side))) for side in sides)), max_size=3, unique=True)
        about = st.tuples(
            st.sampled_from(STORED_ORIGINS), st.none() | st.integers(0, 10**12), st.just(("V",)) | st.just(())
        )
        pairs = [PairRecord(*pair, *draw(about)) for pair in draw(ends)]
        pairs.sort(key=lambda pair: (pair.origin != "seed", -(pair.frequency or 0)))
        fields = {name: draw(st.just("") | TEXT) for name in ("definition", "subject", "note", "example")}
        speech = draw(st.sampled_from(["", *PARTS_OF_SPEECH]))
        concepts.append(PairView(concept_id, *sides, tuple(pairs), part_of_speech=speech, **fields))
    return concepts


@pytest.mark.parametrize("format", ["csv", "xlsx", "tbx2", "tbx3", "json"])
@settings(max_examples=10, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(lexicon=lexicons(), reverse=st.booleans(), same_direction=st.booleans())
def test_export_then_import_gives_the_same_concepts(db, tmp_path, format, lexicon, reverse, same_direction):
    with transaction.atomic():
        first = create_project("first", "fr", "en")
        second = create_project("second", *(("fr", "en") if same_direction else ("en", "fr")))
        content = {"format": "termloom-lexicon", "version": 1, "source": "fr", "target": "en"}
        import_glossary(first, tmp_path, json.dumps(content | {"concepts": list(map(asdict, lexicon))}), "start.json")
        path = tmp_path / f"export.{FORMATS[format].extension}"
        path.write_bytes(exported(first, format=format, reverse=reverse))
        import_file(second, "glossary", path)
        assert list(concept_records(second)) == (lexicon if same_direction else list(map(reverse_concept, lexicon)))
        assert "0 new, 0 updated" in import_file(first, "glossary", path).report["notes"][0]
        assert list(concept_records(first)) == lexicon
        transaction.set_rollback(True)
