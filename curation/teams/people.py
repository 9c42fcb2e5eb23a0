"""Who belongs to a project: invitations, roles, languages, password links and removal."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from curation.approvals.approvers import revoke_links_by
from curation.models import Assignment, Judgment, ReviewPolicy, WordPairClaim
from lexicon.models import LanguagePair, Membership, Project, Role, SignInLink, User
from lexicon.projects.links import issue_link, usable_links, use_link
from mlcore.errors import InputError

Purpose = SignInLink.Purpose
MOST_OPEN_INVITATIONS = 200


def _checked_role(role: str) -> Role:
    if role not in Role.values:
        raise InputError(f"The role must be one of: {', '.join(Role.values)}.")
    return Role(role)


def open_invitations(project: Project) -> QuerySet[SignInLink]:
    """An invitation's `user` is the admin who made it."""
    return usable_links().filter(project=project, purpose=Purpose.INVITATION)


def has_colleagues(project: Project, user: User) -> bool:
    """Whether anyone else is a member, is invited, or has judgments here; or the policy still expects them."""
    judged = Judgment.objects.filter(project=OuterRef("pk"))
    return (
        Project.objects.filter(pk=project.pk)
        .filter(
            Exists(project.memberships.exclude(user=user))
            | Exists(open_invitations(project))
            | Q(policy__judges_required__gt=1)
            | Q(policy__rule=ReviewPolicy.Rule.REVIEWER)
            | Q(policy__blind=True)
            # Two ranges of the index; "any other user" would read all of a lone person's judgments.
            | Exists(judged.filter(user__lt=user.pk))
            | Exists(judged.filter(user__gt=user.pk))
        )
        .exists()
    )


def invite(project: Project, admin: User, role: str) -> str:
    """The token of a link that lets one person in."""
    if open_invitations(project).count() >= MOST_OPEN_INVITATIONS:
        raise InputError(f"{MOST_OPEN_INVITATIONS} invitations are open, which is the limit. Withdraw some first.")
    return issue_link(Purpose.INVITATION, user=admin, project=project, role=_checked_role(role))


def withdraw_invitation(project: Project, link_id: int) -> None:
    open_invitations(project).filter(pk=link_id).delete()


@transaction.atomic
def accept_invitation(link: SignInLink, user: User) -> bool:
    """Saves `user` if the account is new. False if somebody else used the link first."""
    if not use_link(link):
        return False
    if not user.pk:
        user.save()
    Membership.objects.get_or_create(project_id=link.project_id, user=user, defaults={"role": link.role})
    return True


def _check_not_own(membership: Membership, admin: User) -> None:
    if membership.user == admin:
        raise InputError("Only another admin can change your role or remove you, so that one admin always remains.")


def _withdraw_links_by(membership: Membership) -> None:
    """A former admin must not keep a way back in."""
    open_invitations(membership.project).filter(user=membership.user).delete()
    if membership.role == Role.ADMIN:
        revoke_links_by(membership.project, membership.user)
        usable_links().filter(project=membership.project, purpose=Purpose.PASSWORD).delete()


def _release_work(membership: Membership, pairs: Collection[LanguagePair]) -> None:
    """The sets that the person has not finished, and the word pair that they hold, go to others."""
    Assignment.objects.filter(candidate_set__pair__in=pairs, user=membership.user, finished_at=None).delete()
    WordPairClaim.objects.filter(pair__in=pairs, user=membership.user).delete()


@transaction.atomic
def change_role(membership: Membership, admin: User, role: str) -> None:
    _check_not_own(membership, admin)
    if _checked_role(role) != Role.ADMIN:
        _withdraw_links_by(membership)
    membership.role = role
    membership.save(update_fields=["role"])
    if role == Role.READER:
        _release_work(membership, membership.project.all_pairs())


@transaction.atomic
def change_languages(membership: Membership, codes: Collection[str]) -> None:
    """Review and word pairs hand the person only these. All of them stands for those added later too."""
    project = membership.project
    chosen = {project.pair(code).target for code in codes if code}
    if not chosen:
        raise InputError("Tick at least one language. Someone who is to judge none can be made a reader.")
    membership.languages = (
        [] if chosen == set(project.targets) else [each for each in project.targets if each in chosen]
    )
    membership.save(update_fields=["languages"])
    _release_work(membership, [pair for pair in project.all_pairs() if pair.target not in chosen])


@transaction.atomic
def remove_member(membership: Membership, admin: User) -> None:
    """Their judgments stay, under their name, and their unfinished sets return to the pool."""
    _check_not_own(membership, admin)
    project, user = membership.project, membership.user
    _withdraw_links_by(membership)
    _password_links(user).filter(project=project).delete()
    _release_work(membership, project.all_pairs())
    membership.delete()


def _password_links(user: User) -> QuerySet[SignInLink]:
    return usable_links().filter(purpose=Purpose.PASSWORD, user=user)


@transaction.atomic
def issue_password_link(user: User, project: Project | None = None) -> str:
    """The token of a link for choosing a password. Earlier ones stop working."""
    _password_links(user).delete()
    return issue_link(Purpose.PASSWORD, user=user, project=project)


def reset_password(membership: Membership, admin: User) -> str:
    """Whoever holds the link can take the account, so it must open no door that the admin could not open."""
    user = membership.user
    administered = admin.memberships.filter(role=Role.ADMIN).values("project")
    if not admin.is_superuser and (user.is_superuser or user.memberships.exclude(project__in=administered).exists()):
        raise InputError(
            f"{user} also has access to projects that you do not run. "
            "The installation's admin can reset the password, here or with `termloom password-link`."
        )
    return issue_password_link(user, membership.project)


@transaction.atomic
def set_password(user: User, password: str, link: SignInLink | None = None) -> bool:
    """Ends the account's other sessions, and opens one that an import made. False if `link` was used meanwhile."""
    if link and not use_link(link):
        return False
    _password_links(user).delete()
    user.set_password(password)
    user.is_active = True
    user.save(update_fields=["password", "is_active"])
    return True
