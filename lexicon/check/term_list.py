"""A term base as the check takes it, whether it lies in a project or in a file."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from lexicon.formats.records import STATUSES, ConceptRecord
from mlcore.consistency.checking import DEPRECATED, Checker, with_untranslated
from mlcore.consistency.glossary import Glossary, Sense
from mlcore.languages import get_language


class ListedTerm(NamedTuple):
    concept: int
    identifier: str
    language: str
    text: str
    base: str | None
    """The term of which it is an inflection."""
    status: str
    case_sensitive: bool
    do_not_translate: bool
    mistranslation: bool = False


class ConceptNames(NamedTuple):
    """What a finding says of its concept."""

    identifier: str
    source: str
    """The term to use, if there is one."""
    target: str
    untranslatable: Sequence[str] = ()
    """The source terms that are to be left as they are."""


Loader = Callable[[str, Collection[int] | None], Iterable[ListedTerm]]
"""Gives a language's terms, and those of any language that are not to be translated; of some concepts, or of all."""


def terms_of_records(concepts: Iterable[ConceptRecord]) -> Iterator[ListedTerm]:
    for number, concept in enumerate(concepts, 1):
        for language in concept.languages:
            for term in language.terms:
                for text in () if term.proposed else (term.text, *term.inflections):
                    yield ListedTerm(
                        number, concept.id, language.code, text, None if text == term.text else term.text,
                        term.status, term.case_sensitive, term.do_not_translate,
                    )  # fmt: skip


class TermList:
    """A language is loaded, and made ready for matching, when it is first asked for."""

    def __init__(self, load: Loader) -> None:
        self._load = load
        self._senses: dict[str, dict[int, list[Sense]]] = {}
        self._glossaries: dict[tuple[str, str], Glossary] = {}
        self._identifiers: dict[int, str] = {}

    def senses(self, code: str) -> dict[int, list[Sense]]:
        """By concept."""
        if code not in self._senses:
            self._senses[code] = self._read(code, None)
        return self._senses[code]

    def glossary(self, code: str, source: str = "") -> Glossary:
        """Of translations from `source`, it also has the terms that they are to leave as they are."""
        if (code, source) not in self._glossaries:
            self._glossaries[code, source] = Glossary(get_language(code), self._matched(code, source, None))
        return self._glossaries[code, source]

    def checker(self, source: str, target: str, *, demands_preferred: bool = False) -> Checker:
        """With no target, for source text alone."""
        opposite = self.glossary(target, source) if target else Glossary(get_language(source), ())
        return Checker(self.glossary(source), opposite, demands_preferred=demands_preferred)

    def refresh(self, concepts: Collection[int]) -> None:
        for code, senses in self._senses.items():
            changed = self._read(code, concepts)
            for concept in concepts:
                senses.pop(concept, None)
            senses |= changed
        for (code, source), glossary in self._glossaries.items():
            glossary.replace(concepts, self._matched(code, source, concepts))

    def statuses(self, concept: int, code: str) -> dict[str, str]:
        """A concept's terms in a language, the best first."""
        heads = [sense for sense in self.senses(code).get(concept, ()) if sense.term == sense.spelling] if code else []
        return {sense.term: sense.status for sense in sorted(heads, key=lambda sense: STATUSES.index(sense.status))}

    def names(self, concept: int, source: str, target: str) -> ConceptNames:
        kept = (sense.term for sense in self.senses(source).get(concept, ()) if sense.untranslatable)
        best = (next(iter(self.statuses(concept, code).items()), ("", "")) for code in (source, target))
        first, second = (term if status != DEPRECATED else "" for term, status in best)
        return ConceptNames(self._identifiers[concept], first, second, list(dict.fromkeys(kept)))

    def _matched(self, code: str, source: str, concepts: Collection[int] | None) -> list[Sense]:
        def of(language: str) -> list[Sense]:
            senses = self.senses(language)
            return [
                sense for concept in (senses if concepts is None else concepts) for sense in senses.get(concept, ())
            ]

        return with_untranslated(get_language(code), of(source), of(code)) if source else of(code)

    def _read(self, code: str, concepts: Collection[int] | None) -> dict[int, list[Sense]]:
        terms, key = list(self._load(code, concepts)), get_language(code).key
        kept = {(term.concept, key(term.base or term.text)) for term in terms if term.do_not_translate}
        with_kept = {concept for concept, _ in kept}
        terms = [term for term in terms if term.language == code]
        heads = {(term.concept, term.text): term for term in terms if not term.base}
        senses = defaultdict(list)
        for term in terms:
            head = heads.get((term.concept, term.base or term.text), term)
            self._identifiers[term.concept] = term.identifier
            senses[term.concept].append(
                Sense(
                    term.concept,
                    head.text,
                    term.text,
                    deprecated=term.status == DEPRECATED,
                    mistranslation=head.mistranslation,
                    case_sensitive=term.case_sensitive or head.case_sensitive,
                    untranslatable=term.concept in with_kept and (term.concept, key(head.text)) in kept,
                    preferred=head.status == "preferred",
                )
            )
        return dict(senses)
