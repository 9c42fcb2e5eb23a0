from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("curation", "0009_pairs_required")]

    operations = [
        migrations.RenameField("storedscores", "member_ids", "members"),
        migrations.AlterField(
            "storedscores", "members", models.JSONField(help_text="The id, terms and frequency of each, in order.")
        ),
        migrations.RemoveIndex(
            model_name="candidateset",
            name="curation_ca_pair_id_4cbb6c_idx",
        ),
        migrations.AddField(
            model_name="assignment",
            name="stage",
            field=models.CharField(
                choices=[
                    ("opened", "They only looked at it, which holds no place"),
                    ("handed", "Review gave it to them"),
                    ("begun", "They have answered in it"),
                ],
                default="begun",
                max_length=6,
            ),
        ),
        migrations.AddField(
            model_name="candidateset",
            name="is_full",
            field=models.BooleanField(default=False, help_text="Derived: as many have finished it as it needs."),
        ),
        migrations.AddIndex(
            model_name="candidateset",
            index=models.Index(
                fields=["pair", "state", "is_full", "-usefulness", "id"], name="curation_ca_pair_id_0bf482_idx"
            ),
        ),
    ]
