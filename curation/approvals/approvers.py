"""The client's approvers, and the links that let them in."""

import secrets
from collections.abc import Collection
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from curation.models import Approver
from curation.models.approvals import LONGEST_NAME
from lexicon.models import Project, User
from lexicon.projects.links import digest_of
from lexicon.termbase.search import find_language
from mlcore.errors import InputError

LIFETIMES = (7, 30, 90)
"""In days."""
USUAL_LIFETIME = 30
MOST_APPROVERS = 500


@transaction.atomic
def invite_approver(project: Project, admin: User, name: str, languages: Collection[str], days: int) -> str:
    """Returns the link's token, which cannot be recovered later."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"Give the approver's name, in {LONGEST_NAME} characters at most.")
    if not (codes := list(dict.fromkeys(find_language(project, code) for code in set(languages)))):
        raise InputError("Tick at least one language for the approver.")
    if project.approvers.count() >= MOST_APPROVERS:
        raise InputError(f"A project can have {MOST_APPROVERS} approvers at most. Give one of them a new link.")
    account = User.objects.create(
        username=f"approver-{secrets.token_hex(6)}", first_name=name, is_active=False, password=make_password(None)
    )
    return issue_approval_link(Approver(project=project, user=account, languages=sorted(codes)), admin, days)


def issue_approval_link(approver: Approver, admin: User, days: int) -> str:
    """An earlier link stops working. What the approver has decided stays theirs."""
    if days not in LIFETIMES:
        raise InputError(f"A link lasts one of these numbers of days: {', '.join(map(str, LIFETIMES))}.")
    token = secrets.token_urlsafe(24)
    approver.digest, approver.invited_by = digest_of(token), admin
    approver.expires_at, approver.revoked_at = timezone.now() + timedelta(days=days), None
    approver.save()
    return token


def revoke_link(approver: Approver) -> None:
    Approver.objects.filter(pk=approver.pk, revoked_at=None).update(revoked_at=timezone.now())


def revoke_links_by(project: Project, admin: User) -> None:
    """A former admin may have kept a copy."""
    project.approvers.filter(invited_by=admin, revoked_at=None).update(revoked_at=timezone.now())


def find_approver(token: str) -> Approver | None:
    usable = Approver.objects.filter(revoked_at=None, expires_at__gt=timezone.now(), project__deleted_at=None)
    return usable.filter(digest=digest_of(token)).select_related("project", "user").first()


def require_approval(project: Project, is_needed: bool) -> None:
    """Whether what members keep, type or import from now on waits for an approver."""
    if is_needed and not project.approvers.exists():
        raise InputError("Add an approver first, or nobody could approve the terms.")
    project.needs_approval = is_needed
    project.save(update_fields=["needs_approval"])
