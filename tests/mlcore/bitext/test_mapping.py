import random
from itertools import pairwise

import numpy as np
import pytest

from mlcore.bitext import BitextMap, cut_segments, map_bitext, map_documents
from mlcore.errors import InputError
from mlcore.languages import get_language
from tests.mlcore.bitext.made_up import LANGUAGES, UNLIKE_TRANSLATION, Bitext, sentences, without

PAIRS = sentences(300)


def segments_of(bitext, bitext_map):
    return [segment[:2] for segment in cut_segments(*bitext.texts, bitext_map, *LANGUAGES)]


@pytest.mark.parametrize("width", [None, 40, 72])
def test_a_clean_text_is_cut_into_its_sentence_pairs_however_it_is_wrapped(width):
    bitext = Bitext(PAIRS, width)
    bitext_map = bitext.map()
    assert bitext_map.omissions == []
    assert bitext.share_right(bitext_map) == 1
    assert segments_of(bitext, bitext_map) == PAIRS


def test_languages_with_no_word_alike_are_mapped_by_the_lexicon_learnt_on_the_way():
    bitext = Bitext(without(sentences(400, translation=UNLIKE_TRANSLATION), 1, 200, 230))
    assert bitext.share_right(bitext.map()) > 0.98


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(("first", "last"), [(0, 30), (100, 104), (60, 240), (270, 300)])
def test_an_omission_is_marked_on_the_side_that_has_the_text(side, first, last):
    bitext = Bitext(without(PAIRS, side, first, last), 72)
    bitext_map = bitext.map()
    [omission] = bitext_map.omissions
    assert omission.side == ("target", "source")[side]
    assert omission[1:] == pytest.approx(tuple(bitext.starts[[first, last], 1 - side]), abs=15)
    assert bitext.share_right(bitext_map) > 0.98


@pytest.mark.parametrize("seed", range(12))
def test_any_omissions_leave_a_sound_map(seed):
    chance, pairs = random.Random(seed), sentences(300, seed)
    for first in chance.sample(range(0, 300, 50), 4):
        pairs = without(pairs, chance.randrange(2), first, first + chance.randint(3, 35))
    bitext = Bitext(pairs, chance.choice([None, 60]))
    bitext_map = bitext.map()
    assert bitext.share_right(bitext_map) > 0.96
    found = segments_of(bitext, bitext_map)
    assert len(set(found) & set(pairs)) > 0.93 * max(len(found), len(bitext.gold))
    assert bitext_map.points[[0, -1]].tolist() == [[0, 0], list(map(len, bitext.texts))]
    assert (np.diff(bitext_map.points[:, 0]) >= 0).all()
    for side, text in enumerate(bitext.texts):
        boxes = np.r_[bitext_map.blocks, bitext_map.copies][:, side::2]
        spans = sorted([*boxes.tolist(), *bitext_map.gaps[bitext_map.gaps[:, 0] == side, 1:].tolist()])
        for (_, end), (start, _) in pairwise([(0, 0), *spans, (len(text), 0)]):
            assert end <= start
            assert not text[end:start].strip()


def test_passages_that_only_stand_in_the_same_place_are_not_paired():
    strangers = [(ours[0], theirs[1]) for ours, theirs in zip(sentences(25, 1), sentences(25, 2), strict=True)]
    bitext = Bitext(PAIRS[:150] + strangers + PAIRS[150:])
    bitext_map = bitext.map()
    assert {omission.side for omission in bitext_map.omissions} == {"source", "target"}
    assert len(set(segments_of(bitext, bitext_map)) - set(PAIRS)) <= 2


def test_an_untranslated_passage_is_mapped_but_gives_no_segments():
    bitext = Bitext(PAIRS[:100] + [(source, source) for source, _ in PAIRS[100:200]] + PAIRS[200:], 72)
    bitext_map = bitext.map()
    assert bitext.share_right(bitext_map) == 1
    assert bitext_map.untranslated == pytest.approx(1 / 3, abs=0.04)
    assert segments_of(bitext, bitext_map) == PAIRS[:100] + PAIRS[200:]


