"""A question as it is put to someone: the term, its definition, a sentence, and the rivals that the memory uses."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from curation.approvals.answers import only_approves
from curation.approvals.comments import comments_on
from curation.approvals.desks import Desk, names_touched
from curation.approvals.questions import Question, questions_named, term_name
from curation.models import Comment
from curation.terms.evidence import place_of, suggestion_for
from lexicon.data.candidates import open_candidates
from lexicon.data.concordances import lines_for
from lexicon.models import ChangeSet, ConceptChange, LanguagePair, Maker, User
from lexicon.termbase.rows import ADMITTED, DEPRECATED, PREFERRED, TermRow
from mlcore.records import Span
from mlcore.terms import Translation, suggestion_lines

RIVALS_SHOWN = 3
SMALLEST_RIVAL_SHARE = 0.05


class Sentence(NamedTuple):
    language: str
    text: str
    spans: Collection[Span] = ()


class Evidence(NamedTuple):
    sentences: list[Sentence]
    rivals: list[Translation]


class Standing(NamedTuple):
    """How a decision left a term or a definition."""

    words: str
    question: Question
    is_usable: bool


class Card(NamedTuple):
    question: Question
    comments: list[Comment]
    evidence: Evidence | None = None
    """Only while it waits."""
    only_approves: bool = False
    requester: str = ""
    standings: Collection[Standing] = ()
    act: ChangeSet | None = None
    """The person's own decision on it."""

    @property
    def note(self) -> str:
        return note_on(self.question)

    @property
    def definition(self) -> str:
        return definition_of(self.question)

    @property
    def reason(self) -> str:
        return self.question.row.reason if self.question.row else self.question.proposal.get("reason", "")


def definition_of(question: Question) -> str:
    """In the question's language if there is one. Beside a proposed definition, the one that it would replace."""
    codes = [question.language, *(("", question.entry.project.source) if question.row else ())]
    return next(filter(None, (question.entry.field(f"definition:{code}") for code in codes)), "")


def note_on(question: Question) -> str:
    """What approving it would mean, where that is more than "use this"."""
    if not (row := question.row):
        return "This is proposed as the definition."
    if question.is_ban:
        return "The proposal is that this must not be used."
    if question.is_untranslated:
        return "This stays as it is, and is not translated."
    if row.replaces:
        return f"This would replace “{row.replaces}”."
    if row.proposed_status == PREFERRED != row.status:
        return "This would become the first choice."
    leader = question.entry.leading(row.language)
    if leader and leader is not row and leader.status != DEPRECATED and (row.proposed_status or row.status) == ADMITTED:
        return f"This may be used as well as “{leader.term}”."
    return ""


def _from_the_memory(pair: LanguagePair, source: str, row: TermRow, known: Iterable[TermRow]) -> Evidence:
    if (candidates := open_candidates(pair)) is None:
        return Evidence([], [])
    suggestion, is_source = suggestion_for(pair, source), row.language == pair.source
    if is_source:
        lines = suggestion_lines(candidates, source, limit=1)
        return Evidence([Sentence(pair.source, line.source, line.source_spans) for line in lines], [])
    place = place_of(pair, suggestion, row.term.text)
    lines = (
        lines_for(pair, source, row.term.text, 1) if place is None else suggestion_lines(candidates, source, place, 1)
    )
    sentences = [
        sentence
        for line in lines
        for sentence in (
            Sentence(pair.source, line.source, line.source_spans),
            Sentence(pair.target, line.target, line.target_spans),
        )
    ]
    settled = {place, *(place_of(pair, suggestion, each.term.text) for each in known)}
    rivals = [each for at, each in enumerate(suggestion.translations) if at not in settled and each.count > 1]
    return Evidence(sentences, [each for each in rivals if each.share >= SMALLEST_RIVAL_SHARE][:RIVALS_SHOWN])


def evidence_for(question: Question) -> Evidence:
    """A sentence of the memory with its translation or, where it has none, the term base's own example."""
    entry, project = question.entry, question.entry.project
    source = entry.leading(project.source)
    if not (row := question.row or source):
        return Evidence([], [])
    pair = next((each for each in project.active_pairs if row.language in (each.source, each.target)), None)
    banned = [each for each in entry.heads(row.language) if each.status == DEPRECATED and each.approved]
    looked_up = row if row.language == project.source else source
    evidence = _from_the_memory(pair, looked_up.term.text, row, banned) if pair and looked_up else Evidence([], [])
    examples = [Sentence(each.language, each.example) for each in (row, source) if each and each.example]
    examples += [Sentence(project.source, entry.concept.example)] if entry.concept.example else []
    return evidence._replace(sentences=evidence.sentences or examples[:1])


def _standing(question: Question) -> Standing:
    if not (row := question.row):
        words = {"open": "Waits for the client", "approved": "Approved", "rejected": "Rejected"}
        return Standing(words[question.proposal["state"]], question, question.proposal["state"] != "rejected")
    if row.removed or not question.entry.is_listed:
        return Standing("Left out", question, False)
    if row.is_waiting:
        return Standing("Waits for a decision", question, True)
    words = {PREFERRED: "Use", ADMITTED: "May be used", DEPRECATED: "Do not use"}
    return Standing(words[row.status], question, row.status != DEPRECATED)


def _standings(desk: Desk, question: Question, change: ConceptChange | None) -> list[Standing]:
    """A change is shown with the term that it brought in."""
    names = names_touched(change) if change and change.change_set.action == ChangeSet.Action.CHANGE else ()
    if not question.row:
        keys = [key for key in question.entry.concept.proposed_definitions if question._replace(key=key).name in names]
        shown = [question._replace(key=key) for key in keys]
    else:
        rows = [row for row in question.entry.heads(question.language) if term_name(row.pk) in names]
        shown = [question._replace(row=row) for row in rows if row is not question.row] + [question]
    return sorted(map(_standing, shown or [question]), key=lambda standing: not standing.is_usable)


def _requesters(questions: Collection[Question]) -> dict[str, str]:
    names = dict(User.objects.filter(pk__in={each.proposer_id for each in questions}).values_list("pk", "username"))
    found = {}
    for each in questions:
        if each.proposer_id and (name := names.get(each.proposer_id)):
            is_program = (each.row.proposed_as if each.row else each.proposal["as"]) == Maker.PROGRAM
            found[each.name] = f"a program of {name}" if is_program else name
    return found


def cards_for(desk: Desk, names: Collection[str]) -> list[Card]:
    questions = [each for each in questions_named(desk.project, names).values() if desk.covers(each)]
    waiting, decided, is_approver = (
        desk.waiting_among(questions),
        desk.decided_among(questions),
        desk.author.is_approver,
    )
    comments = comments_on({each.entry.concept.pk for each in questions}, desk.user if is_approver else None)
    requesters = {} if is_approver else _requesters(questions)

    def card(question: Question) -> Card:
        said = [each for each in comments[question.entry.concept.pk] if each.language in ("", question.language)]
        if question.name in waiting:
            requester = requesters.get(question.name, "")
            return Card(question, said, evidence_for(question), only_approves(desk, question), requester)
        change = decided.get(question.name)
        act = change.change_set if change else None
        return Card(question, said, standings=_standings(desk, question, change), act=act)

    return list(map(card, questions))
