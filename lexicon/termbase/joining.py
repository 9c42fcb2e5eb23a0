"""Joining several projects' concepts into one multilingual term base. What is in doubt stays apart, and is reported."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from lexicon.formats.glossaries.concepts import by_preference, concept_of, implied_pairs, languages_of, own_part
from lexicon.formats.language_codes import BARE, closeness
from lexicon.formats.records import Extra, LanguageRecord, PairView
from lexicon.models import Project
from mlcore.languages import get_language

SHARED_FIELDS = ("definition", "subject", "note")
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
                    yield other.doubt(f"Joined, but “{term.text}” is {term.status} here and written as {same.status}.")
            extras = tuple(dict.fromkeys(own.extras + language.extras))
            self.languages[code] = LanguageRecord(
                code, (*own.terms, *added), own.definition or language.definition, extras
            )


def _is_one_language(first: str, second: str) -> bool:
    """en and en-US are, but pt-BR and pt-PT are not."""
    return max(closeness(first, second), closeness(second, first)) >= BARE


class _Joiner:
    def __init__(self) -> None:
        self.codes: list[str] = []
        self.joined: list[_Joined] = []
        self.doubts: list[Doubt] = []

    def code_of(self, code: str, besides: str = "") -> str:
        alike = (known for known in self.codes if known != besides and _is_one_language(known, code))
        return code if code in self.codes else next(alike, code)

    def add(self, project: Project, records: Iterable[PairView]) -> None:
        source = self.code_of(project.source, project.target)
        target = self.code_of(project.target, source)
        self.codes += [code for code in (source, target) if code not in self.codes]
        arriving = [self.entry(project, record, source, target) for record in records]
        by_id = {name: entry for entry in reversed(self.joined) for name in (entry.id, *entry.aliases)}
        taken: set[_Joined] = set()
        unjoined = [entry for entry in arriving if not self.join_by_id(entry, by_id.get(entry.id), taken)]
        free = [entry for entry in self.joined if entry not in taken]
        indexes = _index(free, preferred=True), _index(unjoined, preferred=True), _index(self.joined, preferred=False)
        for entry in unjoined:
            if not self.join_by_term(entry, *indexes, taken):
                self.joined.append(replace(entry, id=f"{entry.id}-{project.slug}") if entry.id in by_id else entry)

    def entry(self, project: Project, record: PairView, source: str, target: str) -> _Joined:
        """The part of speech and the example go on the terms, since they need not hold for another language."""
        record, ours = own_part(record), {}
        example = record.example
        for language in (each for each in languages_of(record, source, target)[:2] if each.terms):
            first, *rest = (
                replace(t, part_of_speech=t.part_of_speech or record.part_of_speech) for t in language.terms
            )
            ours[language.code] = replace(language, terms=(replace(first, example=first.example or example), *rest))
            example = ""
        carried = {self.code_of(language.code): language for language in record.other_languages}
        fields = {name: text for name in SHARED_FIELDS if (text := getattr(record, name))}
        return _Joined(record.id, project.slug, ours, carried, fields, list(record.extras))

    def join(self, known: _Joined, entry: _Joined, taken: set[_Joined]) -> bool:
        self.doubts += known.take(entry)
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
        self.doubts.append(entry.doubt(reason.format(", ".join(f"{e.id} in {e.project}" for e in near[:5]))))
        return False

    def record(self, entry: _Joined) -> PairView:
        languages = {self.code_of(code): each for code, each in entry.carried.items()} | entry.languages
        source, target = (languages.pop(code, LanguageRecord(code, ())) for code in self.codes[:2])
        return concept_of(
            entry.id,
            source,
            target,
            pairs=implied_pairs(source.terms, target.terms),
            extras=tuple(dict.fromkeys(entry.extras)),
            other_languages=tuple(replace(language, code=code) for code, language in languages.items()),
            **entry.fields,
        )


def _index(entries: Iterable[_Joined], *, preferred: bool) -> dict[Key, list[_Joined]]:
    found = defaultdict(list)
    for entry in entries:
        for key in entry.keys(preferred=preferred):
            found[key].append(entry)
    return found


def join_concepts(term_bases: Mapping[Project, Iterable[PairView]]) -> tuple[list[PairView], list[Doubt]]:
    """By id, or else by the preferred term of a shared language. The records have the first project's direction."""
    joiner, waiting = _Joiner(), list(term_bases)
    while waiting:
        project = _next(waiting, joiner.codes)
        waiting.remove(project)
        joiner.add(project, term_bases[project])
    return [joiner.record(entry) for entry in joiner.joined], joiner.doubts


def _next(waiting: Sequence[Project], codes: Sequence[str]) -> Project:
    """One that shares a language with those before it, where there is one."""
    sharing = (p for p in waiting if any(_is_one_language(c, own) for c in codes for own in (p.source, p.target)))
    return next(sharing, waiting[0])
