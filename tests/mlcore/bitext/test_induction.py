import json
import math
import random
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2_contingency

from mlcore.bitext import InducedLexicon, MappedText, induce
from mlcore.bitext.bands import band_of_segments
from mlcore.bitext.cooccurrence import count_batches, log_likelihood_ratio, postings
from mlcore.bitext.linking import fit_rates, link_words
from mlcore.errors import InputError
from mlcore.languages import get_language
from mlcore.records import Segment
from tests.mlcore.bitext.made_up import LANGUAGES, TRANSLATION, Bitext, sentences, without

PAIRS = sentences(400)
SEGMENTS = [Segment(*pair) for pair in PAIRS]


@pytest.fixture(scope="module")
def lexicon():
    return induce([], SEGMENTS, *LANGUAGES)


def precision(entries):
    return np.mean([TRANSLATION.get(entry.source) == entry.target for entry in entries])


def test_an_aligned_corpus_gives_its_lexicon_and_the_default_cut_off_is_precise(lexicon):
    kept = lexicon.entries[: lexicon.count_at(lexicon.plateau_score(3))]
    assert len(kept) > 300
    assert precision(kept) > 0.99
    assert precision(kept) > precision(lexicon.entries) > 0.85


def test_raw_documents_give_it_too_without_their_omissions_and_untranslated_passages():
    pairs = without(PAIRS, 1, 50, 90) + [(source, source) for source, _ in sentences(60, 5)]
    bitext = Bitext(pairs, 72)
    found = induce([MappedText(*bitext.texts, bitext.map())], [], *LANGUAGES)
    kept = [entry for entry in found.entries if entry.plateau >= 3]
    assert len(kept) > 280
    assert precision(kept) > 0.99
    assert found.source_tokens == pytest.approx(sum(len(s.split()) for s, t in pairs if t and s != t), rel=0.01)


def test_documents_and_segments_are_counted_together(lexicon):
    bitext = Bitext(PAIRS[:200])
    both = induce([MappedText(*bitext.texts, bitext.map())], SEGMENTS[200:], *LANGUAGES)
    assert both.source_tokens == lexicon.source_tokens
    assert precision(both.entries[:300]) > 0.99


def test_repeated_and_untranslated_segments_add_nothing(lexicon):
    copies = [Segment(source, source) for source, _ in PAIRS]
    assert induce([], SEGMENTS + SEGMENTS + copies, *LANGUAGES) == lexicon


@pytest.mark.parametrize("segments", [[], [Segment("same", "same")], [Segment("word", "")]])
def test_nothing_to_learn_from_is_refused(segments):
    with pytest.raises(InputError, match="no translated text"):
        induce([], segments, *LANGUAGES)


@pytest.mark.parametrize("seed", range(40))
def test_any_small_corpus_gives_a_consistent_lexicon(seed):
    chance = random.Random(seed)
    words = chance.sample(["a", "b", "a-b", "table", "tables", "1", ".", "de", "the"], chance.randint(1, 9))
    segments = [
        Segment(*(" ".join(chance.choices(words, k=chance.randint(1, 30))) + end for end in ("", " !")))
        for _ in range(chance.choice([1, 2, 30]))
    ]
    found = induce([], segments, get_language("fr"), get_language("en"))
    for entry in found.entries:
        assert 1 <= entry.links <= entry.cooccurrences <= min(entry.source_frequency, entry.target_frequency)
    assert 0 <= found.recall_at(found.score_for_recall(0.5)) <= 1
    assert json.dumps(found.curve(), allow_nan=False)


def test_pairs_with_equal_counts_lie_on_a_plateau(lexicon):
    for plateau in (1, 2, 3):
        unlike = [entry for entry in lexicon.entries if entry.target[0] in "lrstf"]
        level = [entry for entry in unlike if entry.links == entry.cooccurrences == plateau]
        assert len(level) > 10
        assert {entry.plateau for entry in level} == {plateau}
        assert [entry.score for entry in level] == pytest.approx([lexicon.plateau_score(plateau)] * len(level), 1e-3)
        assert lexicon.count_at(lexicon.plateau_score(plateau)) == sum(e.plateau >= plateau for e in lexicon.entries)


