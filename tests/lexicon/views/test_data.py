from itertools import product

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from lexicon.data.builds import make_build
from lexicon.data.status import build_states, data_status
from lexicon.jobs.queue import cancel_job, create_job
from lexicon.jobs.running import JobStopped, run_job
from lexicon.models import Resource
from tests.fixtures.projects import build, client_of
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


def start_import(client, resource, kind=None):
    """A glossary's changes are shown first, and are taken as they come."""
    submit(client, resource, **{"import": "", "kind": kind or resource.kind})
    if (kind or resource.kind) == "glossary":
        client.post(reverse("glossary-changes", args=["sample", resource.pk]), {"import": ""})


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


def crossed(line):
    return "".join(line.format(english, french) for french, english in PAIRS)


SWAPPED = {
    "two files": {"one.txt": ENGLISH, "two.txt": FRENCH},
    "with links": {"one.txt": ENGLISH, "two.txt": FRENCH, "links": "0-0 1-1\n" * 60},
    "documents": {"a.fr.md": ENGLISH, "a.en.md": FRENCH, "b.fr.md": ENGLISH, "b.en.md": FRENCH},
    "table": {"memory.tsv": crossed("{}\t{}\n")},
    "table with a header": {"memory.tsv": "source\ttarget\n" + crossed("{}\t{}\n")},
    "fast_align": {"memory.txt": crossed("{} ||| {}\n")},
    "phrase table": {"phrase-table": crossed("{} ||| {} ||| 0.5 0.5 0.5 0.5\n")},
    "glossary": {"terms.tsv": "keyboard\tclavier\nmouse\tsouris\nfolder\tdossier\nprinter\timprimante\n"},
    "xliff": {
        "job.xlf": '<xliff version="1.2"><file><body>'
        + crossed("<trans-unit id='1'><source>{}</source><target>{}</target></trans-unit>")
        + "</body></file></xliff>"
    },
}


@pytest.mark.parametrize("case", SWAPPED)
def test_the_remedy_for_swapped_sides_names_a_control_of_the_page_that_mends_them(client, case):
    page = drop(client, SWAPPED[case])
    problem, form = page.context["problem"], page.context["form"]
    assert "look swapped" in problem and "--" not in problem and "check_languages" in form.fields
    if "Swap the two files" in problem:
        assert 'name="swap"' in page.text
        remedy = {"swap": ""}
    else:
        assert form["reverse"].label in problem
        remedy = {"reverse": "on"}
    page = submit(client, Resource.objects.get(), **remedy, tokenized=form.initial.get("tokenized", ""))
    assert not page.context["problem"]
    assert page.context["report"]["sample"][0][0].startswith((PAIRS[0][0], "clavier"))


def test_what_is_for_moses_is_offered_only_with_such_a_file(client):
    assert "Moses" not in client.get(reverse("data", args=["sample"])).text
    page = drop(client, {"memory.tsv": TSV})
    assert "Moses" not in page.text and "Pharaoh" not in page.text
    assert "Pharaoh" in drop(client, {"memory.tsv": TSV.replace(".", " .")}).text
    assert "Moses" in drop(client, SWAPPED["phrase table"]).text


def test_thousands_of_bare_words_are_offered_as_a_dictionary(client):
    words = ["".join(letters) for letters in product("abcdefghi", repeat=4)]
    drop(client, {"words.tsv": "".join(f"{word}\t{word}s\n" for word in words)})
    assert Resource.objects.get().kind == Resource.Kind.DICTIONARY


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
    assert not list(resource.folder.rglob("table*"))


def test_removing_a_resource_deletes_its_files(client):
    drop(client, {"../../memory.tsv": TSV})
    resource = Resource.objects.get()
    assert resource.path("main").parent == resource.folder / "uploads" / "main"
    client.post(reverse("remove-resource", args=["sample", resource.pk]))
    assert not resource.folder.exists()


def test_alignments_go_with_the_line_parallel_files_when_another_corpus_comes_too(client):
    drop(client, {"a.fr": FRENCH, "a.en": ENGLISH, "links": "0-0 1-1\n" * 60, "memory.tsv": TSV})
    assert sorted(sorted(each.files) for each in Resource.objects.all()) == [["alignments", "main", "target"], ["main"]]


@pytest.fixture
def dropped_together(client):
    drop(client, {"memory.tsv": TSV, "words.tsv": "clavier\tkeyboard\nsouris\tmouse\n"})
    return [next(each for each in Resource.objects.all() if str(each) == name) for name in ("memory.tsv", "words.tsv")]


