"""What a project learns from data that comes after its first build."""

import numpy as np

from lexicon.data.candidates import require_candidates
from lexicon.data.seen_terms import new_hashes
from tests.fixtures.projects import build, import_file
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
