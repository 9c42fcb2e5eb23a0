"""The Team screen: people, invitations, and how work is shared and settled."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from curation.exchange.record_export import export_record
from curation.judgments import losses, policy
from curation.judgments.screens import accepted_losses, judging_action
from curation.models import ReviewPolicy
from curation.teams import people
from curation.teams.progress import people_of
from lexicon.formats.language_codes import language_name
from lexicon.models import Job, Membership, Role, User
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.once import link_to_send, show_once, take_secret


class SharingForm(forms.Form):
    judges_required = forms.IntegerField(
        label="People who judge each item",
        min_value=1,
        max_value=10,
        help_text="Later judges get the items that the first was asked, shuffled.",
    )
    overlap_percent = forms.FloatField(
        label="Percentage judged twice",
        min_value=0,
        max_value=100,
        help_text="With one judge for each item, this share of the work gets a second, to measure agreement.",
    )
    rule = forms.ChoiceField(
        label="An item has a verdict when",
        choices=[
            (ReviewPolicy.Rule.AGREE, "that many people agree, and nobody disagrees"),
            (ReviewPolicy.Rule.MAJORITY, "a majority of them agrees"),
            (ReviewPolicy.Rule.REVIEWER, "a reviewer has decided it"),
        ],
        widget=forms.RadioSelect,
        help_text="Conflicts and unsure items go to Adjudication, and a reviewer's ruling always wins.",
    )
    blind = forms.BooleanField(
        label="Blind mode",
        required=False,
        help_text="Hide the classifier's scores, reasons and inferences from those judging.",
    )


def _team_page(request: ProjectRequest, **context: Any) -> HttpResponse:
    project, current = request.project, ReviewPolicy.of(request.project)
    if people.has_colleagues(project, request.user):
        initial = vars(current) | {"overlap_percent": f"{current.overlap_share * 100:g}"}
        settling = project.jobs.filter(kind="verdicts").order_by("-pk").first()
        context = {
            "people": people_of(project),
            "invitations": people.open_invitations(project).select_related("user").order_by("pk"),
            "languages": {code: language_name(code) for code in project.targets} if len(project.targets) > 1 else {},
            "is_shared": current.judges_required > 1 or current.overlap_share or current.rule != current.Rule.AGREE,
            "form": SharingForm(initial=initial),
            "settling": settling if settling and settling.state != Job.State.DONE else None,
        } | context
    return render(request, "teams/team.html", {"roles": Role.values, **context})


def _with_link(request: ProjectRequest, route: str, token: str, title: str, lasts: str) -> HttpResponse:
    link = link_to_send(request, route, token, title, f"once, within {lasts}")
    onward = reverse("team", args=[request.project.slug])
    return show_once(request, link, onward, lambda link: _team_page(request, new_link=link))


def _membership(request: ProjectRequest, user_id: int) -> Membership:
    return get_object_or_404(request.project.memberships, user=user_id)


def _done(request: ProjectRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return redirect("team", request.project.slug)


@project_view(Role.ADMIN, "GET", "POST")
@never_cache
def team(request: ProjectRequest) -> HttpResponse:
    if request.method == "GET":
        return _team_page(request, new_link=take_secret(request))
    role = request.POST.get("role", "")
    token = people.invite(request.project, request.user, role)
    return _with_link(request, "join", token, f"Send this link to the new {role}", "seven days")


@project_view(Role.ADMIN, "POST")
def withdraw_invitation(request: ProjectRequest, link_id: int) -> HttpResponse:
    people.withdraw_invitation(request.project, get_object_or_404(request.project.links, pk=link_id).pk)
    return _done(request, "The invitation no longer works.")


@project_view(Role.ADMIN, "POST")
def change_role(request: ProjectRequest, user_id: int) -> HttpResponse:
    membership = _membership(request, user_id)
    people.change_role(membership, request.user, request.POST.get("role", ""))
    return _done(request, f"The role of {membership.user} is now {membership.role}.")


@project_view(Role.ADMIN, "POST")
def change_languages(request: ProjectRequest, user_id: int) -> HttpResponse:
    membership = _membership(request, user_id)
    people.change_languages(membership, request.POST.getlist("languages"))
    names = ", ".join(map(language_name, membership.languages)) or "every language"
    return _done(request, f"{membership.user} now works in {names}.")


@project_view(Role.ADMIN, "POST")
def remove(request: ProjectRequest, user_id: int) -> HttpResponse:
    membership = _membership(request, user_id)
    people.remove_member(membership, request.user)
    return _done(request, f"Removed {membership.user}. Their judgments stay, under their name.")


@project_view(Role.ADMIN, "POST")
@never_cache
def reset_password(request: ProjectRequest, user_id: int) -> HttpResponse:
    membership = _membership(request, user_id)
    token = people.reset_password(membership, request.user)
    return _with_link(
        request, "choose-password", token, f"Send {membership.user} this link to choose a password", "a day"
    )


@judging_action(Role.ADMIN)
def set_aside(request: ProjectRequest, user_id: int) -> HttpResponse:
    project = request.project
    has_judged = project.judgments.filter(user=user_id).exists()
    person = User.objects.get(pk=user_id) if has_judged else _membership(request, user_id).user
    is_back = "back" in request.POST
    losses.check_losses(losses.leaving_with_person(project, person, counts=is_back), accepted_losses(request))
    if is_back:
        policy.bring_back(project, person, request.user)
        return _done(request, f"The judgments of {person} count again.")
    policy.set_aside(project, person, request.user)
    return _done(request, f"The judgments of {person} are set aside. Nothing is deleted, and you can bring them back.")


@judging_action(Role.ADMIN)
def change_policy(request: ProjectRequest) -> HttpResponse:
    form = SharingForm(request.POST)
    if not form.is_valid():
        return _team_page(request, form=form)
    values = dict(form.cleaned_data)
    values["overlap_share"] = values.pop("overlap_percent") / 100
    losses.check_losses(losses.leaving_with_policy(request.project, **values), accepted_losses(request))
    policy.change_team_policy(request.project, request.user, **values)
    return _done(request, "Saved.")


@project_view(Role.ADMIN)
def download_record(request: ProjectRequest) -> StreamingHttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{request.project.slug}-record.jsonl"'}
    return StreamingHttpResponse(export_record(request.project), content_type="application/jsonl", headers=headers)
