from django.core.management.color import no_style
from django.db import migrations
from django.db.models import F

OF_A_PAIR = "build rebuild build-shard build-ranking train rescore evaluate study induce propose-synonyms".split()


def make_pairs(apps, editor):
    """Each pair takes its project's id, so that a key to the project serves as a key to the pair."""
    LanguagePair, Term = apps.get_model("lexicon", "LanguagePair"), apps.get_model("lexicon", "Term")
    for project in apps.get_model("lexicon", "Project")._base_manager.all():
        LanguagePair.objects.create(
            pk=project.pk, project=project, target=project.target, current_build_id=project.current_build_id
        )
        for side in ("source", "target"):
            Term.objects.filter(project=project, side=side).update(language=getattr(project, side))
    apps.get_model("lexicon", "Job").objects.filter(kind__in=OF_A_PAIR).update(pair=F("project"))
    for statement in editor.connection.ops.sequence_reset_sql(no_style(), [LanguagePair]):
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("lexicon", "0009_language_pairs")]

    operations = [migrations.RunPython(make_pairs)]
