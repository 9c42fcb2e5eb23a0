import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lexicon", "0013_a_reading_of_each_resource"),
    ]

    operations = [
        migrations.CreateModel(
            name="ChangeSet",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(blank=True, help_text="Of an author who has no account.", max_length=200)),
                (
                    "action",
                    models.CharField(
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
                            ("undo", "Taken back"),
                        ],
                        max_length=10,
                    ),
                ),
                ("file", models.CharField(blank=True, max_length=300)),
                (
                    "digest",
                    models.CharField(
                        blank=True, help_text="Of an imported file's entries, if all were taken.", max_length=64
                    ),
                ),
                (
                    "finished",
                    models.BooleanField(default=True, help_text="An import is stored in several transactions."),
                ),
                ("reversible", models.BooleanField(default=True, help_text="Its changes hold enough to take it back.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="TermBase",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="lexicon.project",
                    ),
                ),
                ("revision", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.AddField(
            model_name="concept",
            name="approved",
            field=models.BooleanField(default=True, help_text="Not all of its terms are only proposed."),
        ),
        migrations.AddField(
            model_name="concept",
            name="changed_in",
            field=models.PositiveBigIntegerField(default=0, help_text="The term base's revision at its last change."),
        ),
        migrations.AddField(
            model_name="concept",
            name="extras",
            field=models.JSONField(blank=True, default=list, help_text="Imported fields with no column."),
        ),
        migrations.AddField(
            model_name="concept",
            name="languages",
            field=models.JSONField(
                blank=True, default=dict, help_text="By code, each language's definition and extras."
            ),
        ),
        migrations.AddField(
            model_name="concept",
            name="proposed_definitions",
            field=models.JSONField(blank=True, default=dict, help_text="By key, open or decided."),
        ),
        migrations.AddField(
            model_name="concept",
            name="searched",
            field=models.TextField(blank=True, help_text="Its definitions in every language, without case."),
        ),
        migrations.AddField(
            model_name="conceptchange",
            name="patch",
            field=models.JSONField(
                blank=True, default=dict, help_text="The rows before and after, for taking it back."
            ),
        ),
        migrations.AddField(
            model_name="conceptpair",
            name="offers",
            field=models.JSONField(
                blank=True, default=dict, help_text="Details that last as long as it does, by side."
            ),
        ),
        migrations.AddField(
            model_name="conceptterm",
            name="approved",
            field=models.BooleanField(
                default=True, help_text="Otherwise it is only proposed, with the status asked for."
            ),
        ),
        migrations.AddField(
            model_name="conceptterm",
            name="no_machine_translation",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="conceptterm",
            name="proposed_as",
            field=models.CharField(
                blank=True, choices=[("person", "Person"), ("corpus", "Corpus"), ("program", "Program")], max_length=7
            ),
        ),
        migrations.AddField(
            model_name="conceptterm",
            name="proposed_by",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="conceptterm",
            name="proposed_status",
            field=models.CharField(
                blank=True,
                choices=[("preferred", "Preferred"), ("admitted", "Admitted"), ("deprecated", "Deprecated")],
                help_text="For an approved term.",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="conceptterm",
            name="reason",
            field=models.TextField(blank=True, help_text="Why it was proposed."),
        ),
        migrations.AddField(
            model_name="conceptterm",
            name="replaces",
            field=models.ForeignKey(
                blank=True,
                help_text="What it is proposed instead of.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="lexicon.term",
            ),
        ),
        migrations.AddField(
            model_name="conceptterm",
            name="vouched",
            field=models.BooleanField(default=False, help_text="An approver gave its status, or removed it."),
        ),
        migrations.AddField(
            model_name="project",
            name="needs_approval",
            field=models.BooleanField(default=False, help_text="What members keep, type or import waits for it."),
        ),
        migrations.AddField(
            model_name="resource",
            name="toggled",
            field=models.JSONField(
                blank=True, default=list, help_text="Of a glossary: the changes whose ticks were reversed."
            ),
        ),
        migrations.AddField(
            model_name="snapshot",
            name="languages",
            field=models.JSONField(default=list, help_text="The project's at the time, the source first."),
        ),
        migrations.AlterField(
            model_name="conceptchange",
            name="differences",
            field=models.JSONField(blank=True, default=list, help_text="In words, for people."),
        ),
        migrations.AlterField(
            model_name="conceptpair",
            name="edited",
            field=models.BooleanField(default=False, help_text="A person placed it, so it outlasts its publisher."),
        ),
        migrations.AlterField(
            model_name="conceptpair",
            name="target",
            field=models.ForeignKey(
                blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="lexicon.term"
            ),
        ),
        migrations.AddIndex(
            model_name="concept",
            index=models.Index(fields=["project", "changed_in"], name="lexicon_con_project_5ee18c_idx"),
        ),
        migrations.AddField(
            model_name="changeset",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="change_sets", to="lexicon.project"
            ),
        ),
        migrations.AddField(
            model_name="changeset",
            name="resource",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="change_sets",
                to="lexicon.resource",
            ),
        ),
        migrations.AddField(
            model_name="changeset",
            name="undone_by",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="undoes",
                to="lexicon.changeset",
            ),
        ),
        migrations.AddField(
            model_name="changeset",
            name="user",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="conceptchange",
            name="change_set",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="changes", to="lexicon.changeset"
            ),
        ),
    ]
