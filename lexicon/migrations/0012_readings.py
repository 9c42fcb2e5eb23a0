from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("lexicon", "0011_builds_of_pairs")]

    operations = [
        migrations.AddField(
            "project",
            "epoch",
            models.PositiveIntegerField(default=0, help_text="Rises when work in flight must not be stored."),
        ),
        migrations.AddField(
            "membership",
            "languages",
            models.JSONField(default=list, blank=True, help_text="The targets that they work in. Empty means all."),
        ),
        migrations.CreateModel(
            "Reading",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "resource",
                    models.ForeignKey("lexicon.resource", models.CASCADE, related_name="readings", db_index=False),
                ),
                ("pair", models.ForeignKey("lexicon.languagepair", models.CASCADE, related_name="readings")),
                ("place", models.CharField(max_length=60, blank=True, help_text="Its folder, within the resource's.")),
            ],
            {"constraints": [models.UniqueConstraint(fields=("resource", "pair"), name="one_reading_for_a_language")]},
        ),
    ]
