from lexicon.models.concepts import Concept, ConceptPair, ConceptTerm, Origin
from lexicon.models.jobs import Job, WorkerHeartbeat
from lexicon.models.projects import Membership, Project, Role, SignInLink, User
from lexicon.models.resources import Build, Resource
from lexicon.models.terms import Term

__all__ = [
    "Build",
    "Concept",
    "ConceptPair",
    "ConceptTerm",
    "Job",
    "Membership",
    "Origin",
    "Project",
    "Resource",
    "Role",
    "SignInLink",
    "Term",
    "User",
    "WorkerHeartbeat",
]
