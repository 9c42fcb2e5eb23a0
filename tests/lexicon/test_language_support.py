import pytest

from tests.fixtures.projects import client_of


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("Polish", "<b>Polish.</b> Inflections are grouped, and terms are given in dictionary form. Everyday words"),
        ("th", "cut into words. To have everyday words ranked low, add a general corpus."),
        ("Norwegian", "phrases as the text has them. Everyday words"),
        ("Basque", "Inflections are grouped, and terms are given as the text has them."),
        ("Zulu", "each inflection apart"),
        ("bo", "cannot be told apart"),
        ("<script>", "A name or a code"),
    ],
)
def test_the_form_says_what_a_language_gets(admin, typed, said):
    assert said in client_of(admin).get("/language-hint/", {"target": typed}).text
