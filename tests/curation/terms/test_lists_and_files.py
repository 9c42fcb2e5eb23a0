import csv
import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from python_calamine import CalamineWorkbook

from curation.exchange.record_export import export_record
from curation.exchange.record_import import import_record
from curation.judgments.term_decisions import decisions, undo_decision
from curation.terms.listing import STATES, Filters, Listing
from curation.terms.stop_list import add_stop_terms
from lexicon.formats.files import InputFile
from lexicon.formats.records import ReadOptions
from lexicon.formats.tables.stop_lists import read_stop_list
from lexicon.formats.writers.spreadsheet import write_xlsx
from lexicon.models import ConceptTerm
from lexicon.projects.configuration import create_project
from lexicon.termbase.edits import create_concept
from mlcore.errors import InputError
from termloom.cli.terms import terms
from tests.fixtures.decisions import look_for_synonyms, term_base
from tests.fixtures.projects import client_of
from tests.fixtures.teams import address
from tests.fixtures.terms import decide, listed, standing

API = "/api/v1/projects/sample/"


def test_filters_and_orders_combine_and_what_is_on_screen_is_not_sent_again(project, admin):
    assert {"mot de passe", "code secret"} <= set(listed(project, min_words=2)) and "clavier" in listed(
        project, max_words=1
    )
    assert listed(project, q="PRINTER", sort="-frequency")[0] == "imprimante"
    assert "répertoire" in listed(project, mark="several")
    assert "clavier" not in listed(project, max_frequency=8)
    selection = Listing(project, None).select(Filters(), listed(project)[:3])
    assert [row.term for row in selection[:]] == listed(project)[3:] and selection.counts["open"] == len(selection) + 3

    decide(project, admin, "keep", "code secret")
    assert set(listed(project)) - set(listed(project, hide_contained=True)) <= {"code", "secret"}
    assert set(listed(project)) != set(listed(project, hide_contained=True))


def test_the_command_prints_what_the_screen_would_show(project, admin, tmp_path, capsys):
    decide(project, admin, "keep", "clavier")
    add_stop_terms(project, admin, ["serveur"])
    (tmp_path / "decided.csv").write_text("source,target,keep\ndossier,folder,0\n", "utf-8")
    terms("sample", decided=tmp_path / "decided.csv")
    printed = list(dict.fromkeys(row["source"] for row in csv.DictReader(io.StringIO(capsys.readouterr().out))))
    assert standing(project) == {"clavier": "keep"} and not {"clavier", "serveur", "dossier"} & set(printed)
    decide(project, admin, "reject", "dossier")
    assert printed == [row.entry.source for row in Listing(project, None).select(Filters())[:]]


def test_the_stop_list_and_the_term_base_are_not_offered(project, admin):
    create_concept(project, admin, {"fr": "Claviers", "en": "keyboards"})
    assert add_stop_terms(project, admin, ["Imprimantes", "imprimantes", " ", "MOT de *", "c++ (*"]) == 3
    stopped = set(listed(project, state="stopped"))
    assert {"imprimante", "mot de passe"} <= stopped and listed(project, state="known") == ["clavier"]
    assert not {"clavier", *stopped} & set(listed(project))
    with pytest.raises(InputError, match="cannot go on the stop list"):
        add_stop_terms(project, admin, ["*"])
    client_of(admin).post(address(project, "remove-stop-terms"), {"all": ""})
    assert "imprimante" in listed(project)


def test_a_star_matches_the_term_that_is_shown_and_many_patterns_match_as_one_would(project, admin):
    add_stop_terms(project, admin, ["*mantes", "*abc*de*", "c*v*r", "*eur"])
    shown = [row.entry.source for row in Listing(project, None).select(Filters("all"))[:]]
    stopped = {row.entry.source for row in Listing(project, None).select(Filters("stopped"))[:]}
    assert stopped == {text for text in shown if re.fullmatch(".*mantes|c.*v.*r|.*eur", text)} >= {"clavier", "serveur"}
    assert "imprimante" in listed(project)


