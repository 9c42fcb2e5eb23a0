from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("curation", "0013_term_decisions_as_judgments")]

    operations = [
        migrations.RemoveField("termitem", "standing"),
        migrations.RemoveField("termitem", "candidate_set"),
        migrations.RemoveField("termitem", "examined_in"),
        migrations.RenameField("termitem", "stands", "standing"),
        migrations.DeleteModel("DecidedTerm"),
        migrations.DeleteModel("TermDecision"),
    ]
