"""Joining a project, and choosing a password."""

from typing import cast

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from curation.teams.people import accept_invitation, set_password
from lexicon.models import SignInLink, User
from lexicon.projects.links import find_link
from lexicon.views.accounts import NewAccountForm, sign_in_as, spent_link

REMEDY = "Sign in if you have used it, or ask the project's admin for a new one."


@require_http_methods(["GET", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Opening the link spends nothing, since chat programs open links to preview them."""
    link = find_link(SignInLink.Purpose.INVITATION, token)
    if not link or not link.project:
        return spent_link(request, REMEDY)
    user = request.user if isinstance(request.user, User) else None
    form = None if user else NewAccountForm(request.POST if request.method == "POST" else None)
    is_member = bool(user and link.project.role_of(user))
    if form and form.is_valid():
        user = form.save(commit=False)
    if request.method == "POST" and user and not is_member:
        if not accept_invitation(link, user):
            return spent_link(request, REMEDY)
        if form:
            sign_in_as(request, user)
        return redirect("home", link.project.slug)
    return render(request, "teams/join.html", {"invitation": link, "form": form, "is_member": is_member})


@require_http_methods(["GET", "POST"])
def choose_password(request: HttpRequest, token: str) -> HttpResponse:
    link = find_link(SignInLink.Purpose.PASSWORD, token)
    if not link or not link.user:
        return spent_link(request, REMEDY)
    form = SetPasswordForm(link.user, request.POST or None)
    if form.is_valid():
        if not set_password(link.user, form.cleaned_data["new_password1"], link):
            return spent_link(request, REMEDY)
        sign_in_as(request, link.user)
        return redirect("projects")
    return render(request, "teams/choose_password.html", {"person": link.user, "form": form})


@login_required
@require_http_methods(["GET", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    form = (PasswordChangeForm if user.has_usable_password() else SetPasswordForm)(user, request.POST or None)
    if form.is_valid():
        set_password(user, form.cleaned_data["new_password1"])
        update_session_auth_hash(request, user)
        messages.success(request, "Your password is set. Any other browser has been signed out.")
        return redirect("account")
    memberships = user.memberships.select_related("project").order_by("project__name")
    return render(request, "teams/account.html", {"form": form, "memberships": memberships})
