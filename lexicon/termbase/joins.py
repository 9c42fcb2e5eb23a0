"""Joining several projects' concepts into one multilingual term base. What is in doubt stays apart, and is reported."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from lexicon.formats.glossaries.concepts import by_preference
from lexicon.formats.language_codes import BARE, closeness
from lexicon.formats.records import ConceptRecord, Extra, LanguageRecord
from lexicon.models import Project
from lexicon.termbase.filters import with_implied_pairs, with_pairs_among
from lexicon.termbase.records import languages_of
from mlcore.languages import get_language

SHARED_FIELDS = ("definition", "subject", "note")
NEAR_NAMED = 5
Key = tuple[str, str]


class Doubt(NamedTuple):
    project: str
    concept: str
    term: str
    reason: str


@dataclass(eq=False)
class _Joined:
    """One project's concept, and then those of later projects too."""

    id: str
    project: str
    languages: dict[str, LanguageRecord]
    """The projects' own, which win over copies that a concept only carries."""
    carried: dict[str, LanguageRecord]
    fields: dict[str, str]
    extras: list[Extra]
    aliases: list[str] = field(default_factory=list)

    def keys(self, *, preferred: bool = False) -> set[Key]:
        return {
            (code, get_language(code).key(term.text))
            for code, language in self.languages.items()
            for term in (by_preference(language.terms)[:1] if preferred else language.terms)
        }

    def doubt(self, reason: str) -> Doubt:
        terms = (term.text for language in self.languages.values() for term in language.terms)
        return Doubt(self.project, self.id, next(terms, ""), reason)

    def take(self, other: "_Joined") -> Iterator[Doubt]:
        self.aliases.append(other.id)
        self.carried = other.carried | self.carried
        self.extras += other.extras
        for name, text in other.fields.items():
            if self.fields.setdefault(name, text) != text:
                self.extras.append(Extra(f"{name} in {other.project}", text, ""))
        for code, language in other.languages.items():
            own = self.languages.setdefault(code, language)
            known, added = {get_language(code).key(term.text): term for term in own.terms}, []
            for term in language.terms:
                if not (same := known.get(get_language(code).key(term.text))):
                    is_second = term.status == "preferred" and any(t.status == term.status for t in own.terms)
                    added.append(replace(term, status="admitted") if is_second else term)
                elif (same.status == "deprecated") != (term.status == "deprecated"):
                    yield other.doubt(f"“{term.text}” is {term.status} here, but {same.status} in {self.project}.")
            extras = tuple(dict.fromkeys(own.extras + language.extras))
            self.languages[code] = LanguageRecord(
                code, (*own.terms, *added), own.definition or language.definition, extras
            )


def _is_one_language(first: str, second: str) -> bool:
    """en and en-US are, but pt-BR and pt-PT are not."""
    return max(closeness(first, second), closeness(second, first)) >= BARE


