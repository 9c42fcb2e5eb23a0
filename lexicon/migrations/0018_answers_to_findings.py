import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


def about_a_finding(related_name: str, **options: bool) -> list[tuple[str, models.Field]]:
    return [
        ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
        ("fingerprint", models.CharField(max_length=16)),
        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
        ("pair", of_pair(related_name, **options)),
        (
            "user",
            models.ForeignKey(
                settings.AUTH_USER_MODEL, django.db.models.deletion.PROTECT, blank=True, null=True, related_name="+"
            ),
        ),
    ]


def of_pair(related_name: str, **options: bool) -> models.ForeignKey:
    return models.ForeignKey(
        "lexicon.languagepair", django.db.models.deletion.CASCADE, related_name=related_name, **options
    )


class Migration(migrations.Migration):
    dependencies = [("lexicon", "0017_approvals")]

    operations = [
        # A stored project's pair has the project's own id.
        migrations.RemoveConstraint("dismissal", "a_finding_is_dismissed_once"),
        migrations.RenameField("dismissal", "project", "pair"),
        migrations.AlterField("dismissal", "pair", of_pair("dismissals", db_index=False)),
        migrations.AddConstraint(
            "dismissal", models.UniqueConstraint(fields=("pair", "fingerprint"), name="a_finding_is_dismissed_once")
        ),
        migrations.CreateModel(
            "Replacement",
            [
                *about_a_finding("replacements", db_index=False),
                (
                    "edits",
                    models.JSONField(help_text="Each is a start and an end in the translation, and the new words."),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("pair", "fingerprint"), name="a_finding_is_mended_once")
                ]
            },
        ),
        migrations.CreateModel("FindingComment", [*about_a_finding("finding_comments"), ("text", models.TextField())]),
    ]
