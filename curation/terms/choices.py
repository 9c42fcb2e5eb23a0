"""What a person says about a term, completed with what the builds know of it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from curation.judgments.term_choices import TermChoice, Translation
from curation.terms.evidence import example_for, in_dictionary_form, suggestion_for, uses_of
from lexicon.data.candidates import open_source_terms
from lexicon.models import LanguagePair, Project
from lexicon.termbase.spellings import checked_term
from mlcore.errors import InputError


@dataclass(frozen=True)
class Choice:
    term: str
    """The candidate, in any inflection or spelling. A term that the builds lack can be decided too."""
    answer: str
    source: str = ""
    """A correction. Otherwise the term is kept as proposed."""
    translations: Mapping[str, str] | None = None
    """By language. With none the concept awaits them. None stands for the proposal, where one language is meant."""
    untranslated: bool | None = None
    """None leaves it as it stands."""
    selected: Collection[str] = ()
    """Which are words of a sentence, and so not yet in dictionary form: "source", and codes of languages."""
    example: str = ""
    """Otherwise the memory gives one."""
    definition: str = ""
    seen: int | None = None
    """The decision that the person saw standing. A reviewer changes a colleague's only knowingly."""


def _targets(project: Project, languages: Sequence[str], choice: Choice, source: str) -> dict[LanguagePair, str]:
    if choice.untranslated:
        return {project.pair(code): source for code in languages}
    if choice.translations is not None:
        if foreign := [code for code in choice.translations if project.pair(code).target not in languages]:
            raise InputError(f"“{foreign[0]}” is not among the languages that you decide on: {', '.join(languages)}.")
        given = {project.pair(code): text for code, text in choice.translations.items() if text.strip()}
        return {
            pair: in_dictionary_form(pair, choice.term, "target", text) if pair.target in choice.selected else text
            for pair, text in given.items()
        }
    if len(languages) != 1:
        return {}
    pair = project.pair(languages[0])
    if not (proposed := suggestion_for(pair, choice.term).translations) and choice.answer == "keep":
        raise InputError(f"No translation of “{source}” was found. Give one.")
    return {pair: proposed[0].text} if proposed else {}


def _completed(project: Project, languages: Sequence[str], choice: Choice) -> TermChoice:
    term, terms, is_kept = checked_term(choice.term), open_source_terms(project), choice.answer == "keep"
    entry = terms.entry(number) if terms is not None and (number := terms.find(term)) is not None else None
    pairs = sorted(project.active_pairs, key=lambda pair: (not pair.current_build_id, pair.target not in languages))
    source = checked_term(choice.source or (entry.source if entry else term))
    if is_kept and "source" in choice.selected:
        source = in_dictionary_form(pairs[0], term, "source", source)
    # A corrected term has sentences of its own. One that stands in none takes those of its candidate.
    names = list(dict.fromkeys([term] if entry and source == entry.source else [source, term]))

    def examples(pair: LanguagePair, target: str) -> tuple[str, str]:
        return next((found for name in names if (found := example_for(pair, name, target))[0]), ("", ""))

    example, translations = choice.example, {}
    for pair, text in _targets(project, languages, choice, source).items():
        text = checked_term(text)
        source_example, target_example = examples(pair, text) if is_kept else ("", "")
        example = example or source_example
        translations[pair.target] = Translation(text, target_example, uses_of(pair, term, text))
    if is_kept and not example:
        example = next(filter(None, (examples(pair, "")[0] for pair in pairs)), "")
    return TermChoice(
        term,
        choice.answer,
        source=source,
        translations=translations,
        example=example,
        definition=choice.definition,
        frequency=entry.frequency if entry else None,
        untranslated=choice.untranslated,
        seen=choice.seen,
        spelling=checked_term(entry.term) if entry else "",
    )


def completed(project: Project, languages: Sequence[str], choices: Sequence[Choice]) -> list[TermChoice]:
    """With dictionary forms, counts and examples, for `decide_terms`. `languages` are the targets that are meant."""
    return [_completed(project, languages, choice) for choice in choices]
