import csv
import io
import json

import pytest

from curation.synonyms.seeds import start_set_from_pair
from lexicon.termbase import edits
from lexicon.termbase.search import find_concepts
from lexicon.termbase.snapshots import compare, take_snapshot
from mlcore.errors import InputError
from termloom.cli import main
from tests.fixtures.concepts import concept_with, exported, import_glossary, term_id

LEXICON = """concept,source,target,origin,frequency,source_status,target_status,subject,definition
a,dossier,folder,seed,24,preferred,preferred,Files,Holds files
a,répertoire,directory,confirmed,8,admitted,admitted,,
a,dossier,dir,manual,,preferred,deprecated,,
b,sous-dossier,subfolder,imported,90,preferred,preferred,,
c,annuaire,directory,validated,3,preferred,preferred,,
"""


@pytest.fixture
def lexicon(empty_project, tmp_path):
    import_glossary(empty_project, tmp_path, LEXICON)
    return empty_project


def pairs(project, **options):
    rows = csv.DictReader(io.StringIO(exported(project, **options).decode("utf-8-sig")))
    return [f"{row['source']}/{row['target']}" for row in rows]


def test_filters_and_direction(lexicon):
    assert pairs(lexicon, origins=["confirmed", "validated"]) == ["répertoire/directory", "annuaire/directory"]
    assert pairs(lexicon, origins=["seed", "manual"], statuses=["preferred"], reverse=True) == ["folder/dossier"]
    with pytest.raises(InputError, match="no origin “guessed”"):
        pairs(lexicon, origins=["guessed"])


def test_inferred_members_come_only_when_asked_for_and_never_against_an_edit(project, admin):
    concept = start_set_from_pair(project.pair(), admin, "courriel", "email").concept
    assert pairs(project) == ["courriel/email"]
    assert "courriel/e-mail" in pairs(project, inferred=True)
    assert "courriel/email" not in pairs(project, origins=["inferred"])
    edits.add_term(project, concept, admin, "en", "e-mail", "deprecated")
    assert "courriel/e-mail" not in pairs(project, inferred=True)


def test_a_snapshot_exports_unchanged_and_tells_what_differs(lexicon, reviewer):
    before = {format: exported(lexicon, format=format) for format in ("csv", "tbx3", "json", "deepl")}
    first, folder = take_snapshot(lexicon, "1.0"), concept_with(lexicon, "dossier")
    assert not compare(lexicon, first)
    lexicon.name = "Renamed"
    edits.change_term(lexicon, folder, reviewer, term_id(folder, "dir"), "admitted")
    edits.delete_concept(lexicon, concept_with(lexicon, "annuaire"), reviewer)
    edits.create_concept(lexicon, reviewer, {"fr": "souris", "en": "mouse"})
    assert {format: exported(lexicon, format=format, snapshot="1.0") for format in before} == before
    assert json.loads(exported(lexicon, format="json"))["title"] == "Renamed"
    changed = compare(lexicon, first)
    assert [concept.change for concept in changed] == ["changed", "added", "removed"]
    assert changed[0].differences == [("term", "", "dir", "deprecated", "admitted", "en")]
    assert compare(lexicon, first, take_snapshot(lexicon, "1.1")) == changed
    with pytest.raises(InputError, match="cannot be replaced"):
        take_snapshot(lexicon, " 1.0 ")


def test_search_and_filters(lexicon):
    def found(*text, **filters):
        return "".join(concept.identifier for concept in find_concepts(lexicon, *text, **filters))

    assert (found(), found(order="alphabetical")) == ("bac", "cab")
    assert (found("FOLDER"), found("folder", exact=True), found("folder", language="fr")) == ("ab", "a", "")
    assert (found("holds"), found("%"), found(subject="Files")) == ("a", "", "a")
    assert (found(status="deprecated"), found(origin="validated")) == ("a", "c")
    assert (found(only="shared"), found(only="synonyms"), found(only="undefined")) == ("ac", "a", "bc")


def test_snapshots_and_filters_on_the_command_line(lexicon, reviewer, capsys):
    def run(command):
        with pytest.raises(SystemExit) as stop:
            main(command.split())
        assert not stop.value.code
        return capsys.readouterr().out.splitlines()

    run("snapshot create sample first")
    edits.revise_concept(lexicon, concept_with(lexicon, "annuaire"), reviewer, {"note": "Dated"})
    assert run("snapshot list sample")[1].startswith("first,3,")
    assert run("snapshot diff sample first")[1:] == ["c,changed,note,,,,Dated,"]
    assert run("export sample --snapshot first --format omegat --origin validated")[1:] == ["annuaire\tdirectory"]