class Joiner:
    def __init__(self) -> None:
        self.codes: list[str] = []
        self.joined: list[_Joined] = []
        self.doubts: list[Doubt] = []
        self.questions: list[tuple[str, list[str]]] = []
        """For each doubt, the ids of its concept and of those that it may be the same as."""

    def doubt(self, doubt: Doubt, near: Sequence[_Joined]) -> None:
        self.doubts.append(doubt)
        self.questions.append((doubt.concept, [each.id for each in near]))

    def code_of(self, code: str, besides: Collection[str] = ()) -> str:
        alike = (known for known in self.codes if known not in besides and _is_one_language(known, code))
        return code if code in self.codes else next(alike, code)

    def add(self, project: Project, records: Iterable[ConceptRecord]) -> None:
        codes: dict[str, str] = {}
        for code in languages_of(project):
            codes[code] = self.code_of(code, [*languages_of(project), *codes.values()])
        self.codes += [code for code in codes.values() if code not in self.codes]
        arriving = [self.entry(project, record, codes) for record in records]
        by_id = {name: entry for entry in reversed(self.joined) for name in (entry.id, *entry.aliases)}
        taken: set[_Joined] = set()
        unjoined = [entry for entry in arriving if not self.join_by_id(entry, by_id.get(entry.id), taken)]
        free = [entry for entry in self.joined if entry not in taken]
        indexes = _index(free, preferred=True), _index(unjoined, preferred=True), _index(self.joined, preferred=False)
        for entry in unjoined:
            if not self.join_by_term(entry, *indexes, taken):
                self.joined.append(replace(entry, id=f"{entry.id}-{project.slug}") if entry.id in by_id else entry)

    def entry(self, project: Project, record: ConceptRecord, codes: Mapping[str, str]) -> _Joined:
        """The part of speech and the example go on the terms, since they need not hold for another language."""
        example, ours = record.example, {}
        for language in (
            replace(each, code=codes[each.code]) for each in record.languages if each.code in codes and each.terms
        ):
            first, *rest = (
                replace(t, part_of_speech=t.part_of_speech or record.part_of_speech) for t in language.terms
            )
            ours[language.code] = replace(language, terms=(replace(first, example=first.example or example), *rest))
            example = ""
        carried = {self.code_of(language.code): language for language in record.languages if language.code not in codes}
        fields = {name: text for name in SHARED_FIELDS if (text := getattr(record, name))}
        return _Joined(record.id, project.slug, ours, carried, fields, list(record.extras))

    def join(self, known: _Joined, entry: _Joined, taken: set[_Joined]) -> bool:
        for doubt in known.take(entry):
            self.doubt(doubt, [known])
        taken.add(known)
        return True

    def join_by_id(self, entry: _Joined, known: _Joined | None, taken: set[_Joined]) -> bool:
        if not known or known in taken:
            return False
        if known.languages.keys() & entry.languages.keys() and known.keys().isdisjoint(entry.keys()):
            self.doubts.append(entry.doubt(f"Its id is that of a concept of {known.project} with other terms."))
            return False
        return self.join(known, entry, taken)

    def join_by_term(
        self,
        entry: _Joined,
        free: Mapping[Key, list[_Joined]],
        arriving: Mapping[Key, list[_Joined]],
        holding: Mapping[Key, list[_Joined]],
        taken: set[_Joined],
    ) -> bool:
        keys = sorted(entry.keys(preferred=True))
        found = list(dict.fromkeys(known for key in keys for known in free.get(key, ())))
        near = found or list(dict.fromkeys(known for key in sorted(entry.keys()) for known in holding.get(key, ())))
        if not near:
            return False
        definitions = {each.fields.get("definition") for each in (entry, near[0])} - {None}
        if not found:
            reason = "It shares a term with {}, which prefers another or is joined already."
        elif len(found) > 1 or found[0] in taken or any(len(arriving[key]) > 1 for key in keys if key in free):
            reason = "Its preferred term is that of {}, but stands for several concepts."
        elif len(definitions) > 1:
            reason = "Its preferred term is that of {}, which has another definition."
        else:
            return self.join(found[0], entry, taken)
        self.doubt(entry.doubt(reason.format(", ".join(f"{e.id} in {e.project}" for e in near[:NEAR_NAMED]))), near)
        return False

    def record(self, entry: _Joined) -> ConceptRecord:
        found = {self.code_of(code): each for code, each in entry.carried.items()} | entry.languages
        languages = tuple(replace(found[c], code=c) for c in dict.fromkeys([*self.codes[:2], *found]) if c in found)
        fields: dict[str, Any] = entry.fields | {"extras": tuple(dict.fromkeys(entry.extras))}
        record = with_implied_pairs(ConceptRecord(entry.id, languages, **fields), self.codes[0])
        return with_pairs_among(record, self.codes[:2])


def _index(entries: Iterable[_Joined], *, preferred: bool) -> dict[Key, list[_Joined]]:
    found = defaultdict(list)
    for entry in entries:
        for key in entry.keys(preferred=preferred):
            found[key].append(entry)
    return found


def join_concepts(term_bases: Mapping[Project, Iterable[ConceptRecord]]) -> tuple[list[ConceptRecord], list[Doubt]]:
    """By id, or else by the preferred term of a shared language. The records have the first project's direction."""
    joiner, waiting = Joiner(), list(term_bases)
    while waiting:
        project = _next(waiting, joiner.codes)
        waiting.remove(project)
        joiner.add(project, term_bases[project])
    return [joiner.record(entry) for entry in joiner.joined], joiner.doubts


def _next(waiting: Sequence[Project], codes: Sequence[str]) -> Project:
    """One that shares a language with those before it, where there is one."""
    sharing = (p for p in waiting if any(_is_one_language(c, own) for c in codes for own in languages_of(p)))
    return next(sharing, waiting[0])
