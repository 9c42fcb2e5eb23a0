from itertools import product
from types import SimpleNamespace

import numpy as np
import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.corpus.arrays import starts_of
from mlcore.languages import get_language, shape
from mlcore.phrases.extraction import Stretch, phrase_pairs
from mlcore.phrases.hashing import hash_keys, key_hasher
from mlcore.phrases.symmetry import grow_diag_final_and

ROLES = st.lists(st.sampled_from([7, 7, 7, 7, 0, 2, 3, 6]), min_size=1, max_size=10)


@st.composite
def sentence_pairs(draw):
    source, target = draw(ROLES), draw(ROLES)
    links = draw(st.sets(st.tuples(st.integers(0, len(source) - 1), st.integers(0, len(target) - 1)), max_size=7))
    return source, target, links


def by_definition(source, target, links):
    def terms(roles):
        spans = product(range(len(roles)), range(len(roles) + 1))
        return [(begin, end) for begin, end in spans if end - begin <= 7 and shape.is_term(roles[begin:end])]

    for (a, b), (c, d) in product(terms(source), terms(target)):
        touching = [(a <= i < b, c <= j < d) for i, j in links if a <= i < b or c <= j < d]
        if touching and all(map(all, touching)):
            yield a, b, c, d


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(sentence_pairs(), min_size=1, max_size=3))
def test_extraction_finds_exactly_the_consistent_term_shaped_pairs(corpus):
    source, target = (
        SimpleNamespace(starts=starts_of([len(p[n]) for p in corpus]), roles=np.concatenate([p[n] for p in corpus]))
        for n in (0, 1)
    )
    links = np.array([(n, *link) for n, pair in enumerate(corpus) for link in pair[2]], int).reshape(-1, 3)
    found = phrase_pairs(Stretch(source, 0, len(corpus), True), Stretch(target, 0, len(corpus), True), links)
    expected = [
        (np.array(spans) + np.repeat([source.starts[n], target.starts[n]], 2)).tolist()
        for n, pair in enumerate(corpus)
        for spans in by_definition(*pair)
    ]
    assert sorted(found.tolist()) == sorted(expected)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["a", "bc", "é", "変数", "-", "l'", "'s"]), min_size=1), st.sampled_from(["fr", "ja"]))
def test_a_run_of_words_hashes_as_its_key_does(words, code):
    language = get_language(code)
    spans = [(begin, end) for end in range(len(words) + 1) for begin in range(end)]
    hasher = key_hasher(pa.array(words), np.arange(len(words)), language.spaced)
    keys = [language.key(" ".join(words[begin:end])) for begin, end in spans]
    assert hasher(*np.array(spans).T).tolist() == hash_keys(pa.array(keys)).tolist()
    assert len(set(hash_keys(pa.array(keys)).tolist())) == len(set(keys))


def test_symmetrisation_grows_to_neighbours_and_adds_only_free_stragglers():
    agreed, neighbour, free, stray = (0, 0, 0), (0, 0, 1), (0, 5, 5), (0, 3, 0)
    links = grow_diag_final_and(np.array([agreed, neighbour, free]), np.array([agreed, stray, (1, 0, 0)]))
    assert set(map(tuple, links.tolist())) == {agreed, neighbour, free, (1, 0, 0)}
