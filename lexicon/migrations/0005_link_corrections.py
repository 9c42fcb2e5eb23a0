from django.db import migrations


def link_corrections(apps, schema_editor):
    """Only the history knew which spelling replaced which: an edit that took one term out and put one in."""
    changes = apps.get_model("lexicon", "ConceptChange").objects.filter(action="edit").order_by("pk")
    rows = apps.get_model("lexicon", "ConceptTerm").objects
    for concept, differences in changes.values_list("concept", "differences").iterator():
        terms = [each for each in differences if each[0] == "term"]
        old, new = [each for each in terms if not each[4]], [each for each in terms if not each[3]]
        if len(old) == 1 == len(new):
            side, column = ("source", 1) if old[0][1] else ("target", 2)
            own = rows.filter(concept=concept, term__side=side)
            if successor := own.filter(term__text=new[0][column]).first():
                own.filter(term__text=old[0][column], removed=True).update(corrected_to=successor.term_id)


class Migration(migrations.Migration):
    dependencies = [("lexicon", "0004_term_details")]
    operations = [migrations.RunPython(link_corrections, migrations.RunPython.noop)]
