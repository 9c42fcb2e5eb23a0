from curation.models.classifiers import Classifier, StoredScores
from curation.models.judgments import Answer, CurrentAnswer, JudgedItem, Judgment
from curation.models.sets import CandidateSet, Item, SeedDecision, Verdict
from curation.models.work import Assignment, ReviewPolicy, SetAside

__all__ = [
    "Answer",
    "Assignment",
    "CandidateSet",
    "Classifier",
    "CurrentAnswer",
    "Item",
    "JudgedItem",
    "Judgment",
    "ReviewPolicy",
    "SeedDecision",
    "SetAside",
    "StoredScores",
    "Verdict",
]
