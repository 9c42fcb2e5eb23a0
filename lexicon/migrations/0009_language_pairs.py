from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("lexicon", "0008_turkish_keys")]

    operations = [
        migrations.CreateModel(
            "LanguagePair",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("project", models.ForeignKey("lexicon.project", models.CASCADE, related_name="pairs", db_index=False)),
                ("target", models.CharField("target language", max_length=35)),
                (
                    "current_build",
                    models.ForeignKey("lexicon.build", models.SET_NULL, null=True, blank=True, related_name="+"),
                ),
                (
                    "retired_at",
                    models.DateTimeField(null=True, blank=True, help_text="Its records stay, but nobody is asked."),
                ),
            ],
            {"constraints": [models.UniqueConstraint(fields=("project", "target"), name="a_target_stands_once")]},
        ),
        migrations.AddField(
            "job",
            "pair",
            models.ForeignKey("lexicon.languagepair", models.CASCADE, related_name="jobs", null=True, blank=True),
        ),
        migrations.AddField("term", "language", models.CharField(max_length=35, default=""), preserve_default=False),
    ]
