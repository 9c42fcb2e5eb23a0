"""What programs write: proposals, which wait in the reviewers' inbox."""

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.concept_shapes import Strict
from curation.api.concepts import TermBaseEndpoint
from curation.approvals.requests import MOST_WAITING
from lexicon.formats.records import STATUSES
from lexicon.models import Concept, ConceptTerm, Maker
from lexicon.termbase import approval
from lexicon.termbase.rows import ADMITTED
from lexicon.termbase.search import concept_named, find_concepts, find_language
from mlcore.errors import InputError
from mlcore.languages import get_language


class ProposalSerializer(Strict):
    concept = serializers.CharField(
        required=False, help_text="Its id. Without it, the source term finds or starts one."
    )
    terms = serializers.DictField(
        child=serializers.CharField(), default=dict, help_text="A term for each language code."
    )
    status = serializers.ChoiceField(STATUSES, default=ADMITTED, help_text="What a concept's further terms are to be.")
    definition = serializers.CharField(default="", allow_blank=True)
    definition_language = serializers.CharField(default="", allow_blank=True, help_text="Empty for the concept's own.")
    reason = serializers.CharField(default="", allow_blank=True, help_text="For the reviewer.")
    program = serializers.CharField(default="A program", max_length=100, help_text="The name that the reviewer sees.")


class ProposedSerializer(serializers.Serializer):
    concept = serializers.CharField(help_text="The id of the concept that has the proposal.")


class Proposals(TermBaseEndpoint):
    def _concept(self, identifier: str, terms: dict[str, str], definition: str) -> Concept | None:
        """The one named, or the one that has the source term. With a definition of its own, it is another meaning."""
        if identifier:
            if not (named := concept_named(self.project, identifier)) or not named.listed:
                raise InputError(f"There is no concept “{identifier[:40]}”.")
            return named
        if not (term := terms.get(self.project.source)):
            raise InputError(f"Give the id of a concept, or a term in the source language, {self.project.source}.")
        holders = list(find_concepts(self.project, term, language=self.project.source, exact=True)[:10])
        holders = [each for each in holders if not definition or each.definition in ("", definition)]
        if len(holders) > 1:
            raise InputError(f"Several concepts have “{term}”. Name one: {', '.join(map(str, holders))}.")
        return next(iter(holders), None)

    @extend_schema(request=ProposalSerializer, responses={201: ProposedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Propose terms or a definition, all or nothing. Whatever the token's role, they wait for a reviewer."""
        project, asked = self.project, self.body(ProposalSerializer)
        terms = {find_language(project, code): text for code, text in asked["terms"].items()}
        definition, language, reason = asked["definition"], asked["definition_language"], asked["reason"]
        # `termloom mcp` on a data folder calls as nobody's account.
        author = approval.Author(self.user if self.user.pk else None, asked["program"], Maker.PROGRAM)
        if terms and ConceptTerm.objects.waiting(project).filter(proposed_as=Maker.PROGRAM).count() >= MOST_WAITING:
            raise InputError(f"{MOST_WAITING:,} terms that programs proposed wait for an answer, which is the limit.")
        with transaction.atomic():
            if concept := self._concept(asked.get("concept", ""), terms, "" if language else definition):
                own = concept.terms.filter(removed=False, term__language=project.source)
                if own.filter(term__key=get_language(project.source).key(terms.get(project.source, ""))) and (
                    len(terms) > 1 or definition
                ):
                    del terms[project.source]  # it only named the concept
                if not terms and not definition:
                    raise InputError("Give terms or a definition.")
                for code, text in terms.items():
                    approval.propose_term(project, author, concept, code, text, status=asked["status"], reason=reason)
            elif asked["status"] == "deprecated":
                raise InputError("No concept has that source term, so there is no term to deprecate in it.")
            else:
                whole, definition = ("", definition) if language else (definition, "")
                made = approval.propose_concept(project, author, terms, definition=whole, reason=reason)
                concept = made.changes.earliest("pk").concept
            if definition:
                approval.propose_definition(project, author, concept, definition, language=language, reason=reason)
        return Response({"concept": concept.identifier}, 201)
