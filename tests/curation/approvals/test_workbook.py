"""An approver, by workbook."""

import io
import zipfile

import pytest
from django.urls import reverse
from python_calamine import CalamineWorkbook

from curation.approvals.workbooks import take_workbook
from curation.models import Comment
from lexicon.formats.writers.spreadsheet import write_xlsx
from lexicon.termbase.edits import create_concept
from mlcore.errors import InputError
from tests.fixtures.approvals import approver_of, fill_in_libreoffice, standing
from tests.fixtures.projects import client_of


def download(page):
    return page.client.get(page.address + "workbook/").getvalue()


def filled(content, path, answers):
    """`answers` has cells by heading, for the rows with those translations."""
    header, *rows = CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0).to_python()
    rows = [dict(zip(header, row, strict=True)) for row in rows]
    rows = [list((row | answers.get(row["Translation"], {})).values()) for row in rows]
    with path.open("wb") as stream:
        write_xlsx({"Sheet": [["Our answers"], [], header, *reversed(rows)]}, stream)
    return path


def test_the_round_trip_through_libreoffice(glossary, tmp_path):
    create_concept(glossary, glossary.keeper, {"en": "=1+1", "de": "007"})
    page, sent = approver_of(glossary, "de"), tmp_path / "sent.xlsx"
    sent.write_bytes(download(page))
    cells = {
        "E2": "Approve",
        "E3": "Change",
        "F3": "Anbieter",
        "H3": "Wir sagen immer so.",
        "E4": "Reject",
        "E5": "Approve",
    }
    saved = fill_in_libreoffice(sent, cells)
    sheet = zipfile.ZipFile(saved).read("xl/worksheets/sheet1.xml").decode()
    assert "Approve,Change,Reject" in sheet
    assert 'hidden="true"' in sheet.partition("<col ")[2].partition(">")[0]
    assert "<sheetProtection" in sheet
    assert "<f" not in sheet.partition("<sheetData>")[2].partition("</sheetData>")[0]
    for saved_now in (4, 0):
        with saved.open("rb") as file:
            reply = page.client.post(page.address + "workbook/", {"file": file}, follow=True)
        assert f"Saved {saved_now} decisions" in reply.text
        assert "notice warning" not in reply.text
    assert standing(glossary, "de") == {
        "Ordner": "preferred",
        "Anbieter": "preferred",
        "Provider": "deprecated",
        "Drucker": "deprecated",
        "007": "preferred",
    }
    assert [(each.author, each.text) for each in Comment.objects.all()] == [("Greta", "Wir sagen immer so.")]


@pytest.mark.parametrize(
    "cells",
    [
        {"Decision": "CHANGED", "Change to": "Anbieter"},
        {"Change to": "Anbieter"},
        {"Translation": "Anbieter"},
        {"Translation": "Anbieter", "Decision": "ok"},
        {"Decision": "no", "Change to": "Anbieter"},
    ],
)
def test_a_correction_is_understood_however_it_is_written(glossary, tmp_path, cells):
    page = approver_of(glossary, "de")
    receipt = take_workbook(page.desk, filled(download(page), tmp_path / "back.xlsx", {"Provider": cells}))
    assert (receipt.taken, receipt.problems) == (1, [])
    assert standing(glossary, "de").items() >= {"Anbieter": "preferred", "Provider": "deprecated"}.items()
    assert page.open() == ["Ordner", "Drucker"]


def test_a_decision_that_cannot_be_carried_out_goes_to_the_inbox_and_stops_no_other(glossary, tmp_path):
    create_concept(glossary, glossary.keeper, {"en": "printer", "de": "Druckerei"}, {"definition": "A firm."})
    create_concept(glossary, glossary.keeper, {"en": "cable", "de": "Kabel"})
    page = approver_of(glossary, "de")
    content = download(page)
    approver_of(glossary, "de", name="Hans").answer("Ordner", "approve")
    answers = {
        "Ordner": {"Decision": "Reject"},
        "Provider": {"Decision": "Change"},
        "Drucker": {"Change to": "Druckerei"},
        "Kabel": {"Decision": "Approve"},
    }
    receipt = take_workbook(page.desk, filled(content, tmp_path / "back.xlsx", answers))
    assert (receipt.taken, len(receipt.problems), Comment.objects.filter(is_open=True).count()) == (1, 3, 3)
    assert set(standing(glossary, "de").values()) == {"preferred"}
    assert Comment.objects.filter(text__contains="change to “Druckerei”").exists()


def test_an_admin_brings_it_back_and_can_undo_it_whole(glossary, tmp_path):
    page, keeper, before = approver_of(glossary, "de"), client_of(glossary.keeper), standing(glossary, "de")
    address = reverse("approver-workbook", args=["client", page.approver.pk])
    answers = {"Ordner": {"Decision": "Reject"}, "Provider": {"Change to": "Anbieter", "Old one may stay": "yes"}}
    with filled(keeper.get(address).getvalue(), tmp_path / "back.xlsx", answers).open("rb") as file:
        keeper.post(address, {"file": file})
    assert standing(glossary, "de").items() >= {"Ordner": "deprecated", "Provider": "admitted"}.items()
    keeper.post(address, {"act": page.desk.acts().get().pk})
    assert standing(glossary, "de") == before
    assert len(page.open()) == 3


def test_a_wrong_workbook_is_refused_whole(glossary, tmp_path):
    german, french = approver_of(glossary, "de"), approver_of(glossary, "fr")
    with pytest.raises(InputError, match="none of the terms"):
        take_workbook(german.desk, filled(download(french), tmp_path / "a.xlsx", {"dossier": {"Decision": "Reject"}}))
    answers = {"Ordner": {"Decision": "Reject"}, "Drucker": {"Decision": "perhaps"}}
    with pytest.raises(InputError, match="“perhaps” is no decision"):
        take_workbook(german.desk, filled(download(german), tmp_path / "b.xlsx", answers))
    assert not german.desk.acts().exists()
