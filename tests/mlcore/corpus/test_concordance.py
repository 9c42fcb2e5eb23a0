import random

import pytest

from mlcore.records import Segment
from tests.mlcore.build.samples import build_from, linked, sentences


def marked(line):
    return [[text[start:end] for start, end in spans] for text, spans in (line[1:4:2], line[2:5:2])]


def test_lines_mark_both_terms_in_the_text_as_written(tmp_path):
    segment = Segment(
        "😀ﾃﾞｰﾀ型とﾃﾞｰﾀ型", "A Data  Type", "manual.po", "7", "😀 データ 型 と データ 型", "a data type", "1-1 2-2"
    )
    [line] = build_from(tmp_path, [segment], source="ja").concordance.lines("データ型", "data type")
    assert marked(line) == [["ﾃﾞｰﾀ型", "ﾃﾞｰﾀ型"], ["Data  Type"]]
    assert (line.resource, line.file, line.unit) == (1, "manual.po", "7")


def test_search_marks_the_linked_words_from_either_side(tmp_path):
    concordance = build_from(tmp_path, sentences(), source="ja").concordance
    total, lines = concordance.search("Password", "target", limit=2)
    assert total == 6
    assert [marked(line) for line in lines] == [[["パスワード"], ["password"]]] * 2


def test_near_duplicates_come_after_other_sentences(tmp_path):
    corpus = [linked(f"dossier {n}", f"folder {n}", "0-0 1-1") for n in range(20)]
    corpus.append(linked("dossier ?", "folder too", "0-0"))
    lines = build_from(tmp_path, corpus).concordance.lines("dossier", "folder", limit=2)
    assert "folder too" in [line.target for line in lines]


@pytest.mark.parametrize("seed", range(3))
def test_pages_hold_exactly_the_segments_with_both_phrases(tmp_path, seed):
    generator = random.Random(seed)

    def phrase(most):
        return " ".join(generator.choices(["ab", "abc", "cd", "ef"], k=generator.randint(1, most)))

    pairs = sorted({(phrase(6), phrase(6)) for _ in range(400)})
    concordance = build_from(tmp_path, [linked(*pair, "0-0") for pair in pairs]).concordance
    for source, target in ((phrase(3), phrase(2)) for _ in range(12)):
        with_source = [pair for pair in pairs if f" {source} " in f" {pair[0]} "]
        pages = [line for offset in range(0, 400, 100) for line in concordance.lines(source, target, 100, offset)]
        assert sorted(line[1:3] for line in pages) == [pair for pair in with_source if f" {target} " in f" {pair[1]} "]
        assert concordance.search(source)[0] == len(with_source)


@pytest.mark.parametrize("phrase", ["", " ", "absent", "\0", "\ud800", "mot " * 500])
def test_odd_phrases_find_nothing(tmp_path, phrase):
    build = build_from(tmp_path, [linked("mot", "word", "0-0")])
    assert build.concordance.search(phrase) == (0, [])
    assert build.concordance.lines(phrase, "word") == build.graph.translations(phrase) == []
