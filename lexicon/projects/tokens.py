"""Tokens for the API."""

import secrets

from django.utils import timezone

from lexicon.models import ApiToken, User
from lexicon.projects.links import digest_of
from mlcore.errors import InputError

MOST_TOKENS = 50
LONGEST_NAME = 100


def issue_token(user: User, name: str) -> str:
    """Returns the token, which cannot be recovered later."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"Give the token a name of up to {LONGEST_NAME} characters, such as the script that uses it.")
    if user.api_tokens.count() >= MOST_TOKENS:
        raise InputError(f"An account can have {MOST_TOKENS} tokens. Revoke one first.")
    token = f"termloom_{secrets.token_urlsafe(32)}"
    user.api_tokens.create(name=name, digest=digest_of(token))
    return token


def revoke_token(user: User, token_id: int) -> None:
    if not user.api_tokens.filter(pk=token_id).delete()[0]:
        raise InputError(f"{user} has no token {token_id}.")


def owner_of(token: str) -> User | None:
    found = ApiToken.objects.select_related("user").filter(digest=digest_of(token), user__is_active=True).first()
    if found and found.last_used_on != (today := timezone.now().date()):
        ApiToken.objects.filter(pk=found.pk).update(last_used_on=today)
    return found.user if found else None
