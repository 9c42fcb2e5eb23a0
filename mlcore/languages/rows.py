"""What is known of each language, as data. `data/de.toml` is German's row; `data/others.toml` holds the short ones."""

import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "data"

Words = frozenset[str]
Changes = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Row:
    """In the files, words are separated by spaces, and a change is written `old>new`."""

    grammar: str = ""
    """The family of rules, in `grammar`, that reads this row."""
    listed_as: tuple[str, ...] = ()
    """Other codes under which a library may have the language."""
    compounds: bool = False
    function_words: Words = frozenset()
    """Every one, apart from the links, joiners and conjunctions. Without them, a library's list is used."""
    links: Words = frozenset()
    """Stand inside a term and add no meaning to it: "table of contents"."""
    loose_links: Words = frozenset()
    joiners: Words = frozenset()
    """Stand inside a term and add meaning: "solution for injection"."""
    conjunctions: Words = frozenset()
    general_words: Words = frozenset()
    labels: Words = frozenset()
    """Nouns that a number or a letter may complete: "type 2", "hepatitis A"."""
    prefixes: Words = frozenset()
    """Words that may begin a term and never end one."""
    before_nouns: Words = frozenset()
    after_nouns: Words = frozenset()
    before_verbs: Words = frozenset()
    letters: Changes = ()
    """Letters that writers interchange or leave out."""
    spellings: Changes = ()
    """Patterns that make two spellings of a word one."""
    inflections: tuple[str, ...] = ()
    """The endings of nouns and adjectives."""
    infinitives: tuple[str, ...] = ()
    negation: str = ""
    """A prefix that the lemma dictionary drops, and a term must keep."""
    plurals: Changes = ()
    """Plural endings with their singulars. The first that fits is the guess for an unknown word."""
    plural_endings: tuple[str, ...] = ()
    irregular: Changes = ()
    """Forms that the lemma dictionary lacks or misreads, with their lemmas."""
    shortened: Changes = ()
    """Adjectives that have a shorter singular before their noun."""
    invariable: Words = frozenset()
    plural_terms: Words = frozenset()
    """Plurals that often mean something that their singular does not."""
    plural_phrases: Words = frozenset()
    """Likewise, with `_` between their words."""
    classes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Parts of speech by the ending of the lemma. The longest wins, and `^` marks a whole word."""
    genders: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Likewise. A Slavic ending may also be `unclear`, or `inflected` if no dictionary form has it."""
    nouns: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By gender. Each counts as a whole word, and as the last part of a compound."""
    articles: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Words that, before a singular noun, leave only the genders named; or that are `singular` themselves, or may be
    `plural` too. `der_e` is "der" before an adjective in -e, and `_es` any adjective in -es."""
    nominatives: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """The endings that a noun may have in a dictionary, each with others that prove its declension."""
    adjectives_follow: bool = False
    """Whether an adjective may stand after its noun, in a family where most do not."""
    adjectives: tuple[dict[str, tuple[str, ...]], ...] = ()
    """Declensions: the ending for each gender and for the `plural`, `other` endings, and a `proof` no noun has."""


def _value(name: str, written: Any) -> Any:
    kind = Row.__annotations__.get(name, tuple[str, ...])
    if isinstance(written, dict):
        return {key: tuple(words.split()) or ("",) for key, words in written.items()}
    if isinstance(written, list):
        return tuple(_value(name, part) for part in written)
    if kind == Changes:
        return tuple(tuple(change.rsplit(">", 1)) for change in written.split())
    return written if kind in (str, bool) else kind(written.split())


@cache
def _others() -> dict[str, Any]:
    return tomllib.loads((FOLDER / "others.toml").read_text(encoding="utf-8"))


@cache
def _files() -> dict[str, Path]:
    return {path.stem: path for path in FOLDER.glob("??.toml")}


@cache
def row_for(code: str) -> Row:
    path = _files().get(code)
    written = tomllib.loads(path.read_text(encoding="utf-8")) if path else _others().get(code, {})
    return Row(**{name: _value(name, value) for name, value in written.items()})


class ByEnding:
    """Names a word by the longest of its endings that a table lists."""

    def __init__(self, table: dict[str, tuple[str, ...]]) -> None:
        self._names = {ending: name for name, endings in table.items() for ending in endings}

    def get(self, word: str, shortest_stem: int = 0) -> str:
        endings = (f"^{word}", *(word[at:] for at in range(shortest_stem, len(word))))
        return next((self._names[ending] for ending in endings if ending in self._names), "")
