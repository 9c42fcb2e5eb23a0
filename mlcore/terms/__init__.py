"""Term candidates: one ranked entry for each term of a build or of a text, with its translations, and learning."""

from mlcore.terms.candidates import TermCandidates
from mlcore.terms.entries import Entry, Form, Mark, Suggestion, Translation
from mlcore.terms.learning import Decision, Outlook, Ranking, rerank
from mlcore.terms.source_terms import SourceTerms, combine
from mlcore.terms.storage import candidates_of
from mlcore.terms.suggestions import suggest, suggestion_lines
from mlcore.terms.texts import Place, TextTerm, text_terms

__all__ = [
    "Decision",
    "Entry",
    "Form",
    "Mark",
    "Outlook",
    "Place",
    "Ranking",
    "SourceTerms",
    "Suggestion",
    "TermCandidates",
    "TextTerm",
    "Translation",
    "candidates_of",
    "combine",
    "rerank",
    "suggest",
    "suggestion_lines",
    "text_terms",
]