@pytest.mark.parametrize(
    "order",
    [
        [(0, 100), (110, 125), (100, 110), (125, 300)],
        [(240, 300), (180, 240), (120, 180), (60, 120), (0, 60)],
    ],
    ids=["neighbours swapped", "chapters reversed"],
)
def test_passages_that_changed_places_still_give_their_segments(order):
    moved = [pair for first, last in order for pair in PAIRS[first:last]]
    bitext = Bitext([(ours[0], theirs[1]) for ours, theirs in zip(PAIRS, moved, strict=True)])
    assert len(set(segments_of(bitext, bitext.map())) & set(PAIRS)) >= 290


@pytest.mark.parametrize(
    "pairs",
    [
        [("Bonjour", "Hello")],
        [("Ouvrez le fichier.", "Open the file.")],
        [("Le module lit 3 fichiers.", "The module reads 3 files."), ("Puis il s'arrête.", "Then it stops.")],
    ],
)
@pytest.mark.parametrize("separator", [" ", "\n", "\r\n\r\n"])
def test_very_short_documents_are_mapped(pairs, separator):
    texts = [separator + separator.join(side) + separator for side in zip(*pairs, strict=True)]
    languages = get_language("fr"), get_language("en")
    assert [segment[:2] for segment in cut_segments(*texts, map_bitext(*texts, *languages), *languages)] == pairs


def test_japanese_lines_that_break_inside_a_word_are_joined_and_segments_know_their_line():
    pairs = [
        (f"コールバック関数は{n % 10}個の引数を受け取ります。", f"The callback takes {n % 10} arguments.")
        for n in range(40)
    ]
    japanese = "".join(source for source, _ in pairs)
    texts = "\n".join(japanese[at : at + 31] for at in range(0, len(japanese), 31)), " ".join(t for _, t in pairs)
    languages = get_language("ja"), get_language("en")
    segments = list(cut_segments(*texts, map_bitext(*texts, *languages), *languages, file="manual.txt"))
    assert [segment[:2] for segment in segments] == pairs
    assert segments[10][2:4] == ("manual.txt", str(10 * len(pairs[0][0]) // 31 + 1))


def test_a_seed_lexicon_or_a_predicate_adds_points():
    bitext = Bitext(sentences(4, translation=UNLIKE_TRANSLATION))

    def translated(source, target):
        known = ((i, target.ids.get(UNLIKE_TRANSLATION.get(word))) for word, i in source.ids.items())
        return [(i, j, 0.9) for i, j in known if j]

    unaided = len(bitext.map().points)
    assert len(bitext.map(seed_lexicon=UNLIKE_TRANSLATION.items()).points) > 2 * unaided
    assert len(bitext.map(predicates=[translated]).points) > 2 * unaided


def test_one_bad_pair_does_not_stop_the_others_and_progress_only_rises():
    first, second = Bitext(PAIRS[:150]), Bitext(PAIRS[150:])
    pairs = [first.texts, ("", "Text"), (first.texts[0], second.texts[1]), second.texts]
    done = []
    results = map_documents(pairs, *LANGUAGES, progress=lambda stage, share: done.append(share))
    assert list(map(type, results)) == [BitextMap, InputError, InputError, BitextMap]
    assert second.share_right(results[3]) == 1
    assert all(0 <= before <= after + 1e-9 <= 1 for before, after in pairwise(done))


def test_a_map_survives_saving_and_its_plot_keeps_the_corners(tmp_path):
    bitext = Bitext(without(PAIRS, 1, 100, 150))
    bitext_map = bitext.map()
    bitext_map.save(tmp_path / "map")
    summary = BitextMap.load(tmp_path / "map").summary(max_points=50)
    assert summary == bitext_map.summary(max_points=50)
    assert len(summary["points"]) <= 50
    assert bitext.starts[150].tolist() in summary["points"]
    with pytest.raises(InputError, match="changed"):
        list(cut_segments("Another.", "Text.", bitext_map, *LANGUAGES))
    (tmp_path / "map").write_text("not a map")
    with pytest.raises(InputError, match="not a bitext map"):
        BitextMap.load(tmp_path / "map")
