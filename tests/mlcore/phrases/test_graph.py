import pytest

from tests.mlcore.build.samples import all_pairs, build_from, counted, linked, random_counts


@pytest.mark.parametrize("seed", range(4))
def test_frequencies_and_probabilities_are_those_of_the_corpus(tmp_path, seed):
    counts = random_counts(seed)
    build = build_from(tmp_path, counted(counts))
    assert {pair[:2]: pair.frequency for pair in all_pairs(build)} == counts
    for row, side in enumerate(("source", "target")):
        for term in {pair[row] for pair in counts}:
            own = sorted((count for pair, count in counts.items() if pair[row] == term), reverse=True)
            found = build.graph.translations(term, side)
            assert build.graph.term_frequency(term, side) == sum(own)
            assert [pair[5 + row] for pair in found] == pytest.approx([count / sum(own) for count in own])


def test_a_pair_counts_once_in_a_segment(tmp_path):
    build = build_from(tmp_path, [linked("mot , mot", "word , word", "0-0 1-1 2-2")])
    assert build.graph.pair("mot", "word").frequency == 1


def test_a_tie_goes_to_the_shorter_translation(tmp_path):
    build = build_from(tmp_path, [linked("fichier", "data file", "0-1")])
    assert {pair.target: pair.forward_frequency for pair in all_pairs(build)} == {"file": 1, "data file": 0}


def test_a_term_is_shown_as_it_is_written_inside_a_sentence(tmp_path):
    opening = [linked(f"Dossier {n}", f"Folder {n}", "0-0 1-1") for n in range(3)]
    build = build_from(tmp_path, [*opening, linked("le dossier", "the folder", "0-0 1-1")])
    assert build.graph.pair("DOSSIER", "FOLDER")[:3] == ("dossier", "folder", 4)


def test_suggestions_are_the_most_used_terms_with_the_prefix(tmp_path):
    counts = {("dos", "back"): 1, ("dossier", "folder"): 3, ("dose", "amount"): 2, ("mot", "word"): 9}
    graph = build_from(tmp_path, counted(counts)).graph
    assert graph.suggest("Dos", limit=2) == ["dossier", "dose"]
    assert graph.suggest("") == graph.suggest("z") == []


def test_longer_pairs_hold_both_words_whole(tmp_path):
    phrases = [("fichier source", "source file"), ("fichiers cachés", "hidden files")]
    corpus = [linked(f"{own} {n}", f"{other} {n}", "0-1 1-0 2-2") for own, other in phrases for n in range(2)]
    assert [pair[:2] for pair in build_from(tmp_path, corpus).graph.longer_pairs("fichier", "file")] == phrases[:1]
