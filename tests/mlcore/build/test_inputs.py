import pytest

from mlcore.build import BuildSettings
from mlcore.errors import InputError
from mlcore.records import Segment
from mlcore.synonyms.seeds import propose_seeds
from mlcore.synonyms.walk import walk
from tests.mlcore.build.samples import TERMS, all_pairs, build_from, counted, linked, sentences

TABLE = [("環境 変数", "environment variable", 0.9, 0.8, 12), ("を", "the", 0.5, 0.5, 99)]


def test_a_few_dozen_raw_lines_give_their_terms(tmp_path):
    build = build_from(tmp_path, sentences(), source="ja")
    assert all(build.graph.pair(*pair).frequency >= 4 for pair in TERMS)
    assert ("フォルダ", "folder") in [member[:2] for member in walk(build, "ディレクトリ")]
    assert ("環境変数", "environment variable") in [proposal.seed[:2] for proposal in propose_seeds(build)]


def test_tokens_without_links_are_aligned(tmp_path):
    terms = [("環境 変数", "environment variable"), ("サーバー", "server"), ("正規 表現", "regular expression")]
    frames = [("{} を 削除", "delete the {}"), ("{} が ない", "no {}"), ("この {}", "this {}"), ("{}", "{}")]
    build = build_from(tmp_path, [linked(*segment[:2], None) for segment in sentences(terms, frames)], source="ja")
    assert build.graph.translations("環境変数")[0][:2] == ("環境変数", "environment variable")


def test_a_table_chooses_among_the_pairs_of_a_corpus_that_was_tokenised_otherwise(tmp_path):
    build = build_from(tmp_path, sentences(), tables=[TABLE], source="ja")
    [pair] = all_pairs(build)
    assert pair[:2] == ("環境変数", "environment variable")
    assert 4 <= pair.frequency <= 6
    assert pair[5:] == pytest.approx((0.9, 0.8))


@pytest.mark.parametrize("paper", [False, True])
def test_a_corpus_added_after_a_table_brings_its_own_pairs_except_in_the_papers_method(tmp_path, paper):
    first = counted({("dossier", "folder"): 3, ("dossier", "banana"): 2})
    later = counted({("greffon", "plugin"): 6, ("dossier", "folder"): 1})
    table = [("dossier", "folder", 0.9, 0.8, 3)]
    build = build_from(tmp_path, first, tables=[table], later=[later], term_shaped=not paper)
    found = {pair[:2]: (pair.frequency, round(pair.forward_probability, 2)) for pair in all_pairs(build)}
    assert found == {("dossier", "folder"): (4, 0.9)} | ({} if paper else {("greffon", "plugin"): (6, 1)})


def test_the_most_probable_listed_translation_wins_a_sentence(tmp_path):
    corpus = [linked("fichier", "data file", "0-1")]
    table = [("fichier", "file", 0.3, 1.0, 5), ("fichier", "data file", 0.7, 1.0, 1)]
    build = build_from(tmp_path, corpus, tables=[table])
    assert {pair.target: pair[3:5] for pair in all_pairs(build)} == {"data file": (1, 1), "file": (0, 1)}


def test_a_table_alone_gives_its_counts_and_says_what_is_missing(tmp_path):
    build = build_from(tmp_path, tables=[TABLE], source="ja")
    assert [(*member[:2], member.frequency) for member in walk(build, "環境変数")] == [
        ("環境変数", "environment variable", 12)
    ]
    assert build.concordance is None
    assert build.summary["notes"] == ["Concordances need a corpus."]


def test_a_table_without_counts_is_walked_by_probability(tmp_path):
    table = [("dossier", "folder", 0.99, 0.9, None), ("dossier", "banana", 0.01, 0.1, None)]
    build = build_from(tmp_path, tables=[table])
    assert [(member.target, member.frequency) for member in walk(build, "dossier")] == [("folder", None)]
    assert [proposal.seed.target for proposal in propose_seeds(build)] == ["folder"]


def test_a_reversed_table_overrides_the_backward_probability(tmp_path):
    forward, backward = [("dossier", "folder", 0.9, 0.8, 3)], [("folder", "dossier", 0.4, 0.1, 3)]
    pair = build_from(tmp_path, tables=[forward], reversed_tables=[backward]).graph.pair("dossier", "folder")
    assert (pair.frequency, *pair[5:]) == pytest.approx((3, 0.9, 0.4))


def test_corpora_add_up_and_a_repeated_segment_counts_once(tmp_path):
    corpus = counted({("dossier", "folder"): 5})
    build = build_from(tmp_path, corpus[:3], corpus[2:])
    assert build.graph.pair("dossier", "folder").frequency == 5
    assert build.summary["repeated_segments"] == 1
    assert sorted(line.resource for line in build.concordance.lines("dossier", "folder")) == [1, 1, 1, 2, 2]


def test_a_raw_corpus_joins_a_linked_one(tmp_path):
    build = build_from(tmp_path, [linked("表 計算", "spreadsheet", "0-0 1-0")], sentences(), source="ja")
    assert [build.graph.translations(term)[0].target for term in ("表計算", "サーバー")] == ["spreadsheet", "server"]


@pytest.mark.parametrize(
    "corpus",
    [[Segment("。", "...")], [Segment("を", "the"), Segment(" ", " ")], [Segment("語、" * 300, "word " * 300)]],
)
@pytest.mark.parametrize("tables", [[], [TABLE], [TABLE[1:]]])
def test_data_without_terms_builds_and_says_so(tmp_path, corpus, tables):
    build = build_from(tmp_path, corpus, tables=tables, source="ja")
    assert any("No term pairs" in note for note in build.summary["notes"])
    assert list(propose_seeds(build)) == walk(build, "語") == build.graph.suggest("語") == []
    assert build.concordance.lines("変数", "variable") == []


def test_a_table_alone_without_terms_builds_and_says_so(tmp_path):
    assert "No term pairs" in build_from(tmp_path, tables=[TABLE[1:]], source="ja").summary["notes"][-1]


def test_a_dictionary_is_looked_up_by_key_from_either_side(tmp_path):
    entries = [("Dossier", "Folder"), ("dossier", "file"), ("dossiers", "files")]
    dictionary = build_from(tmp_path, counted({("mot", "word"): 1}), dictionary=entries).dictionary
    assert dictionary.translations("DOSSIER") == {"folder", "file"}
    assert dictionary.translations("folder", "target") == {"dossier"}
    assert not dictionary.lists("dossier", "files")


def test_nothing_to_build_from_is_refused(tmp_path):
    with pytest.raises(InputError, match="Import a corpus"):
        build_from(tmp_path)


def test_settings_are_read_as_typed():
    settings = BuildSettings.from_dict({"max_members": "none", "edge_share": " 0.1", "term_shaped": "No"})
    assert (settings.max_members, settings.edge_share, settings.term_shaped) == (None, 0.1, False)


@pytest.mark.parametrize(
    "values",
    [{"steps": 3}, {"max_steps": "0"}, {"edge_share": "nan"}, {"min_frequency": 9, "max_frequency": 2}],
)
def test_a_bad_setting_is_named(values):
    with pytest.raises(InputError, match=next(iter(values))):
        BuildSettings.from_dict(values)
