"""Other tools' glossaries, imported into a project and exported again."""

from pathlib import Path

import pytest

from lexicon.projects.configuration import create_project
from tests.fixtures.concepts import exported
from tests.fixtures.projects import import_file

CASES = Path(__file__).parents[2] / "fixtures" / "formats" / "cases"


@pytest.mark.parametrize(
    ("name", "format", "has", "lacks"),
    [
        ("weblate-flags.tbx", "deepl", ["folder\tOrdner"], ["Verzeichnis"]),
        ("iate-rows.csv", "deepl", ["gasket\tDichtung", "heat pump\tWärmepumpe"], ["Packung", "engineering"]),
        ("phrase-other-language.csv", "deepl", ["valve\tVentil"], []),
        ("memoq-other-language.csv", "deepl", ["valve\tVentil"], []),
        ("phrase-strings.csv", "json", ['"do_not_translate": true'], []),
        ("iate-rows.csv", "omegat", ["# Glossary in tab-separated format -*- coding: utf-8 -*-\n"], []),
    ],
)
def test_the_export_has_the_terms_to_use(db, name, format, has, lacks):
    import_file(project := create_project("case", "en", "de"), "glossary", CASES / name)
    text = exported(project, format=format).decode()
    assert [part for part in (*has, *lacks) if part in text] == has
