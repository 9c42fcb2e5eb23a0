import ast
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

from mlcore.moved import MOVED

ROOT = Path(__file__).parents[2]


def test_every_released_path_leads_to_the_moved_thing():
    for old, new in MOVED.items():
        if ":" in old:
            assert resolve_name(old) is resolve_name(new), old
            continue
        own = {name: thing for name, thing in vars(import_module(new)).items() if not name.startswith("_")}
        stayed = {name: thing for name, thing in own.items() if f"{old}:{name}" not in MOVED}
        assert {name: getattr(import_module(old), name) for name in stayed} == stayed


def test_a_moved_module_can_be_imported_in_every_way():
    names = {}
    exec("import curation.seeds\nfrom curation import merging\nfrom curation.members import *", names)

    assert names["curation"].seeds.keep_set.__module__ == "curation.synonyms.seeds"
    assert {names["merging"].merge_sets.__name__, names["add_member"].__name__} == {"merge_sets", "add_member"}
    with pytest.raises(ImportError):
        exec("from curation.seeds import nothing_of_the_kind")


def test_the_product_itself_uses_no_old_path():
    """Import-linter would not see where such an import leads."""
    imported = {
        (path.name, name)
        for package in ("termloom", "curation", "lexicon", "mlcore")
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        for name in (node.module, f"{node.module}.{alias.name}", f"{node.module}:{alias.name}")
    }
    assert {(file, name) for file, name in imported if name in MOVED} == set()
