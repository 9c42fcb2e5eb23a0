import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection
from django.urls import reverse

from curation.termbase.export import files as exporting
from lexicon.jobs.running import follow_job
from lexicon.models import Membership, Role
from lexicon.projects.configuration import create_project
from lexicon.termbase import records as reading
from lexicon.termbase.joins import join_concepts
from lexicon.termbase.merge import merge_concepts
from lexicon.termbase.snapshots import snapshot_records, take_snapshot
from lexicon.views.slow_lane import MOST_AT_ONCE, LaneIsFull, SlowLane
from tests.curation.termbase.test_multilingual_tbx import check_valid
from tests.fixtures.concepts import exported, import_glossary
from tests.fixtures.projects import client_of, import_file

GLOSSARY = "id,French,English\nA,clé,key\nB,serrure,lock\n"


def address(name, *arguments):
    return reverse(name, args=["sample", *arguments])


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("kind", ["export", "snapshot"])
def test_a_merge_while_reading_loses_no_term(empty_project, reviewer, tmp_path, monkeypatch, kind):
    import_glossary(empty_project, tmp_path, GLOSSARY)
    key, lock = empty_project.concepts.order_by("pk")
    read = reading.entries_by_id

    def merge():
        with closing(connection):
            merge_concepts(empty_project, lock, key, reviewer)

    def merge_after_the_first(project, ids):
        records = read(project, ids)
        if ids == [key.pk]:
            with ThreadPoolExecutor() as colleague:
                colleague.submit(merge).result()
        return records

    monkeypatch.setattr(reading, "CONCEPTS_AT_ONCE", 1)
    monkeypatch.setattr(reading, "entries_by_id", merge_after_the_first)
    found = exported(empty_project) if kind == "export" else list(snapshot_records(take_snapshot(empty_project, "1")))
    assert "serrure" in str(found)
    assert empty_project.concepts.listed().count() == 1


def test_large_exports_and_snapshots_are_jobs(empty_project, reviewer, tmp_path, monkeypatch):
    monkeypatch.setattr(exporting, "QUICK_UP_TO", 1)
    import_glossary(empty_project, tmp_path, GLOSSARY)
    client = client_of(reviewer)
    for _ in range(2):
        assert "<progress" in client.post(address("export"), {"format": "deepl"}, follow=True).text
    job = follow_job(empty_project.jobs.get(kind="export"))
    assert "holds only term pairs" in client.get(address("export")).text
    for path in (address("download-export", job.pk), address("download-lexicon") + "?format=deepl"):
        assert client.get(path).getvalue().decode() == "clé\tkey\nserrure\tlock\n"
    client.post(address("snapshots"), {"name": "First"})
    assert not empty_project.snapshots.exists()
    follow_job(empty_project.jobs.get(kind="snapshot"))
    assert empty_project.snapshots.get().size == 2


def test_slow_requests_take_turns_on_lent_threads_up_to_a_limit():
    lane, lent, is_full = SlowLane(), [], threading.Event()
    lane.lend_threads = lambda count: (lent.append(count), count == MOST_AT_ONCE and is_full.set())

    def wait():
        with lane.turn():
            return True

    with ThreadPoolExecutor(MOST_AT_ONCE) as pool, lane.turn():
        waiting = [pool.submit(wait) for _ in range(MOST_AT_ONCE - 1)]
        assert is_full.wait(10) and not any(each.done() for each in waiting)
        with pytest.raises(LaneIsFull):
            wait()
    assert all(each.result() for each in waiting) and lent[-1] == 0


@pytest.fixture
def projects(empty_project, tmp_path):
    german = create_project("german", "en-US", "de")
    french = "1,clé,key\n2,pompe,pump\n3,banque,bank\n4,rive,bank\n5,joint,gasket\n5,joint,seal\n6,vanne,valve\n"
    import_glossary(empty_project, tmp_path, "id,French,English\n" + french)
    rows = "1,key,Schlüssel\n1,wrench,Schlüssel\nx,Pump,Pumpe\ny,bank,Ufer\nz,seal,Dichtung\n6,hose,Schlauch\n"
    import_glossary(german, tmp_path, "id,English,German\n" + rows)
    return empty_project, german


def test_concepts_join_by_id_or_preferred_term_and_doubts_stay_apart(projects):
    records, doubts = join_concepts({project: reading.records_by_id(project).values() for project in projects})
    german = {r.id: r.terms("de")[0].text for r in records if r.terms("de")}
    assert german == {"1": "Schlüssel", "2": "Pumpe", "y": "Ufer", "z": "Dichtung", "6-german": "Schlauch"}
    assert [term.text for term in records[0].terms("en")] == ["key", "wrench"]
    assert sorted(doubt.concept for doubt in doubts) == ["6", "y", "z"]


@pytest.mark.parametrize(("format", "suffix"), [("tbx2", "tbx"), ("xlsx", "xlsx")])
def test_a_joined_file_serves_a_pair_that_no_project_has(projects, tmp_path, format, suffix):
    (path := tmp_path / f"all.{suffix}").write_bytes(exported(projects[0], format=format, together_with=projects[1:]))
    if suffix == "tbx":
        check_valid(format, path.read_bytes())
    import_file(third := create_project("third", "fr", "de"), "glossary", path)
    assert exported(third, format="deepl").decode() == "clé\tSchlüssel\npompe\tPumpe\n"


def test_only_term_bases_that_a_person_may_read_are_joined(projects, reviewer):
    client, query = client_of(reviewer), {"format": "tbx3", "with": "german"}
    membership = Membership.objects.create(project=projects[1], user=reviewer, role=Role.ANNOTATOR)
    assert client.get(address("download-lexicon"), query).status_code == 422
    membership.role = Role.READER
    membership.save()
    assert "Doubtful joins: 3" in client.get(address("export-losses"), query).text
