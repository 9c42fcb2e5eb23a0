from django.db import migrations
from django.db.models import F


def fill_pairs(apps, editor):
    """So far each project has one pair, with the project's own id."""
    for name in ("CandidateSet", "Item", "Study"):
        apps.get_model("curation", name).objects.update(pair=F("project"))
    in_use = apps.get_model("curation", "ReviewPolicy").objects.values("classifier")
    apps.get_model("curation", "Classifier").objects.filter(pk__in=in_use).update(in_use=True)


class Migration(migrations.Migration):
    dependencies = [("curation", "0007_language_pairs")]

    operations = [migrations.RunPython(fill_pairs)]
