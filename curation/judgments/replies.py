"""What a person replied, as a form or the API sent it, and the judgment that it amounts to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from curation.judgments.standing import REMARKS
from curation.models import Answer, Judgment
from curation.models.judgments import new_key
from lexicon.models import Project, User
from lexicon.termbase.spellings import checked_term
from mlcore.errors import InputError

Label = Judgment.Label
EPOCH, MICROSECOND = datetime.fromtimestamp(0, UTC), timedelta(microseconds=1)
MEANINGS: dict[str, dict[str, Any]] = {
    Answer.YES: {"answer": Answer.YES},
    Answer.NO: {"answer": Answer.NO},
    Answer.UNSURE: {"answer": Answer.UNSURE},
    Label.CORRECTED: {"answer": Answer.YES, "label": Label.CORRECTED},
    Label.DEPRECATED: {"answer": Answer.NO, "label": Label.DEPRECATED},
    Label.OTHER_CONCEPT: {"answer": Answer.NO, "label": Label.OTHER_CONCEPT},
    "specific": {"answer": Answer.YES, "specific": True},
    "general": {"answer": Answer.YES, "general": True},
    "both": {"answer": Answer.YES, "specific": True, "general": True},
    "invalid": {"answer": Answer.NO},
    "pass": {"answer": Answer.UNSURE},
}
PLAIN_REPLIES = (Answer.YES, Answer.NO, Answer.UNSURE)
REPLIES = (*PLAIN_REPLIES, Label.CORRECTED, Label.DEPRECATED, Label.OTHER_CONCEPT)
VALID_PAIR_REPLIES = ("specific", "general", "both")
WORD_PAIR_REPLIES = (*VALID_PAIR_REPLIES, "invalid", "pass")
WORD_PAIR_LABELS = (Label.VALID, Label.PART_OF_SPEECH, Label.INCOMPLETE)


@dataclass(frozen=True)
class Reply:
    items: list[int]
    """Empty for a pair that the person adds."""
    answer: str
    """On members: yes, no or unsure; or corrected, deprecated or other-concept, each of which says no to the pair as
    shown. On a word pair: specific, general, both, invalid or pass."""
    key: str = ""
    """The same key sent twice counts once."""
    comment: str = ""
    source: str = ""
    """The pair as corrected, completed or added."""
    target: str = ""
    label: str = ""
    """For a valid word pair: V, P or I."""
    seen: datetime | None = None
    """When the page was drawn. The person cannot have known of a ruling made since."""

    @classmethod
    def from_fields(cls, fields: Mapping[str, str], items: Sequence[int] = ()) -> "Reply":
        """From any judging form. What was typed for a side goes before the longer expression that was picked."""
        source, _, target = fields.get("completion", "").partition("\t")
        return cls(
            items=list(items),
            answer=fields.get("answer") or fields.get("reply", ""),
            key=fields.get("key", ""),
            comment=fields.get("comment", ""),
            source=fields.get("source", "").strip() or source.strip(),
            target=fields.get("target", "").strip() or target.strip(),
            label=fields.get("label", ""),
            seen=_moment(fields.get("seen", "")),
        )

    def judgment(self, project: Project, user: User, allowed: Sequence[str] = tuple(MEANINGS)) -> Judgment:
        """Unsaved, and without the circumstances in which it was given."""
        if self.answer not in allowed:
            raise InputError(f"The answer must be one of: {', '.join(allowed)}.")
        judgment = Judgment(project=project, user=user, key=self.key or new_key(), **MEANINGS[self.answer])
        judgment.comment, judgment.seen = self.comment.strip(), self.seen
        if self.answer in VALID_PAIR_REPLIES:
            if self.label not in WORD_PAIR_LABELS:
                raise InputError("First say what kind of pair it is: V, P or I.")
            judgment.label = self.label
        if judgment.label in (Label.CORRECTED, Label.INCOMPLETE):
            # A completion may leave one side as it is.
            judgment.corrected_source, judgment.corrected_target = (
                checked_term(text) if text or judgment.label == Label.CORRECTED else ""
                for text in (self.source, self.target)
            )
        return judgment

    def is_recorded_in(self, judgment: Judgment) -> bool:
        """Whether a stored judgment says just this, on the same pairs."""
        own = self.judgment(judgment.project, judgment.user)
        if any(getattr(own, name) != getattr(judgment, name) for name in ("answer", "comment", *REMARKS)):
            return False
        items = [row.item for row in judgment.rows.select_related("item__source", "item__target").order_by("pk")]
        if not self.items:
            return [item.pair_key == item.pair.pair_key(self.source, self.target) for item in items] == [True]
        if own.label == Label.CORRECTED:
            return items[0].pk == self.items[0]
        return {item.pk for item in items} ^ set(self.items) <= {judgment.seed_id}


def as_stamp(moment: datetime) -> str:
    """A time for a form's `seen`, in the shape of its key: whole microseconds, as 32 hexadecimal digits."""
    return f"{(moment - EPOCH) // MICROSECOND:032x}"


def _moment(stamp: str) -> datetime | None:
    try:
        return EPOCH + int(stamp, 16) * MICROSECOND if stamp else None
    except (ValueError, OverflowError):
        raise InputError("The request holds a malformed time. Reload the page and try again.") from None
