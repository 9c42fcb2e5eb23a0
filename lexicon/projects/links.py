"""Links that work once: to set up, sign in, join a project or choose a password."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from lexicon.models import Project, SignInLink, User

LIFETIMES = {
    SignInLink.Purpose.SET_UP: timedelta(days=1),
    SignInLink.Purpose.SIGN_IN: timedelta(days=1),
    SignInLink.Purpose.INVITATION: timedelta(days=7),
    SignInLink.Purpose.PASSWORD: timedelta(days=1),
}


def digest_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def issue_link(
    purpose: SignInLink.Purpose, *, user: User | None = None, project: Project | None = None, role: str = ""
) -> str:
    """Returns the token, which cannot be recovered later."""
    token = secrets.token_urlsafe(24)
    SignInLink.objects.create(
        digest=digest_of(token),
        purpose=purpose,
        user=user,
        project=project,
        role=role,
        expires_at=timezone.now() + LIFETIMES[purpose],
    )
    return token


def usable_links() -> QuerySet[SignInLink]:
    return SignInLink.objects.filter(used_at=None, expires_at__gt=timezone.now())


def find_link(purpose: SignInLink.Purpose, token: str) -> SignInLink | None:
    return usable_links().filter(purpose=purpose, digest=digest_of(token)).first()


def use_link(link: SignInLink) -> bool:
    """Spend the link. Of two requests at once, one gets True."""
    return bool(usable_links().filter(pk=link.pk).update(used_at=timezone.now()))


def needs_first_admin() -> bool:
    return not User.objects.filter(is_superuser=True, is_active=True).exclude(password__startswith="!").exists()
