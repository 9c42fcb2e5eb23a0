"""What the endpoints under a project share: who may call them, and how input is checked."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import Any, cast

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter
from rest_framework.exceptions import ParseError, PermissionDenied
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer, Serializer

from lexicon.models import LanguagePair, Project, Role, User
from lexicon.projects.guard import explained, guarding
from mlcore.errors import InputError

TARGET = OpenApiParameter("target", description="The target language, in a project that has several.")


class Endpoint(GenericAPIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def handle_exception(self, error: Exception) -> Response:
        return super().handle_exception(ParseError(str(error)) if isinstance(error, InputError) else error)

    def body(self, form: type[Serializer]) -> dict[str, Any]:
        return _checked(form(data=self.request.data))

    def query(self, form: type[Serializer]) -> dict[str, Any]:
        return _checked(form(data=self.request.query_params))

    def page(self, rows: QuerySet[Any] | Sequence[Any], shape: type[BaseSerializer]) -> Response:
        shown = self.paginate_queryset(rows)  # type: ignore[arg-type]
        return self.get_paginated_response(shape(shown, many=True).data)


def _checked(form: Serializer) -> dict[str, Any]:
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)


class ProjectEndpoint(Endpoint):
    """For members with at least `needs`, or any with None. To anyone outside it, the project does not exist."""

    needs: Role | None = Role.ANNOTATOR
    pair_parameter = "target"
    project: Project
    role: Role

    def dispatch(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponseBase:
        with ExitStack() as self._scope:
            return super().dispatch(request, *arguments, **options)

    def handle_exception(self, error: Exception) -> Response:
        return super().handle_exception(explained(self.project, error) if hasattr(self, "project") else error)

    def initial(self, request: Request, *arguments: Any, **options: Any) -> None:
        super().initial(request, *arguments, **options)
        if not (project := Project.objects.opened_by(self.user, options["slug"])):
            raise Http404("No Project matches the given query.")
        self.project = project
        self._scope.enter_context(guarding(project))
        self.role = self.project.role_of(self.user) or Role.READER
        if self.needs:
            self.require(self.needs)

    @cached_property
    def pair(self) -> LanguagePair:
        return self.project.pair(self.request.query_params.get(self.pair_parameter, ""))

    def require(self, role: Role) -> None:
        if not self.role.includes(role):
            raise PermissionDenied(f"This takes the {role} role.")
