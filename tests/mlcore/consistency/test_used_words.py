from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.consistency.glossary import Glossary
from mlcore.consistency.replacements import differences, edited, suggested
from mlcore.languages import get_language
from tests.mlcore.consistency.test_checking import findings, kinds, sense


@pytest.mark.parametrize(
    ("language", "term", "listed", "source", "target", "used"),
    [
        (
            "de",
            "provider",
            "Provider",
            "Choose a provider from the list.",
            "Wählen Sie einen Anbieter aus der Liste.",
            ["Anbieter"],
        ),
        ("de", "folder", "Ordner", "Open the folder.", "Öffnen Sie das Verzeichnis.", ["Verzeichnis"]),
        ("de", "folder", "Ordner", "%d folders were moved.", "%d Verzeichnisse wurden verschoben.", ["Verzeichnisse"]),
        ("de", "invoice", "Rechnung", "New In_voice", "Neue _Faktura", ["_Faktura"]),
        (
            "es",
            "business partner",
            "socio comercial",
            "Delete the business partner.",
            "Borre el interlocutor comercial.",
            ["interlocutor comercial"],
        ),
        ("fr", "folder", "dossier", "The folder is empty.", "Le répertoire est vide.", ["répertoire"]),
        ("ru", "folder", "папка", "Open the folder.", "Откройте каталог.", ["каталог"]),
        ("zh", "certificate", "证书", "The certificate has expired.", "凭证已过期。", ["凭证"]),
        ("ja", "folder", "フォルダー", "Folder name", "ディレクトリ名", ["ディレクトリ"]),
    ],
)
def test_the_words_used_are_named_from_one_sentence(language, term, listed, source, target, used):
    (found,) = findings(f"en {language}", [sense(term)], [sense(listed)], (source, target))
    assert [target[start:end] for start, end in found.target_spans] == used


def test_an_admitted_term_is_a_finding_only_where_the_preferred_one_is_demanded():
    targets = [sense("Ordner", preferred=True), sense("Verzeichnis")]
    pairs = [("The folder", each) for each in ("Der Ordner", "Das Verzeichnis", "Der Ordner (Verzeichnis)")]
    assert kinds("en de", [sense("folder")], targets, *pairs) == ["", "", ""]
    assert kinds("en de", [sense("folder")], targets, *pairs, demands_preferred=True) == ["", "admitted", ""]


def test_source_text_alone_is_checked_for_deprecated_terms():
    sources = [sense("allowlist"), sense("whitelist", deprecated=True)]
    assert kinds("en de", sources, [sense("Liste")], ("An allowlist", ""), ("Whitelists", "")) == ["", "deprecated"]


def test_a_glossary_that_was_changed_finds_what_a_new_one_would():
    english, text = get_language("en"), "Printers, hosts and print servers"
    changed = Glossary(english, [sense("printer"), sense("host", 2), sense("server", 3)])
    changed.find(text)
    changed.replace([1, 2], new := [sense("host", 2, deprecated=True), sense("print server", 4)])
    assert changed.find(text) == Glossary(english, [sense("server", 3), *new]).find(text)
    assert [each.term for each, _ in changed.find(text)] == ["host", "print server", "server"]


@pytest.mark.parametrize(
    ("language", "used", "expected", "offered"),
    [
        ("de", "Anbietern", "Ordner", "Ordnern"),
        ("de", "Verzeichnisse", "Ordner", "Ordner"),
        ("fr", "Répertoires", "dossier", "Dossiers"),
        ("de", "Verzeich_nis", "Ordner", "Ord_ner"),
    ],
)
def test_a_replacement_takes_the_capital_the_access_key_and_a_listed_ending(language, used, expected, offered):
    assert suggested(get_language(language), used, expected) == offered


SENTENCES = st.lists(st.sampled_from(["das", "den", "Ordner", " ", " ", ".", "…", "語"]), min_size=1).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(SENTENCES, SENTENCES)
def test_the_differences_of_two_sentences_turn_one_into_the_other(old, new):
    edits = differences(old, new)
    assert edited(old, edits) == new
    assert all(0 <= each.start < each.end <= len(old) for each in edits)
    assert all(one.end <= other.start for one, other in pairwise(edits))
