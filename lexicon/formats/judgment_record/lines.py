"""The lines of a record: every judgment of a project, with what it refers to, as JSON Lines.

Ids are the file's own, and a line refers only to lines before it, except that a set is followed by its members.
"""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

FORMAT = "termloom-record"
VERSION = 2

NO_NULL = r"^[^\x00]*\Z"
Id = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Small = Annotated[int, Meta(ge=0, le=2**15 - 1)]
Share = Annotated[float, Meta(ge=0, le=1)]
Time = Annotated[datetime, Meta(tz=True)]
Term = Annotated[str, Meta(min_length=1, max_length=300, pattern=NO_NULL)]
Correction = Annotated[str, Meta(max_length=300, pattern=NO_NULL)]
Sentence = Annotated[str, Meta(max_length=2000, pattern=NO_NULL)]
Name = Annotated[str, Meta(min_length=1, max_length=150, pattern=NO_NULL)]
Model = Annotated[str, Meta(max_length=40, pattern=NO_NULL)]
Concept = Annotated[str, Meta(max_length=200, pattern=NO_NULL)]
Language = Annotated[str, Meta(max_length=35)]
Answer = Literal["yes", "no", "unsure"]
State = Literal["proposed", "active", "discarded", "merged"]


class Header(Struct):
    format: str
    version: int
    source: str = ""
    target: str = ""
    """The language of every line that names none."""
    other_targets: tuple[str, ...] = ()


class Part(Struct, omit_defaults=True, forbid_unknown_fields=True):
    pass


class Policy(Part, tag="policy"):
    judges_required: Annotated[int, Meta(ge=1, le=10)]
    overlap_share: Share
    rule: Literal["agree", "majority", "reviewer"]
    blind: bool
    guidelines: Annotated[str, Meta(max_length=20_000, pattern=NO_NULL)]


class Person(Part, tag="person"):
    name: Name
    set_aside: bool = False


class Event(Part):
    by: Name
    at: Time


class Decision(Event):
    action: Literal["keep", "discard", "merge", "unmerge", "undo"]
    previous_state: State
    previous_seed: Id
    undoes: Count | None = None
    """A position in the set's list of decisions."""


class Set(Part, tag="set"):
    id: Id
    seed: Id
    state: State
    origin: Literal["proposed", "typed", "queued", "imported", "glossary"]
    created_at: Time
    usefulness: float = 0.0
    concept: Concept = ""
    merged_into: Id | None = None
    decisions: tuple[Decision, ...] = ()
    finished: tuple[Event, ...] = ()
    language: Language = ""


class Item(Part, tag="item"):
    """A member of a set or, with none, a word pair."""

    id: Id
    source: Term
    target: Term
    set: Id | None = None
    frequency: Count | None = None
    forward_probability: float | None = None
    backward_probability: float | None = None
    step: Small | None = None
    rank: Count | None = None
    parent_rank: Count | None = None
    concept: Concept = ""
    merged_into: Id | None = None
    merged_at: Time | None = None
    language: Language = ""
    """Of a word pair. A member has that of its set."""


class Population(Part):
    kind: Literal["word-pairs", "inferred", "unasked"]
    title: Term
    size: Count


class Study(Part, tag="study"):
    id: Id
    name: Annotated[str, Meta(min_length=1, max_length=100, pattern=NO_NULL)]
    by: Name
    created_at: Time
    seed: Count
    context: Literal["with", "without", "half", "twice"]
    model: Model
    populations: tuple[Population, ...]
    judges: Small | None = None
    closed_at: Time | None = None
    language: Language = ""


class Draw(Part, tag="draw"):
    study: Id
    item: Id
    position: Count
    probability: Share
    populations: tuple[Count, ...]
    """Positions in the study's list of populations."""


class Row(Part):
    item: Id
    answer: Answer
    score: float | None = None


class Judgment(Part, tag="judgment"):
    id: Id
    by: Name
    at: Time
    key: Annotated[str, Meta(min_length=1, max_length=64, pattern=NO_NULL)]
    answer: Answer
    items: Annotated[tuple[Row, ...], Meta(min_length=1)]
    how: Literal["single", "group", "bulk", "import", "study"]
    why: Literal["guided", "chosen", "sampled"]
    set: Id | None = None
    seed: Id | None = None
    study: Id | None = None
    label: Literal["", "corrected", "deprecated", "other-concept", "V", "P", "I"] = ""
    specific: bool = False
    general: bool = False
    corrected_source: Correction = ""
    corrected_target: Correction = ""
    comment: Annotated[str, Meta(max_length=2000, pattern=NO_NULL)] = ""
    is_ruling: bool = False
    sampling_probability: Share | None = None
    blind: bool = False
    with_context: bool = False
    model: Model = ""


class Undo(Part, tag="undo"):
    judgment: Id
    at: Time
    seed: Id | None = None


class TermDecision(Part, tag="term-decision"):
    """Its terms follow it. An undo has only those that it left as they were."""

    id: Id
    by: Name
    at: Time
    key: Annotated[str, Meta(min_length=1, max_length=64, pattern=NO_NULL)]
    how: Literal["single", "bulk", "import"]
    undoes: Id | None = None
    subject: Literal["terms", "translations"] = "terms"
    is_ruling: bool = False


class JudgedTerm(Part, tag="judged-term"):
    decision: Id
    term: Term
    answer: Answer
    language: Language = ""
    """That of the translation. Empty for the term itself."""
    text: Correction = ""
    untranslated: bool = False
    frequency: Count | None = None
    example: Sentence = ""
    source_example: Sentence = ""
    definition: Sentence = ""
    concept: Concept = ""
    set: Id | None = None


class DecidedTerm(Part, tag="decided-term"):
    """A term with its translation, as version 1 has it."""

    decision: Id
    term: Term
    answer: Literal["keep", "reject", "skip"]
    source: Term
    target: Correction = ""
    untranslated: bool = False
    frequency: Count | None = None
    source_example: Sentence = ""
    target_example: Sentence = ""
    overrules: bool = False
    concept: Concept = ""
    set: Id | None = None


class StopTerm(Part, tag="stop-term"):
    text: Term


class End(Part, tag="end"):
    """Without it, a file that was cut at the end of a line would look whole."""


OnTerms = TermDecision | JudgedTerm | DecidedTerm | StopTerm
Line = Policy | Person | Set | Item | Study | Draw | Judgment | Undo | OnTerms | End

CORPUS_FIGURES = ("frequency", "forward_probability", "backward_probability")
ITEM_FIGURES = (*CORPUS_FIGURES, "step", "rank", "parent_rank")
JUDGMENT_FIELDS = (
    "key", "answer", "how", "why", "label", "specific", "general", "corrected_source", "corrected_target", "comment",
    "is_ruling", "sampling_probability", "blind", "with_context", "model",
)  # fmt: skip
JUDGED_TERM_FIELDS = ("answer", "text", "untranslated", "frequency", "example", "source_example", "definition")
STUDY_FIELDS = ("name", "created_at", "seed", "context", "model", "judges", "closed_at")