@pytest.mark.parametrize("wanted", [0.1, 0.5, 0.9])
def test_a_cut_off_by_recall_is_the_highest_that_reaches_it(lexicon, wanted):
    def recall(entries):
        covered = len({entry.source for entry in entries}) + len({entry.target for entry in entries})
        return covered / (lexicon.source_types + lexicon.target_types)

    score = lexicon.score_for_recall(wanted)
    assert lexicon.recall_at(score) == recall([entry for entry in lexicon.entries if entry.score >= score]) >= wanted
    assert recall([entry for entry in lexicon.entries if entry.score > score]) < wanted


def test_the_plot_falls_in_score_and_rises_in_recall(lexicon):
    ranks, scores, recalls = np.array(lexicon.curve(max_points=60)["points"]).T
    assert len(ranks) <= 60
    assert (ranks[0], ranks[-1]) == (1, len(lexicon.entries))
    assert (np.diff(scores) <= 0).all()
    assert (np.diff(recalls) >= 0).all()


def test_a_lexicon_survives_saving(lexicon, tmp_path):
    lexicon.save(tmp_path / "lexicon")
    assert InducedLexicon.load(tmp_path / "lexicon") == lexicon
    (tmp_path / "lexicon").write_text("something else")
    with pytest.raises(InputError, match="not an induced lexicon"):
        InducedLexicon.load(tmp_path / "lexicon")


def test_a_word_linked_to_a_compound_is_credited_to_the_part_that_it_translates():
    extra = [Segment(f"{source} haut", f"{target} high-level") for source, target in PAIRS[:12]]
    extra += [Segment(f"{source} haut", f"{target} high") for source, target in PAIRS[12:16]]
    entries = induce([], SEGMENTS[16:] + extra, *LANGUAGES).entries
    assert [(e.target, e.links) for e in entries if e.source == "haut"] == [("high", 4), ("high-level", 12)]


def band_of(rows):
    sides = list(zip(*rows, strict=True))
    types = [np.concatenate(side, dtype=np.int32) for side in sides]
    return band_of_segments(*types, *(np.array([len(row) for row in side], dtype=np.int32) for side in sides))


@pytest.mark.parametrize("seed", range(5))
def test_a_pair_co_occurs_as_often_as_it_could_be_linked_and_a_token_is_linked_once(seed):
    chance = random.Random(seed)
    rows = [[chance.choices(range(12), k=chance.randint(1, 9)) for _ in range(2)] for _ in range(40)]
    expected = Counter()
    for source, target in rows:
        expected.update({(u, v): min(source.count(u), target.count(v)) for u in source for v in target})
    band = band_of(rows)
    assert {(u, v): n for batch in count_batches(band, postings(band.source)) for u, v, n in batch.T} == expected
    linked = link_words(band)
    for types, tokens in ((linked.source, band.source), (linked.target, band.target)):
        assert (np.bincount(types, linked.links, 12) <= np.bincount(tokens, minlength=12)).all()


def test_the_log_likelihood_ratio_is_the_g_test():
    expected = chi2_contingency([[30, 10], [20, 940]], correction=False, lambda_="log-likelihood").statistic
    assert log_likelihood_ratio(np.array([30.0]), np.array([40.0]), np.array([50.0]), 1000) == pytest.approx(expected)


def test_the_two_link_rates_are_recovered_from_counts():
    chance = np.random.default_rng(0)
    cooccurrences = chance.integers(1, 30, 50_000)
    links = chance.binomial(cooccurrences, np.where(np.arange(50_000) < 2000, 0.78, 0.002))
    rates = fit_rates(links, cooccurrences, np.bincount(cooccurrences))
    assert rates == pytest.approx((0.78, 0.002), rel=0.1)
    assert rates.score(3, 3) == pytest.approx(3 * math.log(rates.true / rates.false))
