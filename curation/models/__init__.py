from curation.models.approvals import Approver, Comment
from curation.models.classifiers import Classifier, StoredScores
from curation.models.judgments import Answer, CurrentAnswer, JudgedItem, Judgment
from curation.models.sets import CandidateSet, Item, SeedDecision, Verdict
from curation.models.studies import Draw, Population, Study, StudyAnswer
from curation.models.terms import JudgedTerm, KeptTranslation, StopTerm, TermItem
from curation.models.word_pairs import WordPairClaim, WordPairList
from curation.models.work import Assignment, Referral, ReviewPolicy, SetAside

__all__ = [
    "Answer",
    "Approver",
    "Assignment",
    "CandidateSet",
    "Classifier",
    "Comment",
    "CurrentAnswer",
    "Draw",
    "Item",
    "JudgedItem",
    "JudgedTerm",
    "Judgment",
    "KeptTranslation",
    "Population",
    "Referral",
    "ReviewPolicy",
    "SeedDecision",
    "SetAside",
    "StopTerm",
    "StoredScores",
    "Study",
    "StudyAnswer",
    "TermItem",
    "Verdict",
    "WordPairClaim",
    "WordPairList",
]
