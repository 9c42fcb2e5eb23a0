"""Uninflected forms, also of the domain's own words, which no lemma dictionary lists."""

from mlcore.languages import Language


def uninflected(language: Language, term: str) -> str:
    """The key of the base form. Where the dictionary is silent, a plural -s goes if the stemmer agrees."""
    key, base = language.key(term), language.base_form(term)
    last = key.rpartition(" ")[2]
    is_plural = len(last) > 3 and last.endswith("s") and not last.endswith(("ss", "us", "is"))
    return key[:-1] if base == key and is_plural and language.stem(last) == language.stem(last[:-1]) else base