@pytest.mark.parametrize("kind", ["dictionary", "glossary"])
@pytest.mark.parametrize("order", ["pk", "-pk"])
def test_one_build_follows_whichever_import_ends_last(client, empty_project, dropped_together, kind, order):
    start_import(client, dropped_together[0])
    start_import(client, dropped_together[1], kind)
    builds = []
    for job in empty_project.jobs.order_by(order):
        run_job(job.pk)
        builds.append(empty_project.jobs.filter(kind="build").count())
    assert builds == [0, 1]


def test_a_build_follows_when_the_last_file_is_discarded(client, empty_project, dropped_together):
    submit(client, dropped_together[0], **{"import": ""})
    run_job(empty_project.jobs.get().pk)
    client.post(reverse("remove-resource", args=["sample", dropped_together[1].pk]))
    assert empty_project.jobs.unfinished().get().kind == "build"


@pytest.mark.parametrize("ending", ["failed", "cancelled"])
def test_a_build_follows_when_the_last_import_does_not_succeed(client, empty_project, dropped_together, ending):
    for resource in dropped_together:
        start_import(client, resource)
    first, last = empty_project.jobs.order_by("pk")
    run_job(first.pk)
    if ending == "failed":
        dropped_together[1].path("main").write_bytes(b"")
        run_job(last.pk)
    else:
        cancel_job(last)
    following = empty_project.jobs.unfinished().get()
    assert following.kind == "build"
    cancel_job(following)
    status = data_status(empty_project, build_states(empty_project))
    assert status.is_fault and "words.tsv" in status.text and ending in status.text


def test_a_page_that_follows_an_import_reloads_to_show_why_it_failed(client, empty_project):
    drop(client, {"empty.tsv": "\t\n\t\n"})
    address = reverse("resource", args=["sample", Resource.objects.get().pk])
    submit(client, Resource.objects.get(), **{"import": ""})
    assert "HX-Refresh" not in client.get(address, HTTP_HX_REQUEST="true").headers
    run_job(empty_project.jobs.get().pk)
    assert "HX-Refresh" in client.get(address, HTTP_HX_REQUEST="true").headers
    page = client.get(address).text
    assert "Nothing was imported. empty.tsv" in page and "Skipped" not in page


def test_a_build_that_was_cancelled_late_says_so(client, project, monkeypatch):
    def cancelled_once_in_use(job, progress):
        make_build(job, progress)
        cancel_job(job)
        raise JobStopped

    assert data_status(project, build_states(project)) is None
    with monkeypatch.context() as late:
        late.setattr("curation.synonyms.building.run_build", cancelled_once_in_use)
        run_job(create_job(project.pair(), "build").pk)
    assert "incomplete" in client.get(reverse("data", args=["sample"])).text
    build(project)
    assert data_status(project, build_states(project)) is None


def test_the_header_row_can_be_pointed_at(client):
    page = drop(client, {"terms.csv": "Client;Acme\n\nChez nous;Chez eux\nclavier;keyboard\nsouris;mouse\n"})
    assert "Row 3: Chez nous · Chez eux" in page.text
    assert Resource.objects.get().kind == "glossary"
    page = submit(client, Resource.objects.get(), header=3)
    assert page.context["report"]["sample"] == [("clavier", "keyboard"), ("souris", "mouse")]
    assert '<option value="3" selected>' in page.text


def test_an_attached_file_is_named(client):
    page = drop(client, {"a.fr": FRENCH, "a.en": ENGLISH, "links.align": "0-0 1-1\n" * 60})
    assert "links.align" in page.text and "links.align" in client.get(reverse("data", args=["sample"])).text


def test_a_press_outlasts_the_refreshes_and_a_double_click_sends_once(transactional_db, empty_project, admin, page_of):
    job = create_job(empty_project.pair(), "build")
    page = page_of(admin, reverse("data", args=["sample"]))
    page.hover(f"#cancel-{job.pk}")
    page.mouse.down()
    with page.expect_response("**/data/"):
        pass
    page.wait_for_selector(".htmx-request", state="detached")
    page.mouse.up()
    page.wait_for_selector(".badge.cancelled", timeout=5000)

    # Whether each of two submits of one form is held back. The page stays, since the listener stops both.
    twice = """() => {
        const held = [];
        addEventListener("submit", (event) => { held.push(event.defaultPrevented); event.preventDefault(); });
        for (const _ of [1, 2]) document.querySelector("[id^=retry]").click();
        return held;
    }"""
    assert page.evaluate(twice) == [False, True]
