from itertools import compress

import pytest

from mlcore.bitext import InducedLexicon, WordPair, filters, specificity
from mlcore.bitext.linking import Rates
from mlcore.languages import get_language

LANGUAGES = get_language("fr"), get_language("en")


def lexicon_of(**links):
    entries = [WordPair(*pair.split("_"), 10.0 * k, k, k, k, k, k) for pair, k in links.items()]
    return InducedLexicon(entries, Rates(0.9, 0.0001), len(links), len(links), 10_000, 10_000, 3)


DOMAIN = lexicon_of(le_the=900, python_python=300, maisons_houses=30, pommes_apples=30, itérateur_iterator=20)
GENERAL = lexicon_of(le_the=900, pommes_apples=50, itérateur_iterator=1)


def lists(source, target):
    return (source, target) == ("maison", "house")


@pytest.mark.parametrize(
    ("flag", "hidden"),
    [
        (filters.identical, ["python"]),
        (lambda entries: filters.function_words(entries, *LANGUAGES), ["le"]),
        (lambda entries: filters.in_dictionary(entries, lists, *LANGUAGES), ["maisons"]),
        (lambda entries: filters.in_general_corpus(entries, GENERAL), ["le", "pommes"]),
    ],
)
def test_each_filter_flags_its_own_entries(flag, hidden):
    assert [entry.source for entry in compress(DOMAIN.entries, flag(DOMAIN.entries))] == hidden


def ranking(**evidence):
    ranked = sorted(zip(specificity(DOMAIN, *LANGUAGES, **evidence), DOMAIN.entries, strict=True), reverse=True)
    return [entry.source for _, entry in ranked]


def test_function_words_and_identical_strings_rank_last_however_frequent():
    assert set(ranking()[-2:]) == {"le", "python"}


def test_a_general_corpus_and_a_dictionary_each_move_everyday_words_down():
    listed = [entry.source == "maisons" for entry in DOMAIN.entries]
    assert ranking().index("itérateur") == 2
    assert ranking(general=GENERAL)[:2] == ["maisons", "itérateur"]
    assert ranking(listed=listed)[:2] == ["pommes", "itérateur"]
    assert ranking(general=GENERAL, listed=listed)[0] == "itérateur"
