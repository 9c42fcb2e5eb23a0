from django.db import migrations, models


def settle_studies_again(apps, schema_editor):
    """Their undecided items now go to Adjudication, and their answers no longer erase what the same person typed."""
    job = apps.get_model("lexicon", "Job")
    projects = apps.get_model("curation", "StudyAnswer").objects.values_list("draw__study__project", flat=True)
    job.objects.bulk_create(job(project_id=pk, kind="verdicts", exclusive=True) for pk in projects.distinct())


class Migration(migrations.Migration):

    dependencies = [
        ('curation', '0004_studies_and_referrals'),
    ]

    operations = [
        migrations.AlterField(
            model_name='referral',
            name='reason',
            field=models.CharField(choices=[('conflict', 'Conflicts'), ('unsure', 'Unsure'), ('labels', 'Labels differ'), ('study', 'Undecided in a study'), ('confirm', 'To confirm'), ('short', 'Short of judges')], max_length=8),
        ),
        migrations.AlterField(
            model_name='wordpairclaim',
            name='position',
            field=models.PositiveIntegerField(help_text='Where in the list the search for their next pair starts. Empty means at this one.', null=True),
        ),
        migrations.RunPython(settle_studies_again, migrations.RunPython.noop),
    ]
