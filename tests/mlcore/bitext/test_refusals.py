import random

import pytest

from mlcore.bitext import BitextMap, cut_segments, map_bitext, map_documents, refusals
from mlcore.errors import InputError
from mlcore.languages import get_language
from tests.mlcore.bitext.made_up import LANGUAGES, Bitext, sentences

SOURCE, TARGET = Bitext(sentences(100)).texts


@pytest.mark.parametrize(
    ("source", "target", "reason"),
    [
        ("", TARGET, "source document is empty"),
        (SOURCE, " \n--- \n", "target document is empty"),
        (SOURCE, "ELF\0\1\2" * 1000, "target document is binary"),
        (SOURCE, TARGET[:500], "too unequal"),
        (SOURCE[:500], TARGET, "too unequal"),
        (SOURCE, SOURCE + "\n", "same text"),
    ],
    ids=lambda value: value[:20],
)
def test_plain_mistakes_are_refused_before_any_work(source, target, reason):
    stages = []
    with pytest.raises(InputError, match=reason):
        map_bitext(source, target, *LANGUAGES, progress=lambda stage, done: stages.append(stage))
    assert stages == []


def test_documents_past_the_size_limit_are_refused(monkeypatch):
    monkeypatch.setattr(refusals, "MOST_CHARACTERS", 1000)
    with pytest.raises(InputError, match="more than 1,000 characters"):
        map_bitext(SOURCE, TARGET, *LANGUAGES)


def test_the_same_text_wrapped_differently_is_refused():
    with pytest.raises(InputError, match="same text"):
        map_bitext(SOURCE, Bitext(sentences(100), 60).texts[0], *LANGUAGES)


def test_one_endless_word_does_not_pass_for_a_short_document():
    with pytest.raises(InputError, match="do not look like translations"):
        map_bitext("a" * 20_000, "b" * 20_000, *LANGUAGES)


@pytest.mark.parametrize("count", [30, 100, 600])
@pytest.mark.parametrize("seed", range(3))
def test_unrelated_documents_with_the_same_vocabulary_are_refused(count, seed):
    source, target = (Bitext(sentences(count, seed + 10 * side)).texts[side] for side in (0, 1))
    with pytest.raises(InputError, match="do not look like translations"):
        map_bitext(source, target, *LANGUAGES)


@pytest.mark.parametrize("seed", range(150))
def test_any_text_gets_a_map_or_a_refusal(seed):
    chance = random.Random(seed)
    pieces = [
        "a",
        "Word",
        "12",
        ".",
        "。",
        "関数",
        "\n",
        "\r\n",
        " ",
        "\u3000",
        "é",
        "-",
        "'",
        "😀",
        "\u200b",
        "x" * 90,
    ]
    pieces = chance.sample(pieces, chance.randint(2, len(pieces)))
    size = chance.choice([1, 3, 20, 400])
    texts = ["".join(chance.choices(pieces, k=size)) for _ in range(2)]
    languages = [get_language(chance.choice(["ja", "en", "fr", "th"])) for _ in range(2)]
    [result] = map_documents([texts], *languages)
    if isinstance(result, BitextMap):
        assert result.lengths == tuple(map(len, texts))
        assert 0 <= result.summary()["coverage"] <= 1
        assert all(segment.source and segment.target for segment in cut_segments(*texts, result, *languages))
    else:
        assert "document" in str(result)
