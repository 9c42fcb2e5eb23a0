"""The Word pairs screen: the induced lexicon, and for admins its cut-off and filters."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation.models import Item, Judgment, ReviewPolicy
from curation.word_pairs.induction import can_induce, choose_word_pairs, is_out_of_date, start_induction
from curation.word_pairs.ranked import FILTERS, Selection, open_selection, require_selection
from curation.word_pairs.variants import items_among, spelling
from curation.word_pairs.views.cut_off import BY_RECALL, ChoiceForm, cut_off_context
from lexicon.models import Job, Role
from lexicon.views.access import ProjectRequest, go_back, project_view
from lexicon.views.paging import page_of
from mlcore.bitext import WordPair
from mlcore.errors import InputError

LISTS = {"": "To validate", "filtered": "Filtered out", "all": "All induced"}


class Row(NamedTuple):
    source: str
    target: str
    entry: WordPair
    item: Item | None
    own: Judgment | None
    hidden_by: list[str]


def _listed(request: ProjectRequest, selection: Selection, shown: str) -> list[int]:
    ranked, numbers = selection.ranked, selection.numbers
    if shown == "all":
        numbers = ranked.select(0, [])
    elif shown == "filtered":
        reached = ranked.select(selection.cut_off, [])
        numbers = reached[~np.isin(reached, numbers)]
    if not (text := request.GET.get("q", "").strip()):
        return numbers.tolist()
    (source, target), entries = request.pair.pair_key(text, text), ranked.lexicon.entries
    return [
        number for number in numbers.tolist() if source in entries[number].source or target in entries[number].target
    ]


def _rows(request: ProjectRequest, selection: Selection, numbers: Sequence[int]) -> list[Row]:
    _project, ranked = request.project, selection.ranked
    entries = [ranked.lexicon.entries[number] for number in numbers]
    items = {item.pair_key: item for item in items_among(request.pair, entries).with_terms()}
    own = request.user.answers.filter(item__in=items.values()).select_related("judgment")
    judgments = {answer.item_id: answer.judgment for answer in own}
    rows = []
    for number, entry in zip(numbers, entries, strict=True):
        item = items.get(entry[:2])
        rows.append(
            Row(
                source=item.source.text if item else spelling(request.pair, "source", entry.source),
                target=item.target.text if item else spelling(request.pair, "target", entry.target),
                entry=entry,
                item=item,
                own=judgments.get(item.pk) if item else None,
                hidden_by=[FILTERS[name].title for name in selection.filters if ranked.hidden_by[name][number]],
            )
        )
    return rows


def _list_context(request: ProjectRequest, selection: Selection) -> dict[str, Any]:
    project, is_reviewer = request.project, request.role.includes(Role.REVIEWER)
    shown = request.GET.get("show", "") if is_reviewer else ""
    page = page_of(request, _listed(request, selection, shown))
    word_pairs = request.pair.items.filter(candidate_set=None)
    context = {
        "settings": selection.settings,
        "page": page,
        "rows": _rows(request, selection, list(page)),
        "shown": shown,
        "answered": word_pairs.filter(answers__user=request.user).count(),
        "shows_scores": is_reviewer or not ReviewPolicy.of(project).blind,
    }
    if is_reviewer:
        context |= {"lists": LISTS, "verdicts": dict(word_pairs.values_list("verdict").annotate(Count("pk")))}
    if request.role == Role.ADMIN:
        context |= {"is_out_of_date": is_out_of_date(selection.settings), **cut_off_context(selection)}
    return context


@project_view(Role.ANNOTATOR)
def word_pairs(request: ProjectRequest) -> HttpResponse:
    project, selection = request.project, open_selection(request.pair)
    latest = request.pair.jobs.filter(kind="induce").order_by("-pk").first()
    awaited = ["import", "induce"] if request.pair.current_build else ["import", "induce", "build"]
    running = list(project.jobs.unfinished().filter(kind__in=awaited).order_by("pk"))
    context = {
        "running": running,
        "failed": latest if latest and latest.state == Job.State.FAILED else None,
        "can_induce": can_induce(request.pair),
        "kept": 0 if selection is None else len(selection),
    }
    if selection is not None and not running:
        context |= _list_context(request, selection)
    return render(request, "word_pairs/word_pairs.html", context)


@project_view(Role.ADMIN, "POST")
def induce(request: ProjectRequest) -> HttpResponse:
    start_induction(request.pair, request.user)
    return redirect("word-pairs", request.project.slug)


@project_view(Role.ADMIN, "POST")
def choose(request: ProjectRequest) -> HttpResponse:
    form = ChoiceForm(request.POST)
    if not form.is_valid():
        raise InputError("Choose a plateau, or give the recall as a number from 1 to 100.")
    chosen, plateau, recall = form.cleaned_data, require_selection(request.pair).settings.plateau, None
    if chosen["cut_off"] == BY_RECALL:
        recall = (chosen["recall"] or 0) / 100
    else:
        plateau = int(chosen["cut_off"])
    choose_word_pairs(request.pair, plateau=plateau, recall=recall, filter_names=chosen["filters"])
    return go_back(request)