def test_an_annotator_is_shown_no_colleagues_answer_or_name(project, annotator, reviewer):
    client, seen = client_of(annotator), []
    for answer in ("keep", "reject"):
        judgment = decide(project, reviewer, answer, "clavier", target="keypad").judgment
        pages = [client.get(f"{API}terms/", {"state": state}).json() for state in STATES]
        seen.append([*pages, client.get(address(project, "terms"), {"state": "all"}).context["start"]])
        undo_decision(judgment)
    assert seen[0] == seen[1] and "reviewer" not in str(seen) and "'taken'" in str(seen)


def test_with_learning_off_decisions_leave_the_order_as_it_was(project, admin):
    first, *rest = listed(project)
    decide(project, admin, "reject", first)
    assert listed(project, fixed_order=True) == rest
    (client := client_of(admin)).cookies["terms-fixed_order"] = "true"
    assert "The order is fixed" in client.get(address(project, "terms")).text


def test_with_several_languages_a_term_is_kept_once_and_the_api_names_each(trilingual, admin):
    client = client_of(admin)
    (row,) = client.get(f"{API}terms/", {"q": "Tastatur", "page_size": 1}).json()["results"]
    assert {code: each["target"] for code, each in row["languages"].items()} == {"en": "keyboard", "de": "Tastatur"}
    assert client.get(f"{API}terms/", {"q": "clavier", "target": "de"}).json()["results"][0]["target"] == "Tastatur"
    for query, term in (("", "clavier"), ("?target=de", "serveur")):
        client.post(f"{API}term-decisions/{query}", {"answer": "keep", "terms": [{"term": term}]}, "application/json")
    assert term_base(trilingual) == {("serveur", "Server")} and trilingual.concepts.listed().count() == 2
    with pytest.raises(InputError, match="en, de"):
        terms("sample")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.txt", "été\nmot de passe\n".encode()),
        ("list.txt", "# mine\r\n\r\nété\r\nmot de passe".encode("cp1252")),
        ("list.txt", "été\t111\nmot de passe\t010\n".encode("utf-16")),
        ("list.csv", "Term;Translation\nété;summer\nmot de passe;password\n".encode("utf-8-sig")),
        ("list.csv", "été, mot de passe".encode()),
    ],
)
def test_a_stop_list_reads_the_same_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_stop_list(tmp_path / name, ReadOptions("fr", "en")) == ["été", "mot de passe"]


def upload(client, project, rows):
    write_xlsx({"Terms": rows}, stream := io.BytesIO())
    sent = {"file": SimpleUploadedFile("marked.xlsx", stream.getvalue())}
    return client.post(address(project, "upload-terms"), sent, follow=True).text


def test_a_downloaded_sheet_comes_back_marked_and_corrected_as_one_decision(project, annotator):
    client = client_of(annotator)
    header, by_source = sheet(client, project, max_words=1)
    rows = list(by_source.values())
    assert "mot de passe" not in by_source and "keyboard" in by_source["clavier"][header.index("target_example")]
    assert "No row of marked.xlsx is marked" in upload(client, project, [header, *rows])
    by_source["clavier"][:3] = ["Yes", "clavier AZERTY", "=keyboard"]
    by_source["serveur"][0], by_source["dossier"][0], by_source["traceur"][0] = 0, "x", "perhaps"
    assert "perhaps" in upload(client, project, [header, *rows]) and not standing(project)

    by_source["traceur"][0] = ""
    assert "2 kept and 1 rejected" in upload(client, project, [["My terms"], header, *rows])
    assert standing(project) == {"clavier": "keep", "dossier": "keep", "serveur": "reject"}
    assert term_base(project) == {("clavier AZERTY", "=keyboard"), ("dossier", "folder")}
    assert "changed nothing" in upload(client, project, [header, *rows])
    text = (
        client.get(address(project, "download-terms"), {"format": "csv", "state": "kept"})
        .getvalue()
        .decode("utf-8-sig")
    )
    assert {row["target"] for row in csv.DictReader(io.StringIO(text))} == {"'=keyboard", "folder"}
    undo_decision(decisions(project, annotator).get())
    assert not standing(project) and not term_base(project)


