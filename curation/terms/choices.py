"""What a person says about a term, completed with what the build knows of it."""

from dataclasses import dataclass

from curation.models import DecidedTerm, TermAnswer
from lexicon.data.candidates import open_candidates
from lexicon.data.concordances import LINES_SHOWN, lines_for
from lexicon.models import Project
from lexicon.termbase.spellings import checked_term
from mlcore.corpus.concordance import Line
from mlcore.errors import InputError
from mlcore.languages.forms import dictionary_form
from mlcore.phrases.graph import SIDES
from mlcore.records import Side
from mlcore.terms import Entry, TermCandidates

LINES_SEARCHED = 30
LINES_BEFORE_OTHER_TRANSLATIONS = 4
LONGEST_EXAMPLE = 2000


@dataclass(frozen=True)
class Choice:
    term: str
    """The candidate, in any inflection or spelling. A term that the build lacks can be decided too."""
    answer: str
    source: str = ""
    """The pair to keep. A side left empty is as proposed."""
    target: str = ""
    untranslated: bool = False
    selected: tuple[Side, ...] = ()
    """The sides that are words of a sentence, and so not yet in dictionary form."""
    seen: int | None = None
    """The decision that the person saw standing. A reviewer changes a colleague's only knowingly."""


def entry_for(candidates: TermCandidates | None, term: str) -> Entry | None:
    number = candidates.find(term) if candidates else None
    return candidates.entry(number) if candidates and number is not None else None


def translation_place(project: Project, entry: Entry, target: str) -> int | None:
    """Which of the entry's translations this is, in whatever inflection."""
    language = project.language("target")
    key = language.entry_key(target)
    for place, translation in enumerate(entry.translations):
        spellings = (translation.text, *(form.text for form in translation.forms))
        if target in spellings or key in (language.entry_key(text) for text in spellings):
            return place
    return 0 if target == entry.target else None


def in_dictionary_form(project: Project, term: str, side: Side, words: str) -> str:
    """Words selected in one of a term's sentences, as a glossary would list them."""
    candidates, words = open_candidates(project.pair()), checked_term(words)
    entry = entry_for(candidates, term)
    if entry and side == "target" and (place := translation_place(project, entry, words)) is not None:
        return entry.translations[place].text
    if side == "source" and (known := entry_for(candidates, words)):
        return known.source
    return dictionary_form(
        project.language(side), {words: 1}, candidates.usage[SIDES.index(side)] if candidates else None
    )


def lines_of(project: Project, term: str, target: str) -> list[Line]:
    """Sentences with this translation, then with each of the others: a wrong one is mended from those."""
    candidates = open_candidates(project.pair())
    if not candidates or not (entry := entry_for(candidates, term)):
        return lines_for(project.pair(), term, target)
    place, found = translation_place(project, entry, target), dict[int, Line]()
    lines = [] if place is None else candidates.lines(entry.number, place, LINES_BEFORE_OTHER_TRANSLATIONS)
    for other in range(min(len(entry.translations), LINES_SHOWN)):
        lines += candidates.lines(entry.number, other, 1)
    for line in (*lines, *candidates.lines(entry.number, limit=LINES_SHOWN)):
        found.setdefault(line.index, line)
    return list(found.values())[:LINES_SHOWN]


def example_for(project: Project, entry: Entry | None, source: str, target: str) -> Line | None:
    """The best sentence with the pair as it was kept or, failing that, with the term."""
    candidates = open_candidates(project.pair())
    if not candidates or not candidates.build.concordance:
        return None
    place = translation_place(project, entry, target) if entry else None
    if entry and place is not None and source == entry.source:
        return candidates.example(entry.number, place)
    if written := lines_for(project.pair(), source, target, 1):
        return written[0]
    language = project.language("target")
    lines, key = candidates.lines(entry.number, limit=LINES_SEARCHED) if entry else [], language.entry_key(target)
    return next((line for line in lines if key in language.entry_key(line.target)), lines[0] if lines else None)


def row_for(project: Project, choice: Choice) -> tuple[str, DecidedTerm]:
    """The spelling that names the candidate, and an unsaved row."""
    term = checked_term(choice.term)
    entry = entry_for(open_candidates(project.pair()), term)
    pair: dict[Side, str] = {"source": choice.source, "target": choice.target}
    is_kept = choice.answer == TermAnswer.KEEP
    for side in choice.selected if is_kept else ():
        pair[side] = in_dictionary_form(project, term, side, pair[side])
    source = checked_term(pair["source"] or (entry.source if entry else term))
    target = source if choice.untranslated else pair["target"].strip() or (entry.target if entry else "")
    if is_kept and not target:
        raise InputError(f"No translation of “{source}” was found. Give one.")
    row = DecidedTerm(answer=choice.answer, source=source, target=target and checked_term(target))
    row.untranslated, row.frequency = is_kept and choice.untranslated, entry.frequency if entry else None
    example = example_for(project, entry, row.source, row.target) if is_kept else None
    if example and max(len(example.source), len(example.target)) <= LONGEST_EXAMPLE:
        row.source_example, row.target_example = (text.replace("\0", "") for text in (example.source, example.target))
    return checked_term(entry.term) if entry else term, row
