from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("curation", "0006_term_decisions"), ("lexicon", "0010_a_pair_for_each_project")]

    operations = [
        migrations.AddField(
            "candidateset",
            "pair",
            models.ForeignKey(
                "lexicon.languagepair", models.CASCADE, related_name="sets", null=True, blank=True, db_index=False
            ),
        ),
        migrations.AddField(
            "item",
            "pair",
            models.ForeignKey(
                "lexicon.languagepair", models.CASCADE, related_name="items", null=True, blank=True, db_index=False
            ),
        ),
        migrations.AddField(
            "study",
            "pair",
            models.ForeignKey("lexicon.languagepair", models.CASCADE, related_name="studies", null=True, blank=True),
        ),
        migrations.AddField("classifier", "in_use", models.BooleanField(default=False)),
    ]