def sheet(client, project, **filters):
    download = client.get(address(project, "download-terms"), {"format": "xlsx", **filters})
    header, *rows = CalamineWorkbook.from_filelike(io.BytesIO(download.getvalue())).get_sheet_by_index(0).to_python()
    return header, {row[1]: row for row in rows}


def test_an_older_sheet_undoes_no_later_work_and_leaves_do_not_translate(project, annotator):
    client = client_of(annotator)
    decide(project, annotator, "keep", "traceur", "hôte", untranslated=True)
    decide(project, annotator, "keep", "courriel")
    header, rows = sheet(client, project, state="all")
    decide(project, annotator, "keep", "clavier", target="keypad")
    decide(project, annotator, "reject", "serveur")
    decide(project, annotator, "keep", "dossier", untranslated=True)
    for term in ("clavier", "serveur", "dossier", "traceur", "hôte", "imprimante"):
        rows[term][0] = "yes"
    rows["courriel"][0], rows["hôte"][1] = "no", "Hôte"
    said = upload(client, project, [header, *rows.values()])
    assert "2 kept and 1 rejected" in said and said.count("since the file was made") == 3
    as_they_are = {(term, term) for term in ("dossier", "traceur", "Hôte")}
    assert term_base(project) == {("clavier", "keypad"), ("imprimante", "printer"), *as_they_are}
    flagged = ConceptTerm.objects.filter(do_not_translate=True, removed=False)
    assert set(flagged.values_list("term__text", flat=True)) == {"dossier", "traceur", "Hôte"}


def test_the_api_lists_decides_and_undoes(project, annotator, reviewer):
    client = client_of(annotator)

    def post(path, body=None):
        return client.post(API + path, body, "application/json")

    first = client.get(f"{API}terms/", {"q": "clavier", "page_size": 1}).json()["results"][0]
    assert [each["text"] for each in first["translations"]] == ["keyboard", "keypad"]
    body = {"answer": "keep", "key": "k", "terms": [{"term": first["term"], "target": "keypad"}, {"term": "claviers"}]}
    outcome = post("term-decisions/", body).json()
    assert (
        "given twice" in outcome["notices"][0]
        and post("term-decisions/", body).json()["decision"] == outcome["decision"]
    )
    (kept,) = client.get(f"{API}terms/", {"state": "kept"}).json()["results"]
    assert (kept["standing"]["target"], kept["standing"]["by"]) == ("keypad", "annotator")
    for given in ([], [{"term": "fusée"}], [{"term": "\ud800"}], [{"term": "a" * 301}]):
        assert post("term-decisions/", {"answer": "keep", "terms": given}).status_code == 400
    assert post("term-decisions/", body | {"answer": "reject"}).status_code == 409
    undo = f"term-decisions/{outcome['decision']['id']}/undo/"
    assert client_of(reviewer).post(API + undo).status_code == 404
    assert post(undo).json()["decision"]["undoes"] == outcome["decision"]["id"] and not term_base(project)


def test_a_record_carries_decisions_on_terms_and_the_stop_list_once(project, annotator, reviewer, tmp_path):
    seen = decide(project, annotator, "keep", "clavier", "dossier", "serveur").judgment.pk
    decide(project, reviewer, "keep", "clavier", target="keypad", seen=seen)
    undo_decision(decide(project, annotator, "reject", "serveur").judgment)
    add_stop_terms(project, reviewer, ["votre *"])
    look_for_synonyms(project)
    path, copy = tmp_path / "record.jsonl", create_project("copy", "fr", "en")
    path.write_bytes(b"".join(export_record(project)))
    assert [import_record(copy, InputFile.at(path)) for _ in range(2)] == [(4, 0), (0, 4)]
    assert (standing(copy), term_base(copy)) == (standing(project), term_base(project))
    assert copy.concepts.listed().count() == 3
    assert b"".join(export_record(copy)) == path.read_bytes()
