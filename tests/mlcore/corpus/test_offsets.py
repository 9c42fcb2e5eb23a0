from mlcore.corpus.offsets import locate


def found(keys, text):
    return [text[start:end] for start, end in locate(keys.split(), text)]


def test_tokens_are_found_whatever_their_case():
    assert found("l' appel de php .", "L’appel de  PHP.") == ["L’", "appel", "de", "PHP", "."]


def test_offsets_survive_normalisation_that_changes_lengths():
    assert found("データ ... url file", "ﾃﾞｰﾀ…ＵＲＬ ﬁle") == ["ﾃﾞｰﾀ", "…", "ＵＲＬ", "ﬁle"]


def test_a_missing_token_does_not_derail_the_rest():
    assert found('say " yes now', 'say “yes” now "') == ["say", "", "yes", "now"]
