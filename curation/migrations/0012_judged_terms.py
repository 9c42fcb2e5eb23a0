from django.db import migrations, models

ANSWERS = [("yes", "Yes"), ("no", "No"), ("unsure", "Unsure"), ("undo", "Undo")]
SUBJECTS = [("pairs", "members of a set, or a word pair"), ("terms", "Terms"), ("translations", "Translations")]
OPTIONAL = {"null": True, "blank": True}


def id_field() -> models.BigAutoField:
    return models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


class Migration(migrations.Migration):
    dependencies = [("curation", "0011_full_sets"), ("lexicon", "0016_no_carried_languages")]

    operations = [
        migrations.AddField("judgment", "subject", models.CharField(max_length=12, choices=SUBJECTS, default="pairs")),
        migrations.CreateModel(
            "JudgedTerm",
            [
                ("id", id_field()),
                ("judgment", models.ForeignKey("curation.judgment", models.PROTECT, related_name="terms")),
                ("item", models.ForeignKey("curation.termitem", models.PROTECT, related_name="rows")),
                (
                    "pair",
                    models.ForeignKey(
                        "lexicon.languagepair", models.PROTECT, related_name="+", db_index=False, **OPTIONAL
                    ),
                ),
                ("answer", models.CharField(max_length=6, choices=ANSWERS)),
                ("text", models.CharField(max_length=300, blank=True, help_text="As the person left it.")),
                ("untranslated", models.BooleanField(default=False, help_text="The term is not to be translated.")),
                ("frequency", models.PositiveIntegerField(**OPTIONAL)),
                ("example", models.TextField(blank=True)),
                (
                    "source_example",
                    models.TextField(blank=True, help_text="The other half of a translation's example."),
                ),
                ("definition", models.TextField(blank=True)),
                (
                    "change_set",
                    models.ForeignKey(
                        "lexicon.changeset",
                        models.PROTECT,
                        related_name="+",
                        help_text="What it removed or restored.",
                        **OPTIONAL,
                    ),
                ),
            ],
            options={"indexes": [models.Index(fields=["pair", "answer"], name="judged_terms_of_a_pair")]},
        ),
        migrations.CreateModel(
            "KeptTranslation",
            [
                ("id", id_field()),
                (
                    "item",
                    models.ForeignKey("curation.termitem", models.CASCADE, related_name="translations", db_index=False),
                ),
                ("pair", models.ForeignKey("lexicon.languagepair", models.CASCADE, related_name="kept_translations")),
                ("row", models.ForeignKey("curation.judgedterm", models.CASCADE, related_name="+")),
                (
                    "candidate_set",
                    models.ForeignKey(
                        "curation.candidateset", models.SET_NULL, related_name="kept_translations", **OPTIONAL
                    ),
                ),
                (
                    "examined_in",
                    models.PositiveBigIntegerField(default=0, help_text="The build last searched for its synonyms."),
                ),
            ],
            options={"constraints": [models.UniqueConstraint(fields=["item", "pair"], name="one_kept_translation")]},
        ),
        migrations.AddField(
            "termitem",
            "stands",
            models.ForeignKey(
                "curation.judgedterm",
                models.SET_NULL,
                related_name="+",
                help_text="Derived: on the term itself.",
                **OPTIONAL,
            ),
        ),
    ]
