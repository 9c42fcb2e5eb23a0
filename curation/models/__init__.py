from curation.models.classifiers import Classifier, StoredScores
from curation.models.judgments import Answer, CurrentAnswer, JudgedItem, Judgment
from curation.models.sets import CandidateSet, Item, SeedDecision, Verdict
from curation.models.studies import Draw, Population, Study, StudyAnswer
from curation.models.terms import DecidedTerm, StopTerm, TermAnswer, TermDecision, TermItem
from curation.models.word_pairs import WordPairClaim, WordPairList
from curation.models.work import Assignment, Referral, ReviewPolicy, SetAside

__all__ = [
    "Answer",
    "Assignment",
    "CandidateSet",
    "Classifier",
    "CurrentAnswer",
    "DecidedTerm",
    "Draw",
    "Item",
    "JudgedItem",
    "Judgment",
    "Population",
    "Referral",
    "ReviewPolicy",
    "SeedDecision",
    "SetAside",
    "StopTerm",
    "StoredScores",
    "Study",
    "StudyAnswer",
    "TermAnswer",
    "TermDecision",
    "TermItem",
    "Verdict",
    "WordPairClaim",
    "WordPairList",
]
