"""From what people chose to the items and rows that would record it."""

from collections import defaultdict
from collections.abc import Sequence

from curation.judgments.term_cases import (
    TermCase,
    in_term_base,
    items_in,
    items_named,
    load_term_cases,
    read_concepts,
    term_key,
)
from curation.judgments.term_choices import ANSWERS, TermChoice, TranslationChoice
from curation.judgments.term_rules import Plan
from curation.judgments.term_standing import accepted, is_yes
from curation.models import Answer, JudgedTerm, TermItem
from lexicon.models import Project
from lexicon.termbase.spellings import checked_term


def _new_case(project: Project, text: str) -> TermCase:
    return TermCase(TermItem(project=project, text=text, key=term_key(project, text)))


def _as_decided(case: TermCase, slot: int | None, language: str, text: str) -> str:
    """A term that a reviewer has respelt is still the one that was decided."""
    last = case.standing.get(slot)
    term = case.term(language, last.text) if last and is_yes(last) else None
    return last.text if last and term and term.term.text == text else text


def _term_rows(project: Project, case: TermCase, choice: TermChoice) -> list[JudgedTerm]:
    answer, last = ANSWERS[choice.answer], case.standing.get(None)
    source = _as_decided(case, None, project.source, checked_term(choice.source or choice.term))
    is_kept, untranslated = answer == Answer.YES, choice.untranslated
    if untranslated is None:
        is_translated = any(each.text != (choice.source or source) for each in choice.translations.values())
        untranslated = bool(last and last.untranslated) and not is_translated
    rows = [JudgedTerm(answer=answer, text=source, frequency=choice.frequency, untranslated=is_kept and untranslated)]
    if is_kept:
        rows[0].example = choice.example or (last.example if last else "")
        rows[0].definition = choice.definition or (last.definition if last else "")
    for code, given in choice.translations.items():
        pair = project.pair(code)
        row = JudgedTerm(pair=pair, text=_as_decided(case, pair.pk, pair.target, checked_term(given.text)))
        # Without a keep, it only records the proposal that the person saw.
        row.answer, row.frequency = answer if is_kept else Answer.UNSURE, given.frequency
        row.example, row.untranslated = given.example, rows[0].untranslated
        rows.append(row)
    return rows


def plans_for_terms(project: Project, choices: Sequence[TermChoice]) -> list[Plan | str]:
    names = [(checked_term(choice.term), checked_term(choice.spelling or choice.term)) for choice in choices]
    items = items_named(project, {text for both in names for text in both})
    cases, new, plans = load_term_cases(project, items.values()), dict[str, TermCase](), list[Plan | str]()
    in_question = [(*both, each.source) for both, each in zip(names, choices, strict=True)]
    known, joined = in_term_base(project, {text for texts in in_question for text in texts if text}), {}
    for choice, (term, spelling, source) in zip(choices, in_question, strict=True):
        if item := items.get(term) or items.get(spelling):
            case = cases[item.pk]
        else:
            case = _new_case(project, spelling)
            case = new.setdefault(case.item.key, case)
        is_known = not known.keys().isdisjoint((term, spelling, source))
        if choice.answer == "keep" and not case.is_listed and len(homes := known.get(source or term, set())) == 1:
            (joined[case],) = homes  # to keep a term of the term base is to work on its concept
            case.item.concept_id, case.item.listed_as = joined[case], source or term
        plans.append(Plan(case, _term_rows(project, case, choice), choice.seen, is_known))
    read_concepts(project, joined)
    return plans


def _cases_by_concept(project: Project, concept_ids: set[int]) -> dict[int, list[TermCase]]:
    """A concept that no kept term stands in gets an item for its leading term, on which nothing is decided."""
    found = defaultdict(list)
    for case in load_term_cases(project, items_in(project, concept_ids)).values():
        if case.entry and case.is_listed and (not case.item.standing or case.item.standing.answer != Answer.NO):
            found[case.entry.concept.pk].append(case)
    new = {TermCase(TermItem(project=project, concept_id=pk)): pk for pk in sorted(concept_ids - found.keys())}
    read_concepts(project, new)
    for case in new:
        if case.entry and case.entry.is_listed and (leader := case.entry.leading(project.source)):
            case.item.text, case.item.key = leader.term.text, term_key(project, leader.term.text)
            found[case.entry.concept.pk].append(case)
    return found


def plans_for_translations(project: Project, choices: Sequence[TranslationChoice]) -> list[Plan | str]:
    cases, plans = _cases_by_concept(project, {choice.concept for choice in choices}), list[Plan | str]()
    for choice in choices:
        if not (own := cases.get(choice.concept)):
            plans.append("A concept was not changed: it has been deleted or merged, or has no source term.")
            continue
        pair, answer = project.pair(choice.language), ANSWERS[choice.answer]
        case = min(own, key=lambda each: (pair.pk not in accepted(each.standing), pair.pk not in each.standing))
        text = checked_term(choice.text) if choice.text or answer == Answer.YES else ""
        row = JudgedTerm(pair=pair, answer=answer, text=_as_decided(case, pair.pk, pair.target, text))
        row.example, row.source_example, row.frequency = choice.example, choice.source_example, choice.frequency
        plans.append(Plan(case, [row], choice.seen, is_known=True))
    return plans
