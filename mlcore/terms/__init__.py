"""Term candidates: one ranked entry for each term of a build, with its translations, and learning from decisions."""

from mlcore.terms.candidates import TermCandidates
from mlcore.terms.entries import Entry, File, Form, Mark, Translation
from mlcore.terms.learning import Decision, Outlook, Ranking, rerank
from mlcore.terms.storage import candidates_of

__all__ = [
    "Decision",
    "Entry",
    "File",
    "Form",
    "Mark",
    "Outlook",
    "Ranking",
    "TermCandidates",
    "Translation",
    "candidates_of",
    "rerank",
]
