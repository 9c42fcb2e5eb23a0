from html import unescape

from hypothesis import given, settings
from hypothesis import strategies as st

from lexicon.templatetags.terms import marked


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("a<>&é語 ", max_size=40), st.lists(st.tuples(st.integers(0, 40), st.integers(1, 5)), max_size=4))
def test_highlighting_keeps_the_sentence_and_escapes_it(text, places):
    spans = [(start, start + length) for start, length in places if start + length <= len(text)]
    bare = marked(text, spans).replace("<mark>", "").replace("</mark>", "")
    assert "<" not in bare
    assert unescape(bare) == text


def test_a_long_sentence_is_cut_around_the_term():
    assert marked("x" * 500 + "term" + "y" * 500, [(500, 504)]) == f"…{'x' * 160}<mark>term</mark>{'y' * 160}…"
