from django.db import migrations


def make_readings(apps, editor):
    """A stored project has one pair, and its tables lie in the resources' own folders."""
    Reading, Resource = apps.get_model("lexicon", "Reading"), apps.get_model("lexicon", "Resource")
    for pair in apps.get_model("lexicon", "LanguagePair").objects.all():
        resources = Resource.objects.filter(project=pair.project_id, state="ready").exclude(kind="glossary")
        Reading.objects.bulk_create(Reading(resource=resource, pair=pair) for resource in resources)


class Migration(migrations.Migration):
    dependencies = [("lexicon", "0012_readings")]

    operations = [migrations.RunPython(make_readings)]
