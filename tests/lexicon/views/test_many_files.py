from pathlib import Path

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from lexicon.data.resources import create_import
from lexicon.jobs.running import follow_job
from mlcore.corpus.segments import read_segments
from tests.fixtures.projects import client_of
from tests.fixtures.sample import sample_pairs


def test_a_folder_of_small_files_is_one_resource_whose_lines_know_their_files(empty_project, admin):
    pairs = sample_pairs()[:120]
    files = [SimpleUploadedFile(f"é{n % 119}.tsv", "\t".join(pair).encode()) for n, pair in enumerate(pairs)]
    page = client_of(admin).post(reverse("upload", args=["sample"]), {"files": files}, follow=True)
    assert page.context["report"]["rows"] == 120
    resource = empty_project.resources.get()
    follow_job(create_import(resource))
    origins = {segment[:2]: segment.file for segment in read_segments(resource.readings.get().table)}
    assert sorted(origins) == sorted(pairs)
    assert origins[pairs[7]] == "é0.tsv and 119 more.zip/é7.tsv"


def test_an_upload_waits_on_disk_without_being_held_open(rf):
    upload = rf.post("/", {"files": SimpleUploadedFile("one.tsv", b"un\tone")}).FILES["files"]
    assert upload.closed and Path(upload.temporary_file_path()).read_bytes() == b"un\tone"
    upload.close()
    assert not Path(upload.temporary_file_path()).exists()
