from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from lexicon.models import User
from lexicon.projects.tokens import issue_token, revoke_token
from lexicon.views.access import whole_number
from lexicon.views.once import show_once, take_secret
from mlcore.errors import InputError


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)

    def page(issued: str | None) -> HttpResponse:
        return render(request, "accounts/tokens.html", {"tokens": user.api_tokens.order_by("pk"), "issued": issued})

    try:
        if "revoke" in request.POST:
            revoke_token(user, whole_number(request.POST["revoke"]))
        elif request.method == "POST":
            return show_once(request, issue_token(user, request.POST.get("name", "")), request.path, page)
    except InputError as error:
        messages.error(request, str(error))
    return page(take_secret(request))
