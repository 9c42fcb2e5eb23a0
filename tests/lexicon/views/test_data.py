import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from lexicon.jobs.running import run_job
from lexicon.models import Resource
from tests.fixtures.projects import client_of
from tests.fixtures.sample import sample_pairs

PAIRS = sample_pairs()[:60]
FRENCH, ENGLISH = ("\n".join(side) + "\n" for side in zip(*PAIRS, strict=True))
TSV = "".join(f"{source}\t{target}\n" for source, target in PAIRS)


@pytest.fixture
def client(admin):
    return client_of(admin)


def drop(client, files):
    uploads = [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]
    return client.post(reverse("upload", args=["sample"]), {"files": uploads}, follow=True)


def submit(client, resource, **fields):
    fields = {"kind": resource.kind, "check_languages": "on"} | fields
    return client.post(reverse("resource", args=["sample", resource.pk]), fields, follow=True)


def test_a_dropped_file_is_previewed_before_it_is_imported(client, empty_project):
    page = drop(client, {"memory.tsv": TSV + "seulement en français\t\n"})
    assert (page.context["report"]["rows"], page.context["report"]["skipped"]) == (60, 1)
    assert not empty_project.jobs.exists()
    submit(client, Resource.objects.get(), **{"import": ""})
    run_job(empty_project.jobs.get().pk)
    assert Resource.objects.get().state == Resource.State.READY
    assert empty_project.jobs.unfinished().get().kind == "build"


def test_two_line_parallel_files_are_sorted_by_the_languages_in_their_names(client):
    page = drop(client, {"manual.en": ENGLISH, "manual.fr": FRENCH})
    assert tuple(page.context["report"]["sample"][0]) == PAIRS[0]


def test_swapped_files_are_caught_and_can_be_swapped_back(client):
    assert drop(client, {"one.txt": ENGLISH, "two.txt": FRENCH}).context["problem"]
    page = submit(client, Resource.objects.get(), swap="")
    assert (page.context["problem"], tuple(page.context["report"]["sample"][0])) == ("", PAIRS[0])


def test_unequal_line_counts_are_caught(client):
    assert "61" in drop(client, {"manual.fr": FRENCH + "Encore.\n", "manual.en": ENGLISH}).context["problem"]


def test_columns_can_be_chosen_in_the_preview(client):
    drop(client, {"wide.tsv": "".join(f"{source}\tnote\t{target}\n" for source, target in PAIRS)})
    page = submit(client, Resource.objects.get(), source_column=0, target_column=2)
    assert tuple(page.context["report"]["sample"][0]) == PAIRS[0]


def test_files_dropped_together_become_resources_of_their_own_kinds(client):
    table = "clavier ||| keyboard ||| 0.5 0.5 0.5 0.5 ||| 0-0 ||| 20 20 10\n"
    drop(client, {"a.fr": FRENCH, "a.en": ENGLISH, "links": "0-0 1-1\n" * 60, "phrase-table": table})
    found = {resource.kind: sorted(resource.files) for resource in Resource.objects.all()}
    assert found == {"corpus": ["alignments", "main", "target"], "phrase-table": ["main"]}


def test_a_failed_import_leaves_nothing_and_says_why(client, empty_project):
    drop(client, {"empty.tsv": "\t\n\t\n"})
    resource = Resource.objects.get()
    submit(client, resource, **{"import": ""})
    run_job(empty_project.jobs.get().pk)
    assert "empty.tsv" in empty_project.jobs.get(state="failed").error
    assert not empty_project.resources.ready().exists()
    assert not resource.table.exists()


def test_removing_a_resource_deletes_its_files(client):
    drop(client, {"../../memory.tsv": TSV})
    resource = Resource.objects.get()
    assert resource.path("main").parent == resource.folder / "uploads" / "main"
    client.post(reverse("remove-resource", args=["sample", resource.pk]))
    assert not resource.folder.exists()
