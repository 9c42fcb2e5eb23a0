from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("lexicon", "0015_every_language_alike")]

    operations = [
        migrations.RemoveField("concept", "arriving"),
        migrations.RemoveField("concept", "carried"),
        migrations.RemoveField("concept", "source_definition"),
        migrations.RemoveField("concept", "target_definition"),
        migrations.RemoveField("conceptchange", "action"),
        migrations.RemoveField("conceptchange", "created_at"),
        migrations.RemoveField("conceptchange", "file"),
        migrations.RemoveField("conceptchange", "user"),
        migrations.RemoveField("conceptpair", "brought_by"),
        migrations.RemoveField("conceptterm", "brought_by"),
        migrations.RemoveField("term", "side"),
        migrations.AlterField(
            "conceptchange",
            "change_set",
            models.ForeignKey("lexicon.changeset", models.CASCADE, related_name="changes"),
        ),
    ]
