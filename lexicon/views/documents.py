"""Documents: how they pair up before their import, and their maps after it."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from lexicon.data.document_maps import Document, documents_of, map_of, text_of
from lexicon.data.resources import read_options
from lexicon.formats.documents.pairs import pair_documents
from lexicon.formats.language_codes import language_name
from lexicon.models import LanguagePair, Reading, Resource, Role
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.paging import page_of
from lexicon.views.plots import Axis, Plot
from mlcore.bitext import BitextMap, Passage
from mlcore.errors import InputError

OMISSIONS_SHOWN = 200
EXCERPT_CHARACTERS = 240
MARK_REACH = 0.08
"""How far an omission's mark reaches to each side of the map, as a share of the plot."""


def pairing_context(request: ProjectRequest, resource: Resource, target: str) -> dict[str, Any]:
    """Nothing if the files do not pair up: the preview says why."""
    if "target" not in resource.files:
        return {}
    try:
        pairing = pair_documents(resource.path("main"), resource.path("target"), read_options(resource, target))
    except InputError:
        return {}
    # A batch's folder has a name that nobody gave.
    folders = tuple(f"{name}/" for name in resource.file_names.values())
    unpaired = [name.partition("/")[2] if name.startswith(folders) else name for name in pairing.unpaired]
    return {"pairing": replace(pairing, unpaired=unpaired), "page": page_of(request, pairing.pairs)}


def _in_thousands(characters: float) -> str:
    return f"{characters / 1000:,.0f}k" if characters >= 10_000 else f"{characters:,.0f}"


def _plot(pair: LanguagePair, bitext_map: BitextMap, omissions: list[Passage]) -> Plot:
    names = {"source": language_name(pair.source), "target": language_name(pair.target)}
    width, height = bitext_map.lengths
    points = np.array(bitext_map.summary()["points"])
    plot = Plot(
        "The map: where each place in one text lies in the other",
        Axis(f"{names['source']} text, in characters", width, format=_in_thousands),
        Axis(f"{names['target']} text, in characters", height, format=_in_thousands),
    )
    for side, start, end in omissions:
        label = f"{end - start:,} characters only in the {names[side]} text"
        own = 0 if side == "source" else 1
        nearest = points[np.abs(points[:, own] - start).argmin()]
        place, length = int(nearest[1 - own]), bitext_map.lengths[1 - own]
        crossing = max(0, place - MARK_REACH * length), min(length, place + MARK_REACH * length)
        plot.add_area(label, *(((start, end), crossing) if side == "source" else (crossing, (start, end))))
    plot.add_line("Map", points.tolist())
    return plot


def _map_context(reading: Reading, document: Document) -> dict[str, Any]:
    bitext_map = map_of(reading, document)
    longest = sorted(bitext_map.omissions, key=lambda passage: passage.start - passage.end)[:OMISSIONS_SHOWN]
    omissions = []
    for side in sorted({passage.side for passage in longest}):
        text = text_of(reading, document, side)
        line, counted = 1, 0
        for _, start, end in sorted(passage for passage in longest if passage.side == side):
            line, counted = line + text.count("\n", counted, start), start
            excerpt = text[start : min(end, start + EXCERPT_CHARACTERS + 1)]
            omissions.append({"side": side, "line": line, "length": end - start, "excerpt": excerpt})
    return {"document": document, "plot": _plot(reading.pair, bitext_map, longest), "omissions": omissions}


def _reading_of(request: ProjectRequest, resource: Resource) -> Reading:
    """Documents have one target, which becomes the page's."""
    reading = resource.readings.get()
    reading.pair = request.pair = request.project.pair_of(reading)
    return reading


def maps_context(request: ProjectRequest, resource: Resource) -> dict[str, Any]:
    """The pairs, those that went worst first. A lone pair's map is shown at once."""
    reading = _reading_of(request, resource)
    documents = sorted(documents_of(reading), key=lambda document: document.coverage)
    context = {"documents": documents, "page": page_of(request, documents)}
    return context | _map_context(reading, documents[0]) if len(documents) == 1 else context


@project_view(Role.ADMIN)
def document_map(request: ProjectRequest, resource_id: int, number: int) -> HttpResponse:
    resource = get_object_or_404(request.project.resources.ready(), pk=resource_id, kind=Resource.Kind.DOCUMENTS)
    reading = _reading_of(request, resource)
    document = next((each for each in documents_of(reading) if each.number == number and not each.problem), None)
    if not document:
        raise Http404
    return render(request, "documents/document.html", {"resource": resource, **_map_context(reading, document)})
