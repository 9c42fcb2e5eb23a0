from django.db import migrations

from mlcore.languages import get_language


def recompute_turkish_keys(apps, schema_editor):
    """Keys used to lower İ and I as English does. Nothing refers to a term by its key, so no work is touched."""
    Term = apps.get_model("lexicon", "Term")
    for side in ("source", "target"):
        terms = Term.objects.filter(side=side, **{f"project__{side}__iregex": "^(tr|az)($|[-_])"})
        rows = terms.values_list("pk", "text", "key", f"project__{side}")
        stale = [Term(pk=pk, key=key) for pk, text, old, code in rows if (key := get_language(code).key(text)) != old]
        Term.objects.bulk_update(stale, ["key"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("lexicon", "0007_deleted_projects")]

    operations = [migrations.RunPython(recompute_turkish_keys, migrations.RunPython.noop)]
