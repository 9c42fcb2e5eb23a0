"""Calling a language by another variety's code, such as pt-BR for pt. All the work in it stays as it is."""

import gzip
import json
from typing import Any

from django.db.models import Model, QuerySet

from lexicon.data.builds import close_build
from lexicon.database.batches import batches
from lexicon.formats.language_codes import language_name
from lexicon.models import Concept, ConceptChange, ConceptTerm, Project, Resource
from lexicon.projects.dependents import rows_of
from lexicon.termbase.revisions import lock_term_base
from lexicon.termbase.rows import SPELT
from lexicon.termbase.spellings import recompute_keys
from mlcore.errors import InputError

NAMING_LANGUAGES = ("language", "languages", "code", "targets")
"""The fields and JSON keys under which a language's code is stored."""
HOLDING_CODES: dict[type[Model], tuple[str, ...]] = {
    Concept: ("edited_fields", "proposed_definitions"),
    ConceptChange: ("patch", "differences"),
    Resource: ("options", "report"),
}


def _relabelled(value: Any, name: str, old: str, new: str) -> Any:
    """`name` is that of the field or key which holds the value."""

    def code(text: str) -> str:
        if name in NAMING_LANGUAGES and text == old:
            return new
        return text.removesuffix(old) + new if text.endswith((f"definition:{old}", f"extras:{old}")) else text

    if isinstance(value, dict):
        return {code(key): _relabelled(part, key, old, new) for key, part in value.items()}
    if isinstance(value, list) and name in SPELT:
        return [new, *value[1:]] if value[:1] == [old] else value
    if isinstance(value, list) and name == "differences":
        return [[*row[:-1], new] if row[-1] == old else row for row in value]
    if isinstance(value, list):
        return [_relabelled(part, name, old, new) for part in value]
    return code(value) if isinstance(value, str) and name in (*NAMING_LANGUAGES, "edited_fields") else value


def _relabel_rows(rows: QuerySet, field: str, old: str, new: str) -> None:
    every = rows.model._base_manager
    for batch in batches(list(rows.values_list("pk", flat=True))):
        for pk, value in every.filter(pk__in=batch).values_list("pk", field):
            if (changed := _relabelled(value, field, old, new)) != value:
                every.filter(pk=pk).update(**{field: changed})


def _relabel_snapshots(project: Project, old: str, new: str) -> None:
    """Otherwise a comparison would list every term of the language as changed."""
    for snapshot in project.snapshots.iterator(1):
        lines = (line.split(b"\t", 1) for line in gzip.decompress(snapshot.content).splitlines())
        records = ((stamp, _relabelled(json.loads(record), "", old, new)) for stamp, record in lines)
        content = b"".join(
            b"%s\t%s\n" % (stamp, json.dumps(each, ensure_ascii=False).encode()) for stamp, each in records
        )
        project.snapshots.filter(pk=snapshot.pk).update(content=gzip.compress(content, 6))


def relabel_language(project: Project, old: str, new: str) -> None:
    """Under `hold_alone`. The builds that it concerns become due."""
    if ConceptTerm.objects.filter(term__project=project, term__language=new).exists():
        raise InputError(
            f"The term base has terms in both {language_name(old)} and {language_name(new)}. "
            f"Add {language_name(new)} as a language, and retire the other."
        )
    project.terms.filter(language=new).delete()
    for pair in project.all_pairs():
        if (build := pair.current_build) and old in (pair.source, pair.target):
            close_build(pair)
            build.inputs.setdefault("languages", [pair.source, pair.target])
            build.save(update_fields=["inputs"])
    for table, rows in rows_of(project).items():
        fields = {field.name for field in table._meta.local_fields}
        if "language" in fields:
            rows.filter(language=old).update(language=new)
        for field in fields.intersection(("languages", *HOLDING_CODES.get(table, ()))):
            _relabel_rows(rows, field, old, new)
    _relabel_snapshots(project, old, new)
    project.pairs.filter(target=old).update(target=new)
    Project.objects.filter(pk=project.pk, source=old).update(source=new)
    project.concepts.update(changed_in=lock_term_base(project))
    recompute_keys(project)
    project.refresh_from_db()
