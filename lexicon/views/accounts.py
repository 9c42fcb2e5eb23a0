"""Getting in: the first admin, and links that sign in."""

from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_GET, require_http_methods

from lexicon.models import SignInLink, User
from lexicon.projects.links import find_link, needs_first_admin, use_link


class NewAccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "Your judgments are credited to this name."}


def sign_in_as(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")


def spent_link(request: HttpRequest, remedy: str) -> HttpResponse:
    return render(request, "refused.html", {"reason": f"This link has expired or has been used. {remedy}"}, status=410)


@require_http_methods(["GET", "POST"])
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    link = find_link(SignInLink.Purpose.SET_UP, token)
    if not link or not needs_first_admin():
        return spent_link(request, "Sign in or, if there is no admin yet, start the server again for a new link.")
    form = NewAccountForm(request.POST or None)
    if form.is_valid():
        with transaction.atomic():
            if use_link(link):
                form.instance.is_superuser = True
                sign_in_as(request, form.save())
        return redirect("projects")
    return render(request, "accounts/set_up.html", {"form": form})


@require_GET
def sign_in_by_link(request: HttpRequest, token: str) -> HttpResponse:
    link = find_link(SignInLink.Purpose.SIGN_IN, token)
    if link and link.user and link.user.is_active and use_link(link):
        sign_in_as(request, link.user)
    elif not request.user.is_authenticated:
        return spent_link(request, "Run the command again for a new one.")
    onward = request.GET.get("next", "")
    is_local = onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None)
    return redirect(onward if is_local else "projects")
