"""A study's report and its answers as tables."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from curation.models import Study
from curation.studies.answers import later_changes
from curation.studies.asking import standing_answers
from curation.studies.reports import items_by_population

Row = Sequence[Any]
LABELS = ("V", "P", "I", "specific", "general", "both")


def _limits(estimate: dict[str, float] | None) -> Row:
    return [estimate[name] if estimate else "undefined" for name in ("value", "low", "high")]


def _defined(value: float | None) -> float | str:
    return "undefined" if value is None else value


def population_rows(report: dict[str, Any]) -> Iterator[Row]:
    counts = ("size", "drawn", "decided", "correct", "undecided")
    yield ("population", *counts, "precision", "low", "high", *LABELS)
    for each in report["populations"]:
        shares = [_defined(each["shares"][label]) if each["shares"] else None for label in LABELS]
        yield (each["title"], *(each[name] for name in counts), *_limits(each["precision"]), *shares)


def agreement_rows(report: dict[str, Any]) -> Iterator[Row]:
    yield ("question", "measure", "annotator", "other", "items", "value")
    for name, figures in report["agreement"].items():
        yield (name, "alpha", None, None, figures["items"], _defined(figures["alpha"]))
        for pair in figures["pairs"]:
            yield (name, "kappa", *pair["annotators"], pair["items"], _defined(pair["kappa"]))
        for each in figures["against_group"]:
            yield (name, "kappa against the group", each["annotator"], None, each["items"], _defined(each["kappa"]))


def context_rows(report: dict[str, Any]) -> Iterator[Row]:
    yield ("accepted", "value", "low", "high")
    for name, title in (("without", "without concordances"), ("with", "with concordances"), ("change", "change")):
        yield (title, *_limits(report["context"][name]))


def answer_rows(study: Study) -> Iterator[Row]:
    """Every standing answer, in the order of the list."""
    titles, items = defaultdict(list), items_by_population(study)
    for population in study.populations.order_by("pk"):
        for item_id in items[population.pk]:
            titles[item_id].append(population.title)
    columns = {
        "seed_source": "judgment__seed__source__text",
        "seed_target": "judgment__seed__target__text",
        "source": "draw__item__source__text",
        "target": "draw__item__target__text",
        "annotator": "judgment__user__username",
        **{name: f"judgment__{name}" for name in ("answer", "label", "specific", "general", "with_context", "comment")},
    }
    yield ("position", "populations", *columns, "changed_to")
    changes = {pk: " ".join(filter(None, [row.answer, row.judgment.label])) for pk, row in later_changes(study).items()}
    answers = standing_answers().filter(draw__study=study).order_by("draw__position", "pk")
    for pk, position, item_id, *cells in answers.values_list("pk", "draw__position", "draw__item", *columns.values()):
        shown = (int(cell) if isinstance(cell, bool) else cell for cell in cells)
        yield (position + 1, " | ".join(titles[item_id]), *shown, changes.get(pk, ""))


def sheets(study: Study, report: dict[str, Any]) -> dict[str, Any]:
    names = ("name", "seed", "drawn_at", "model", "concordances")
    facts = [(*names, "set_aside"), (*(report[name] for name in names), ", ".join(report["set_aside"]))]
    return {
        "Precision": population_rows(report),
        "Agreement": agreement_rows(report),
        **({"Context": context_rows(report)} if report["context"] else {}),
        "Answers": answer_rows(study),
        "Design": facts,
    }
