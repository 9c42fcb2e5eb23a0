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
from lexicon.models.dismissals import Dismissal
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
    "Job",
    "LanguagePair",
    "Maker",
    "Membership",
    "Origin",
    "Project",
    "Reading",
    "Resource",
    "Role",
    "SignInLink",
    "Snapshot",
    "Term",
    "TermBase",
    "User",
    "WorkerHeartbeat",
]
