import gzip

import pytest
from django.urls import reverse

from lexicon.data import documents
from lexicon.data.document_maps import documents_of, mapped_texts
from lexicon.data.dropped_files import by_kind, sort_dropped
from lexicon.data.resources import stage_resource
from mlcore.corpus.segments import read_segments
from mlcore.errors import InputError
from tests.fixtures.documents import import_documents, write_documents
from tests.fixtures.projects import client_of


@pytest.fixture
def folders(tmp_path):
    """Two good pairs, one whose translation is a stub, and a document with no translation."""
    french, english = tmp_path / "fr", tmp_path / "en"
    write_documents(french / "one.txt", english / "one.txt", with_omission=True)
    write_documents(french / "two.txt", english / "two.txt", seed=1)
    write_documents(french / "stub.txt", english / "stub.txt", seed=2)
    (english / "stub.txt").write_text("This page is not translated yet.")
    (french / "alone.txt").write_text("Cette page est seule.")
    return french, english


def test_documents_become_segments_without_their_omissions(empty_project, tmp_path):
    resource = import_documents(
        empty_project, *write_documents(tmp_path / "a.fr.txt", tmp_path / "a.en.txt", with_omission=True)
    )
    segments = list(read_segments(resource.readings.get().table))
    printers = [segment for segment in segments if "imprimante" in segment.source]
    assert sum(segment.source.count("imprimante") for segment in printers) >= 30
    assert all("printer" in segment.target and "\n" not in segment.source for segment in printers)
    assert not any("oiseaux" in segment.source for segment in segments)
    assert resource.report["rows"] == len(segments) == documents_of(resource.readings.get())[0].segments


@pytest.mark.parametrize("together", [10**9, 1])
def test_a_bad_pair_among_many_is_reported_and_skipped(empty_project, folders, monkeypatch, together):
    monkeypatch.setattr(documents, "CHARACTERS_MAPPED_TOGETHER", together)
    resource = import_documents(empty_project, *folders)
    assert {segment.file for segment in read_segments(resource.readings.get().table)} == {"one.txt", "two.txt"}
    assert resource.report["skipped"] == 2
    assert any(note.startswith("stub.txt") and "unequal" in note for note in resource.report["notes"])
    assert [text.source_text for text in mapped_texts(resource.readings.get())] == [
        (folders[0] / name).read_text("utf-8") for name in ("one.txt", "two.txt")
    ]


def test_an_import_with_no_good_pair_is_refused_with_the_reason(empty_project, folders):
    with pytest.raises(InputError, match=r"stub\.txt.*too unequal"):
        import_documents(empty_project, *(folder / "stub.txt" for folder in folders))
    assert not empty_project.resources.ready().exists()


def test_the_pairing_is_shown_before_the_import(empty_project, admin, folders):
    resource = stage_resource(empty_project, "documents", dict(zip(("main", "target"), folders, strict=True)))
    page = client_of(admin).get(reverse("resource", args=["sample", resource.pk])).text
    assert "3 pairs of documents" in page
    assert "<td>two.txt</td><td>two.txt</td>" in page
    assert "alone.txt" in page.partition("1 left out")[2]


def test_each_map_is_plotted_with_its_omissions(empty_project, admin, folders):
    resource, client = import_documents(empty_project, *folders), client_of(admin)
    numbers = {document.name: document.number for document in documents_of(resource.readings.get())}
    pages = {
        name: client.get(reverse("document-map", args=["sample", resource.pk, number]))
        for name, number in numbers.items()
    }
    assert "characters only in the French text" in pages["one.txt"].text
    assert "des saisons" in " ".join(pages["one.txt"].text.split())
    assert "<polyline" in pages["two.txt"].text
    assert "characters only in" not in pages["two.txt"].text
    assert pages["stub.txt"].status_code == 404
    assert "too unequal" in client.get(reverse("resource", args=["sample", resource.pk])).text


def test_two_gzipped_texts_are_taken_for_documents(empty_project, tmp_path):
    packed = []
    for path in write_documents(tmp_path / "a.fr.txt", tmp_path / "a.en.txt"):
        packed.append(path.with_suffix(".txt.gz"))
        packed[-1].write_bytes(gzip.compress(path.read_bytes()))
    assert sort_dropped(empty_project, by_kind(packed[::-1], tmp_path), tmp_path) == [
        ("documents", {"main": packed[0], "target": packed[1]}, "")
    ]
