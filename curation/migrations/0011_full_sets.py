from typing import Any

from django.db import migrations
from django.db.models import Count

STEP, PLACES = 6181, 10_000


def note_full_sets(apps: Any, editor: Any) -> None:
    policies = apps.get_model("curation", "ReviewPolicy").objects.in_bulk()
    for project_id in apps.get_model("lexicon", "Project")._base_manager.values_list("pk", flat=True):
        policy = policies.get(project_id)
        required, overlap = (policy.judges_required, policy.overlap_share) if policy else (1, 0)
        aside = apps.get_model("curation", "SetAside").objects.filter(project=project_id).values("user")
        own = apps.get_model("curation", "Assignment").objects.filter(candidate_set__project=project_id)
        judges = (
            own.exclude(finished_at=None).exclude(user__in=aside).values_list("candidate_set").annotate(Count("pk"))
        )
        full = [pk for pk, n in judges if n >= max(required, 2 if pk * STEP % PLACES < round(overlap * PLACES) else 1)]
        for start in range(0, len(full), 500):
            apps.get_model("curation", "CandidateSet").objects.filter(pk__in=full[start : start + 500]).update(
                is_full=True
            )


def spell_out_members(apps: Any, editor: Any) -> None:
    """Stored scores held only their members' ids."""
    scores, items = apps.get_model("curation", "StoredScores").objects, apps.get_model("curation", "Item").objects
    for set_id in list(scores.values_list("pk", flat=True)):
        stored = scores.filter(pk=set_id)
        rows = items.filter(candidate_set=set_id).values_list("pk", "source__text", "target__text", "frequency")
        members, ids = {row[0]: row for row in rows}, stored.values_list("members", flat=True).get()
        if members.keys() >= set(ids):
            stored.update(members=[members[pk] for pk in ids])
        else:
            stored.delete()


class Migration(migrations.Migration):
    dependencies = [("curation", "0010_places_in_sets")]

    operations = [migrations.RunPython(note_full_sets), migrations.RunPython(spell_out_members)]
