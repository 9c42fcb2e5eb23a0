"""A project with several target languages: its files, its builds, and changes to its languages."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from curation.projects.languages import change_languages
from lexicon.data import builds
from lexicon.data.builds import require_build
from lexicon.jobs.running import run_job
from lexicon.models import Project, Resource, User
from lexicon.projects.configuration import create_project
from lexicon.projects.tokens import issue_token
from mlcore.corpus.segments import read_segments
from mlcore.errors import InputError
from termloom.cli import main
from tests.fixtures.projects import client_of, import_file
from tests.fixtures.sample import in_german, sample_pairs, write_trilingual_tmx
from tests.lexicon.formats.test_many_languages import po

GERMAN = "".join(f"{french}\t{in_german(english)}\n" for french, english in sample_pairs(1)[:30])


@pytest.fixture
def memory(tmp_path):
    return write_trilingual_tmx(tmp_path / "manuals.tmx")


@pytest.fixture
def two(db):
    return create_project("two", "fr", "en", "de")


@pytest.fixture
def owner(db):
    return client_of(User.objects.create_superuser("owner"))


@pytest.fixture
def termloom(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return "".join(capsys.readouterr()) + str(stop.value.code or "")

    return run


def drop(client, address, files):
    uploads = [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]
    return client.post(address, {"files": uploads}, follow=True)


def submit(client, page, **fields):
    """Press Import with the form as it is shown, but for `fields`."""
    form = page.context["form"]
    shown = {name: form[name].value() for name in form.fields if form[name].value()}
    return client.post(page.request["PATH_INFO"], shown | fields | {"import": ""}, follow=True)


def run_imports(project):
    for job in project.jobs.unfinished().filter(kind="import"):
        run_job(job.pk)
    project.refresh_from_db()


def first_rows(project):
    return {
        pair.target: [next(read_segments(reading.table))[:2] for reading in pair.readings.order_by("resource")]
        for pair in project.active_pairs
    }


def queued_builds(project):
    return sorted(project.jobs.unfinished().filter(kind="build").values_list("pair__target", flat=True))


def test_only_a_language_whose_data_changed_is_built_and_a_failure_stops_no_other(
    db, termloom, memory, tmp_path, monkeypatch
):
    def broken_in_english(pair):
        if pair.target == "en":
            raise InputError("No room.")
        return []

    assert "fr → en, de" in termloom("create", "two", "--source", "fr", "--target", "en", "--target", "German")
    assert f"German: {len(sample_pairs())} rows" in termloom("import", "corpus", "two", memory)
    with monkeypatch.context() as fault:
        fault.setattr(builds, "_known_pairs", broken_in_english)
        said = termloom("build", "two")
    assert "English: No room." in said and "German: Built" in said and "English could not be built" in said
    assert [line.split(":")[0] for line in termloom("build", "two").splitlines() if "Built" in line] == ["English"]
    assert "Every language is built" in termloom("build", "two")
    found = {
        pair.target: require_build(pair).graph.translations("clavier")[0].target
        for pair in Project.objects.get().active_pairs
    }
    assert found == {"en": "keyboard", "de": "Tastatur"}

    (tmp_path / "more.tsv").write_text(GERMAN, "utf-8")
    assert "Choose one (--target): en, de" in termloom("import", "corpus", "two", tmp_path / "more.tsv")
    termloom("import", "corpus", "two", tmp_path / "more.tsv", "--target", "de")
    assert [line.split(":")[0] for line in termloom("build", "two").splitlines() if "Built" in line] == ["German"]


def test_a_project_takes_its_languages_from_its_first_file(owner, memory):
    page = drop(owner, reverse("project-from-files"), {memory.name: memory.read_text("utf-8")})
    project = Project.objects.get()
    assert (project.name, project.source, project.targets) == ("manuals", "fr", ["en", "de"])
    assert "Wähle" in page.text and "Choose your" in page.text
    submit(owner, page, targets=["de"])
    run_imports(project)
    assert [pair.target for pair in project.all_pairs()] == queued_builds(project) == ["de"]


def test_a_first_file_that_names_no_language_makes_no_project(owner):
    assert "does not name its languages" in drop(owner, reverse("project-from-files"), {"a.tsv": GERMAN}).text
    assert not Project.objects.exists()


def test_the_preview_offers_a_language_that_the_project_lacks(empty_project, owner):
    catalogues = {f"{code}.po": po(code, ("key", word)) for code, word in (("fr", "clé"), ("de", "Taste"))}
    page = drop(owner, reverse("upload", args=["sample"]), catalogues)
    assert "German (adds it to the project)" in page.text
    submit(owner, page, targets=["en", "de"])
    run_imports(empty_project)
    assert first_rows(empty_project) == {"en": [("clé", "key")], "de": [("clé", "Taste")]}


def test_the_preview_asks_for_a_language_that_the_file_does_not_name(two, owner):
    page = drop(owner, reverse("upload", args=["two"]), {"more.tsv": GERMAN})
    assert page.context["form"]["targets"].label in page.context["problem"]
    submit(owner, page, targets="de")
    run_imports(two)
    assert queued_builds(two) == ["de"]


def test_an_original_with_two_translations_is_two_languages(two, owner):
    drop(owner, reverse("upload", args=["two"]), dict.fromkeys(["a.md", "a.en.md", "a.de.md"], "Text."))
    found = {str(each): each.options["targets"] for each in Resource.objects.all() if each.path("main").is_file()}
    assert found == {"a.md + a.en.md": ["en"], "a.md + a.de.md": ["de"]}


def test_a_batch_of_documents_is_named_after_its_files(empty_project, owner):
    page = drop(owner, reverse("upload", args=["sample"]), dict.fromkeys(["a.fr.md", "a.en.md", "b.en.md"], "A."))
    assert str(Resource.objects.get()) == "a.fr.md + a.en.md and 1 more"
    assert not page.context["problem"] and page.context["pairing"].unpaired == ["b.en.md"]


def test_each_version_of_a_translation_is_paired_with_the_original(empty_project, owner):
    drop(owner, reverse("upload", args=["sample"]), dict.fromkeys(["a.fr.md", "a.en.md", "a v2.en.md"], "A."))
    found = [str(each) for each in Resource.objects.order_by("pk") if each.path("main").is_file()]
    assert found == ["a.fr.md + a.en.md", "a.fr.md + a v2.en.md"]


@pytest.mark.parametrize("targets", [["de"], ["ja", "de"]])
def test_the_preview_asks_what_an_unclear_column_holds(owner, targets):
    project = create_project("valves", "en", *targets)
    page = drop(owner, reverse("upload", args=["valves"]), {"terms.csv": "en,de,is,forbidden\nvalve,Ventil,loki,yes\n"})
    assert [column.number for column in page.context["columns"] if column.doubt] == [4]
    assert "--column" not in page.text and 'value="4=is forbidden"' in page.text
    answer = {"kind": "glossary", "columns": ["", "", "", "4=is forbidden"]}
    page = owner.post(page.request["PATH_INFO"], answer, follow=True)
    assert not page.context["problem"] and 'value="4=is forbidden" selected' in page.text
    assert project.resources.get().options["columns"] == ["4=is forbidden"]


def test_a_language_added_later_is_read_from_the_files_that_have_it(empty_project, memory, tmp_path):
    (tmp_path / "bare.tsv").write_text("clé\tkey\n", "utf-8")
    resource, _ = (import_file(empty_project, "corpus", path) for path in (memory, tmp_path / "bare.tsv"))
    english = resource.readings.get().table.stat()
    (job,) = change_languages(empty_project, add=["German"])
    run_job(job.pk)
    resource.refresh_from_db()
    assert resource.rows_by_language == dict.fromkeys(["en", "de"], len(sample_pairs()))
    assert resource.readings.get(pair__target="en").table.stat() == english
    assert empty_project.pair("de").readings.count() == 1


def test_a_retired_language_keeps_its_data_and_comes_back(two, memory, owner):
    import_file(two, "corpus", memory)
    before, address = first_rows(two), reverse("settings", args=["two"])
    assert "Bring back" in owner.post(address, {"section": "retire", "retired": "de"}, follow=True).text
    assert "only target language" in owner.post(address, {"section": "retire", "retired": "en"}).text
    assert Project.objects.get().targets == ["en"]
    owner.post(address, {"section": "add", "added": "de"})
    assert first_rows(Project.objects.get()) == before


def test_one_wrong_target_is_corrected_without_touching_the_others(db, memory, tmp_path):
    project = create_project("two", "fr", "en", "nl")
    (tmp_path / "more.tsv").write_text(GERMAN, "utf-8")
    reading = import_file(project, "corpus", memory).readings.get()
    import_file(project, "corpus", tmp_path / "more.tsv", targets=["nl"])
    change_languages(project, correct={"nl": "de"})
    run_imports(project)
    assert {pair.target: pair.readings.count() for pair in project.all_pairs()} == {"en": 1, "de": 2}
    assert project.pair("en").readings.get() == reading


def test_a_target_can_become_the_source(two, memory):
    import_file(two, "corpus", memory)
    change_languages(two, source="en")
    run_imports(two)
    french, english = sample_pairs()[0]
    assert first_rows(two) == {"fr": [(english, french)], "de": [(english, in_german(english))]}


@pytest.mark.parametrize("order", [1, -1])
def test_a_glossary_with_no_header_is_the_right_way_round_after_a_swap(db, tmp_path, order):
    project = create_project("pumps", "de", "en")
    rows = [("Pumpe", "pump"), ("Schraube", "screw")]
    (tmp_path / "terms.tsv").write_text("".join("\t".join(row[::order]) + "\n" for row in rows), "utf-8")
    import_file(project, "glossary", tmp_path / "terms.tsv")
    change_languages(project, "en", "de")
    run_imports(project)
    assert set(project.terms.filter(language="en").values_list("text", flat=True)) == {"pump", "screw"}


def test_bare_terms_the_wrong_way_round_are_refused(db, tmp_path):
    (tmp_path / "terms.tsv").write_text("pump\tPumpe\nscrew\tSchraube\nvalve\tVentil\nhose\tSchlauch\n", "utf-8")
    with pytest.raises(InputError, match="look swapped"):
        import_file(create_project("pumps", "de", "en"), "glossary", tmp_path / "terms.tsv")


def test_the_api_makes_and_changes_a_project_of_several_languages(db, client):
    headers = {"Authorization": f"Bearer {issue_token(User.objects.create_superuser('owner'), 'a')}"}
    body = {"slug": "two", "source": "en", "targets": ["de", "Japanese"]}
    made = client.post(reverse("api:projects"), body, "application/json", headers=headers).json()
    assert (made["target"], made["builds"]) == ("de", {"de": None, "ja": None})

    def patch(**change):
        return client.patch(reverse("api:project", args=["two"]), change, "application/json", headers=headers)

    assert "several target languages: de, ja" in patch(target="fr").text
    assert patch(add=["es"], retire=["it"]).status_code == 400
    assert patch(add=["fr"], retire=["de"]).json()["targets"] == ["ja", "fr"]


def test_a_project_has_at_most_sixty_targets(two):
    regions = ["AU", "CA", "GB", "IE", "IN", "NZ", "US", "ZA", "SG", "PH"]
    with pytest.raises(InputError, match="can have 60"):
        change_languages(
            two, add=[f"{code}-{region}" for code in ("en", "de", "es", "it", "nl", "pt") for region in regions]
        )


def test_a_folder_of_catalogues_is_one_corpus(db, tmp_path):
    for code, word in (("de", "Taste"), ("fr", "clé")):
        (tmp_path / "app" / code).mkdir(parents=True)
        (tmp_path / "app" / code / "app.po").write_text(po(code, ("key", word)), "utf-8")
    assert import_file(create_project("app", "en", "de", "fr"), "corpus", tmp_path / "app").rows_by_language == {
        "de": 1,
        "fr": 1,
    }


def test_the_first_language_can_be_worked_on_while_the_other_waits(two, memory, owner):
    import_file(two, "corpus", memory)
    owner.post(reverse("build", args=["two"]))
    run_job(two.pair("de").jobs.get().pk)
    home = owner.get(reverse("home", args=["two"]))
    assert home.context["step"].page == "terms" and "1 language to go" in home.text
    assert "Cancel the build of English" in owner.get(reverse("data", args=["two"])).text
