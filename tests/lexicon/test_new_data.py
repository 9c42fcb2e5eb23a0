"""What a project learns from data that comes after its first build."""

import numpy as np
from django.urls import reverse

from lexicon.data.builds import require_build
from lexicon.data.candidates import require_candidates
from lexicon.data.seen_terms import new_hashes
from tests.fixtures.concepts import import_glossary
from tests.fixtures.projects import build, client_of, import_file
from tests.fixtures.sample import ACTIONS, MOMENTS


def add_sentences(project, folder, french, english):
    path = folder / f"{english}.tsv"
    frames = [(action, moment) for action in ACTIONS for moment in MOMENTS[:2]]
    path.write_text(
        "".join(f"{a[0]} votre {french} {m[0]}.\t{a[1]} your {english} {m[1]}.\n" for a, m in frames), "utf-8"
    )
    import_file(project, "corpus", path)


def new_terms(project):
    candidates = require_candidates(project.pair())
    return {candidates.entry(n).term for n in np.flatnonzero(np.isin(candidates.hashes, new_hashes(project))).tolist()}


def test_only_the_latest_datas_candidates_are_new_and_building_again_leaves_them_so(project, tmp_path):
    assert not new_terms(project)
    add_sentences(project, tmp_path, "routeur", "router")
    build(project)
    assert "routeur" in new_terms(project) and "clavier" not in new_terms(project)
    add_sentences(project, tmp_path, "disque", "disk")
    build(project)
    build(project)
    assert "disque" in new_terms(project) and "routeur" not in new_terms(project)


def test_the_home_page_says_what_new_data_brought(project, admin, tmp_path):
    def home():
        return client_of(admin).get(reverse("home", args=["sample"]))

    import_glossary(project, tmp_path, "fr,en\nrouteur,\ndisque,disc\n")
    assert "What is new" not in home().text
    for french, english in (("routeur", "router"), ("disque", "disk"), ("câble", "cable")):
        add_sentences(project, tmp_path, french, english)
    build(project)
    page = home()
    assert page.context["news"] == (1, 1, 1, True) and page.context["step"].page == "translations"
    assert page.context["new_candidates"] == len(new_terms(project) - {"routeur", "disque"}) > 0
    assert "1 translation</a> has drifted" in page.text


def test_a_corpus_that_comes_after_a_phrase_table_counts(empty_project, tmp_path):
    (tmp_path / "table").write_text("clavier ||| keyboard ||| 0.5 0.5 0.5 0.5 ||| 0-0 ||| 20 20 10\n", "utf-8")
    add_sentences(empty_project, tmp_path, "clavier", "keyboard")
    import_file(empty_project, "phrase-table", tmp_path / "table")
    for french, english in (("routeur", "router"), ("disque", "disk")):
        add_sentences(empty_project, tmp_path, french, english)
    build(empty_project)
    graph = require_build(empty_project.pair()).graph
    assert graph.pair("routeur", "router") and graph.pair("clavier", "keyboard")
