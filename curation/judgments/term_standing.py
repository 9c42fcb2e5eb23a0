"""Which decisions on a term stand. A term has a slot for itself, None, and one for each language pair."""

from collections.abc import Iterable, Mapping, Sequence

from curation.models import Answer, JudgedTerm, TermItem

Standing = Mapping[int | None, JudgedTerm]
"""By slot."""


def meaning(row: JudgedTerm) -> tuple[str, str, bool]:
    return row.answer, row.text if row.pair_id or row.answer == Answer.YES else "", row.untranslated


def displaces(row: JudgedTerm, last: JudgedTerm | None) -> bool:
    """Whether a later row takes the place of the one that stands in its slot."""
    if row.answer == Answer.UNSURE:
        return not row.pair_id and (not last or last.answer == Answer.UNSURE)
    if not last or last.answer == Answer.UNSURE:
        return True
    if meaning(row) == meaning(last):
        is_news = row.judgment.is_ruling or row.definition not in ("", last.definition)
        return is_news or row.judgment.user_id == last.judgment.user_id
    if row.answer == Answer.YES:
        return True
    # A rejection that deleted the concept leaves the keep standing, so that the concept can be restored whole.
    return not row.change_set_id and (not row.pair_id or last.answer == Answer.NO or row.text in ("", last.text))


def standing_among(rows: Iterable[JudgedTerm]) -> Standing:
    found: dict[int | None, JudgedTerm] = {}
    for row in rows:
        if displaces(row, found.get(row.pair_id)):
            found[row.pair_id] = row
    return found


def backers(rows: Sequence[JudgedTerm], last: JudgedTerm) -> set[int]:
    """The people who have said what stands, since anything else last did."""
    people, stands = set[int](), None
    for row in (row for row in rows if row.pair_id == last.pair_id):
        if displaces(row, stands):
            people, stands = people if stands and meaning(stands) == meaning(row) else set(), row
        if stands and meaning(row) == meaning(stands):
            people.add(row.judgment.user_id)
    return people


def is_yes(row: JudgedTerm | None) -> bool:
    return bool(row and row.answer == Answer.YES)


def source_text(item: TermItem, own: JudgedTerm | None) -> str:
    return own.text if own and is_yes(own) else item.text


def accepted(standing: Standing) -> dict[int, JudgedTerm]:
    """The translations that go into the term base. The term itself, given as one, goes with "do not translate"."""
    own = standing.get(None)
    if own and own.answer == Answer.NO:
        return {}
    is_untranslated = bool(own and own.untranslated)
    return {slot: row for slot, row in standing.items() if slot and is_yes(row) and row.untranslated <= is_untranslated}


def accepted_pairs(item: TermItem, standing: Standing) -> dict[int, tuple[str, str]]:
    return {slot: (source_text(item, standing.get(None)), row.text) for slot, row in accepted(standing).items()}
