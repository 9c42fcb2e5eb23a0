import pytest

from mlcore.build import PRESETS
from mlcore.records import Candidate
from mlcore.synonyms.model import starter_model
from mlcore.synonyms.promise import PROMISING, best_chance
from mlcore.synonyms.seeds import best_seed, propose_seeds, walk_from_seed
from mlcore.synonyms.sets import CandidateSet, Evidence
from mlcore.synonyms.walk import walk
from mlcore.terms import candidates_of
from tests.mlcore.build.samples import build_from, counted, linked

FOLDERS = {("dossier", "folder"): 9, ("répertoire", "folder"): 5, ("serveur", "server"): 4}


def seeds(build, covered=()):
    return [proposal.seed[:2] for proposal in propose_seeds(build, covered)]


def as_wholes(phrases, after="."):
    """Five segments for each pair of phrases, linked so that no part of it is a pair."""
    return [
        linked(
            f"un {source} {after} {n}",
            f"a {target} {after} {n}",
            " ".join(f"{i + 1}-{j + 1}" for i in range(len(source.split())) for j in range(len(target.split()))),
        )
        for source, target in phrases
        for n in range(5)
    ]


def test_a_concept_is_proposed_once_by_its_usual_pair(tmp_path):
    build = build_from(tmp_path, counted(FOLDERS))
    found = {proposal.seed[:2]: [member.source for member in proposal.members] for proposal in propose_seeds(build)}
    assert found == {("dossier", "folder"): ["dossier", "répertoire"], ("serveur", "server"): ["serveur"]}


def test_a_term_that_is_the_same_in_both_languages_is_proposed(tmp_path):
    assert seeds(build_from(tmp_path, counted({("placebo", "placebo"): 5}))) == [("placebo", "placebo")]


def test_a_seed_is_in_dictionary_form_and_walks_from_the_form_that_the_text_has(tmp_path):
    build = build_from(tmp_path, counted({("tumeurs", "tumours"): 5, ("tumeurs", "neoplasms"): 2}))
    (proposal,) = propose_seeds(build)
    assert proposal.seed[:2] == ("tumeur", "tumour") and proposal.seed.frequency == 5
    assert [member.target for member in proposal.members] == ["tumours", "neoplasms", "tumour"]
    assert walk_from_seed(candidates_of(build), "tumeur") == proposal.members[:2]


def test_the_papers_seed_is_a_pair_of_its_walk_within_its_frequencies(tmp_path):
    counts = {("tumeurs", "tumours"): 7, ("lésions", "lesions"): 5}
    build = build_from(tmp_path, counted(counts), **PRESETS["paper"] | {"min_set_size": 1})
    proposals = {proposal.seed[:2]: proposal.members for proposal in propose_seeds(build)}
    assert proposals == {("tumeurs", "tumours"): walk(build, "tumeurs")}


def test_a_covered_concept_is_left_out_whichever_pair_covers_it(tmp_path):
    assert seeds(build_from(tmp_path, counted(FOLDERS)), [("répertoires", "folders")]) == [("serveur", "server")]


def test_small_sets_are_left_out_on_request(tmp_path):
    assert seeds(build_from(tmp_path, counted(FOLDERS), min_set_size=2)) == [("dossier", "folder")]


def test_proposals_stop_at_their_limit(tmp_path):
    assert len(seeds(build_from(tmp_path, counted(FOLDERS), max_proposals=1))) == 1


def test_a_compound_comes_before_general_words_free_phrases_and_fragments(tmp_path):
    term = ("variable locale", "local variable")
    others = [("chose", "thing"), ("exemple suivant", "following example"), ("nombre de lignes", "number of rows")]
    corpus = as_wholes([*others, term])
    corpus += [
        linked(f"un tableau contenant un {n}", f"an array containing a {n}", "1-1 1-2 2-1 2-2") for n in range(5)
    ]
    proposals = list(propose_seeds(build_from(tmp_path, corpus)))
    assert len(proposals) == 5
    assert proposals[0].seed[:2] == term
    assert proposals[0].usefulness > proposals[1].usefulness


def test_a_typed_term_gets_its_main_translation_in_the_singular(tmp_path):
    build = build_from(
        tmp_path, counted({("ディレクトリ", "directories"): 5, ("ディレクトリ", "directory"): 3}), source="ja"
    )
    assert best_seed(build, "ディレクトリ").target == "directory"
    assert best_seed(build, "Directories", "target").source == "ディレクトリ"
    assert best_seed(build, "フォルダ") is None


def chance(tmp_path, counts):
    build = build_from(tmp_path, counted(counts), source="de")
    members = [Candidate(*pair, 1, count) for pair, count in counts.items()]
    return best_chance(starter_model(), CandidateSet(members, 0), Evidence(build.source, build.target, build))


@pytest.mark.parametrize(
    "counts",
    [
        {("Meningeom", "meningioma"): 3, ("Meningeome", "meningiomas"): 4, ("Meningeomen", "meningioma"): 2},
        {("Tibiakopffraktur", "tibial plateau fracture"): 1, ("Tibiakopffrakturen", "tibial plateau fractures"): 3},
        {("extreme Hämodilution", "extreme hemodilution"): 2, ("extremen Hämodilution", "extreme hemodilution"): 2},
        {("Keratinozyt", "keratinocyte"): 3, ("Keratinozyten handeln", "keratinocytes"): 1},
    ],
)
def test_inflections_of_a_word_that_no_dictionary_has_are_no_question(tmp_path, counts):
    assert chance(tmp_path, counts) == 0


def test_a_term_with_two_real_translations_is_a_question(tmp_path):
    counts = {("Sudeck-Syndrom", "reflex sympathetic dystrophy"): 2, ("Sudeck-Syndrom", "RSD"): 3}
    assert chance(tmp_path, counts) >= PROMISING


def test_a_main_translation_that_is_no_edge_of_the_graph_joins_the_set(tmp_path):
    build = build_from(tmp_path, counted({("dossier", "folder"): 9, ("dossier", "directory"): 4}), min_frequency=5)
    assert [member.target for member in walk(build, "dossier")] == ["folder"]
    assert [member.target for member in walk_from_seed(candidates_of(build), "dossier")] == ["folder", "directory"]
