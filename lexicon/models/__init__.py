from lexicon.models.concepts import (
    ChangeSet,
    Concept,
    ConceptChange,
    ConceptPair,
    ConceptTerm,
    Maker,
    Origin,
    Snapshot,
    TermBase,
)
from lexicon.models.findings import Dismissal, FindingComment, Replacement
from lexicon.models.jobs import Job, WorkerHeartbeat
from lexicon.models.projects import LanguagePair, Membership, Project, Role, SignInLink, User
from lexicon.models.resources import Build, Reading, Resource
from lexicon.models.terms import Term
from lexicon.models.tokens import ApiToken

__all__ = [
    "ApiToken",
    "Build",
    "ChangeSet",
    "Concept",
    "ConceptChange",
    "ConceptPair",
    "ConceptTerm",
    "Dismissal",
    "FindingComment",
    "Job",
    "LanguagePair",
    "Maker",
    "Membership",
    "Origin",
    "Project",
    "Reading",
    "Replacement",
    "Resource",
    "Role",
    "SignInLink",
    "Snapshot",
    "Term",
    "TermBase",
    "User",
    "WorkerHeartbeat",
]
