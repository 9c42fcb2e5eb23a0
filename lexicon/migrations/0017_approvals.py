from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lexicon", "0016_no_carried_languages"),
    ]

    operations = [
        migrations.AlterField(
            model_name="changeset",
            name="action",
            field=models.CharField(
                choices=[
                    ("create", "Added by hand"),
                    ("edit", "Edited"),
                    ("import", "Imported"),
                    ("merge", "Merged"),
                    ("merge-sets", "Merged with its set"),
                    ("unmerge", "Merge undone"),
                    ("split", "Split"),
                    ("move", "Term moved"),
                    ("delete", "Deleted"),
                    ("restore", "Restored"),
                    ("propose", "Proposed"),
                    ("approve", "Approved"),
                    ("change", "Changed on approval"),
                    ("reject", "Rejected"),
                    ("pass-on", "Passed on for approval"),
                    ("undo", "Taken back"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="conceptterm",
            name="proposed_as",
            field=models.CharField(
                blank=True,
                choices=[("team", "Team"), ("person", "Person"), ("corpus", "Corpus"), ("program", "Program")],
                max_length=7,
            ),
        ),
    ]
