from typing import Any

from django.db import migrations


def name_the_pairs(apps: Any, editor: Any) -> None:
    """A stored project's pair has the project's own id."""
    for job in apps.get_model("lexicon", "Job").objects.filter(kind="consistency", state="done"):
        figures = {name: job.result.get(name, 0) for name in ("segments", "concepts", "concepts_used")}
        builds = {str(job.project_id): job.result["build"]} if "build" in job.result else {}
        job.result |= {"pairs": {str(job.project_id): figures}, "builds": builds}
        job.save(update_fields=["result"])


class Migration(migrations.Migration):
    dependencies = [("lexicon", "0018_answers_to_findings")]

    operations = [migrations.RunPython(name_the_pairs)]
