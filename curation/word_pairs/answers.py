"""A person's answers on word pairs."""

from collections.abc import Mapping

from django.db import transaction

from curation.judgments.recording import record, undo
from curation.models import Answer, CandidateSet, Item, Judgment, ReviewPolicy, Verdict
from curation.models.judgments import new_key
from curation.synonyms.seeds import keep_set, set_for_pair
from curation.word_pairs.handing_out import hand_back
from lexicon.builds import require_build
from lexicon.concordances import lines_for
from lexicon.models import Project, Role, User
from lexicon.terms import checked_term
from mlcore.errors import InputError

Label = Judgment.Label
LABELS = (Label.VALID, Label.PART_OF_SPEECH, Label.INCOMPLETE)
USES = {"specific": (True, False), "general": (False, True), "both": (True, True)}
REFUSALS = {"invalid": Answer.NO, "pass": Answer.UNSURE}


def _completed(fields: Mapping[str, str], side: str) -> str:
    """What was typed for a side or, failing that, that side of the expression that was picked."""
    picked = dict(zip(("source", "target"), fields.get("completion", "").partition("\t")[::2], strict=True))
    text = fields.get(side, "").strip() or picked[side].strip()
    return checked_term(text) if text else ""


def judgment_from_fields(project: Project, user: User, fields: Mapping[str, str]) -> Judgment:
    """The unsaved judgment that word_pairs/answer_fields.html posted, with the form's `key` and `comment`."""
    reply, label = fields.get("reply", ""), fields.get("label", "")
    judgment = Judgment(project=project, user=user, key=fields.get("key") or new_key())
    judgment.comment = fields.get("comment", "").strip()
    if reply in REFUSALS:
        judgment.answer = REFUSALS[reply]
        return judgment
    if reply not in USES:
        raise InputError(f"The reply must be one of: {', '.join([*USES, *REFUSALS])}.")
    if label not in LABELS:
        raise InputError("First say what kind of pair it is: V, P or I.")
    judgment.answer, judgment.label = Answer.YES, label
    judgment.specific, judgment.general = USES[reply]
    if label == Label.INCOMPLETE:
        judgment.corrected_source, judgment.corrected_target = (
            _completed(fields, "source"),
            _completed(fields, "target"),
        )
    return judgment


def answer_word_pair(judgment: Judgment, item: Item) -> Judgment:
    """Record an answer given outside a study, with the circumstances in which it was given."""
    project = judgment.project
    was_handed_out = item.claims.filter(user=judgment.user).exists()
    judgment.why = Judgment.Why.GUIDED if was_handed_out else Judgment.Why.CHOSEN
    judgment.blind = ReviewPolicy.of(project).blind
    judgment.with_context = bool(lines_for(project, item.source.text, item.target.text, 1))
    return record(judgment, {item.pk: judgment.answer})


@transaction.atomic
def undo_word_pair(judgment: Judgment) -> Item:
    """Withdraw an answer, and hand its pair back to the person."""
    item = Item.objects.with_terms().get(rows__judgment=judgment)
    undo(judgment)
    hand_back(judgment.project, judgment.user, item)
    return item


def _valid_terms(project: Project, user: User, item: Item) -> tuple[str, str]:
    """The pair as completed, by the person's own answer or, for a reviewer, by the verdict."""
    role = project.role_of(user)
    if role and role.includes(Role.REVIEWER) and item.verdict == Verdict.YES:
        source, target = item.outcome.get("source"), item.outcome.get("target")
    elif own := item.answers.filter(user=user, answer=Answer.YES).first():
        source, target = own.judgment.corrected_source, own.judgment.corrected_target
    else:
        raise InputError("Only a pair that was judged valid can start a synonym set.")
    return source or item.source.text, target or item.target.text


@transaction.atomic
def start_set_from_word_pair(project: Project, user: User, item: Item) -> CandidateSet:
    """Look for a valid pair's synonyms. They join the concept that the pair already has."""
    require_build(project)
    source, target = _valid_terms(project, user, item)
    candidate_set = set_for_pair(project, source, target, origin=CandidateSet.Origin.TYPED)
    if item.concept and item.concept.pairs.filter(source__text=source, target__text=target).exists():
        project.sets.filter(pk=candidate_set.pk, concept=None).update(concept=item.concept)
    keep_set(project, candidate_set, user)
    return candidate_set
