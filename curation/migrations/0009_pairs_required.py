from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("curation", "0008_work_in_pairs")]

    operations = [
        migrations.AlterField(
            "candidateset",
            "pair",
            models.ForeignKey("lexicon.languagepair", models.CASCADE, related_name="sets", db_index=False),
        ),
        migrations.AlterField(
            "item",
            "pair",
            models.ForeignKey("lexicon.languagepair", models.CASCADE, related_name="items", db_index=False),
        ),
        migrations.AlterField(
            "study", "pair", models.ForeignKey("lexicon.languagepair", models.CASCADE, related_name="studies")
        ),
        migrations.RemoveField("reviewpolicy", "classifier"),
        migrations.RemoveConstraint("classifier", "classifier_numbers_are_unique"),
        migrations.RenameField("classifier", "project", "pair"),
        migrations.AlterField(
            "classifier", "pair", models.ForeignKey("lexicon.languagepair", models.CASCADE, related_name="classifiers")
        ),
        migrations.RemoveConstraint("wordpairclaim", "one_word_pair_at_a_time"),
        migrations.RenameField("wordpairclaim", "project", "pair"),
        migrations.AlterField(
            "wordpairclaim",
            "pair",
            models.ForeignKey("lexicon.languagepair", models.CASCADE, related_name="word_pair_claims", db_index=False),
        ),
        migrations.RenameField("wordpairlist", "project", "pair"),
        migrations.AlterField(
            "wordpairlist",
            "pair",
            models.OneToOneField(
                "lexicon.languagepair", models.CASCADE, related_name="word_pair_list", primary_key=True, serialize=False
            ),
        ),
        migrations.RemoveIndex(
            model_name="candidateset",
            name="curation_ca_project_19fd5b_idx",
        ),
        migrations.AddIndex(
            model_name="candidateset",
            index=models.Index(fields=["pair", "state", "-usefulness"], name="curation_ca_pair_id_4cbb6c_idx"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["pair", "verdict"], name="curation_it_pair_id_4bc84a_idx"),
        ),
        migrations.AddConstraint(
            model_name="classifier",
            constraint=models.UniqueConstraint(fields=("pair", "number"), name="classifier_numbers_are_unique"),
        ),
        migrations.AddConstraint(
            model_name="classifier",
            constraint=models.UniqueConstraint(
                condition=models.Q(("in_use", True)), fields=("pair",), name="one_classifier_in_use"
            ),
        ),
        migrations.AddConstraint(
            model_name="wordpairclaim",
            constraint=models.UniqueConstraint(fields=("pair", "user"), name="one_word_pair_at_a_time"),
        ),
    ]
