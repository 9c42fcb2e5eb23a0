"""A person's answers on word pairs."""

from curation.judgments.recording import record
from curation.judgments.rulings import is_reviewer
from curation.models import Answer, CandidateSet, Item, Judgment, ReviewPolicy, Verdict
from curation.synonyms.seeds import start_set_from_pair
from lexicon.data.builds import require_build
from lexicon.data.concordances import lines_for
from lexicon.models import Project, User
from mlcore.errors import InputError


def answer_word_pair(judgment: Judgment, item: Item) -> Judgment:
    """Record an answer given outside a study, with the circumstances in which it was given."""
    project = judgment.project
    was_handed_out = item.claims.filter(user=judgment.user).exists()
    judgment.why = Judgment.Why.GUIDED if was_handed_out else Judgment.Why.CHOSEN
    judgment.blind = ReviewPolicy.of(project).blind
    judgment.with_context = bool(lines_for(project.pair_of(item), item.source.text, item.target.text, 1))
    return record(judgment, {item.pk: judgment.answer})


def _valid_terms(project: Project, user: User, item: Item) -> tuple[str, str]:
    """The pair as completed, by the person's own answer or, for a reviewer, by the verdict."""
    if is_reviewer(project, user) and item.verdict == Verdict.YES:
        source, target = item.outcome.get("source"), item.outcome.get("target")
    elif own := item.answers.filter(user=user, answer=Answer.YES).first():
        source, target = own.judgment.corrected_source, own.judgment.corrected_target
    else:
        raise InputError("Only a pair that was judged valid can start a synonym set.")
    return source or item.source.text, target or item.target.text


def start_set_from_word_pair(project: Project, user: User, item: Item) -> CandidateSet:
    """Look for a valid pair's synonyms. They join the concept that the pair already has."""
    require_build(project.pair_of(item))
    return start_set_from_pair(project.pair_of(item), user, *_valid_terms(project, user, item))
