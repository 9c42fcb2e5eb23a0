from typing import Any

from django.db import migrations

ANSWERS = {"keep": "yes", "reject": "no", "skip": "unsure"}


def move_decisions(apps: Any, editor: Any) -> None:
    """So far each project has had its terms decided in one language pair, its first."""
    pairs = apps.get_model("lexicon", "LanguagePair").objects.order_by("-pk").values_list("project", "pk")
    judgments, rows = (apps.get_model("curation", name) for name in ("Judgment", "JudgedTerm"))
    first_pair, moved, own_rows = dict(pairs), {}, {}
    for decision in apps.get_model("curation", "TermDecision").objects.order_by("pk"):
        decided = list(apps.get_model("curation", "DecidedTerm").objects.filter(decision=decision).order_by("pk"))
        person = {"project_id": decision.project_id, "user_id": decision.user_id}
        is_taken = judgments.objects.filter(**person, key=decision.key).exists()
        moved[decision.pk] = judgment = judgments.objects.create(
            **person,
            created_at=decision.created_at,
            key=f"terms {decision.key}"[:64] if is_taken else decision.key,
            subject="terms",
            answer="undo" if decision.undoes_id else ANSWERS[decided[0].answer if decided else "keep"],
            how=decision.how,
            is_ruling=any(old.overrules for old in decided),
            undoes=moved.get(decision.undoes_id),
        )
        new = []
        for old in decided:
            shared = {name: getattr(old, name) for name in ("item_id", "untranslated", "frequency")}
            source = rows(judgment=judgment, answer=ANSWERS[old.answer], text=old.source, **shared)
            target = rows(judgment=judgment, answer="yes" if old.answer == "keep" else "unsure", **shared)
            source.example, target.example = old.source_example, old.target_example
            target.text, target.pair_id = old.target, first_pair[decision.project_id]
            own_rows[old.pk] = source, target
            new += [source, target] if old.target else [source]
        rows.objects.bulk_create(new, batch_size=500)
    for item in apps.get_model("curation", "TermItem").objects.exclude(standing=None).select_related("candidate_set"):
        item.stands, target = own_rows[item.standing_id]
        item.save(update_fields=["stands"])
        if target.answer == "yes":
            keep(apps, item, target)


def keep(apps: Any, item: Any, target: Any) -> None:
    published = apps.get_model("lexicon", "ConceptPair").objects.filter(publisher=f"kept:term:{item.pk}")
    seeded = item.candidate_set
    is_its_set = (
        seeded
        and seeded.state in ("active", "merged")
        and published.filter(source__key=seeded.seed.source.key, target__key=seeded.seed.target.key).exists()
    )
    apps.get_model("curation", "KeptTranslation").objects.create(
        item=item,
        pair_id=target.pair_id,
        row=target,
        candidate_set=seeded if is_its_set else None,
        examined_in=item.examined_in,
    )


class Migration(migrations.Migration):
    dependencies = [("curation", "0012_judged_terms")]

    operations = [migrations.RunPython(move_decisions)]
