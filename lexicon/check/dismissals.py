"""Dismissing findings for good, and taking that back."""

import re
from collections.abc import Collection

from lexicon.database.batches import batches
from lexicon.models import Dismissal, Project, User
from mlcore.errors import InputError

FINGERPRINT = re.compile(r"[0-9a-f]{16}")


def dismiss(project: Project, fingerprints: Collection[str], user: User | None = None) -> None:
    """A finding's `id` dismisses it, and its `rule` all findings of that kind about that term."""
    for fingerprint in fingerprints:
        if not FINGERPRINT.fullmatch(fingerprint):
            raise InputError(f"“{fingerprint[:40]}” is not a finding's id, which has 16 hexadecimal digits.")
    rows = [Dismissal(project=project, fingerprint=fingerprint, user=user) for fingerprint in sorted(set(fingerprints))]
    Dismissal.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)


def reinstate(project: Project, fingerprints: Collection[str]) -> None:
    for batch in batches(fingerprints):
        project.dismissals.filter(fingerprint__in=batch).delete()
