from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("lexicon", "0010_a_pair_for_each_project")]

    operations = [
        migrations.RemoveField("project", "target"),
        migrations.RemoveField("project", "current_build"),
        migrations.RenameField("build", "project", "pair"),
        migrations.AlterField(
            "build", "pair", models.ForeignKey("lexicon.languagepair", models.CASCADE, related_name="builds")
        ),
        migrations.RemoveConstraint(
            model_name="job",
            name="exclusive_jobs_run_one_at_a_time",
        ),
        migrations.RemoveConstraint(
            model_name="term",
            name="one_row_for_a_spelling",
        ),
        migrations.RemoveIndex(
            model_name="term",
            name="lexicon_ter_project_1312e8_idx",
        ),
        migrations.AddIndex(
            model_name="term",
            index=models.Index(fields=["project", "language", "key"], name="lexicon_ter_project_62ee6c_idx"),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("exclusive", True), ("pair", None), ("state", "running")),
                fields=("project", "kind"),
                name="exclusive_jobs_run_one_at_a_time",
            ),
        ),
        migrations.AddConstraint(
            model_name="job",
            constraint=models.UniqueConstraint(
                condition=models.Q(("exclusive", True), ("state", "running")),
                fields=("pair", "kind"),
                name="exclusive_jobs_of_a_pair_too",
            ),
        ),
        migrations.AddConstraint(
            model_name="term",
            constraint=models.UniqueConstraint(fields=("project", "language", "text"), name="one_row_for_a_spelling"),
        ),
    ]
