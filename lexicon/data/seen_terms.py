"""Which term candidates came with the latest data, and were in no build before it."""

from pathlib import Path
from uuid import uuid4

import numpy as np
from django.db.models import Max

from lexicon.models import Build, LanguagePair, Project

FOLDER = "seen-terms"
FROM_THE_START = 0

_newest: dict[int, tuple[list[tuple[str, int]], np.ndarray]] = {}


def _path(pair: LanguagePair) -> Path:
    """One for each pair, since languages are built side by side."""
    return pair.project.folder / FOLDER / f"{pair.pk}.npy"


def _earliest(parts: list[np.ndarray]) -> np.ndarray:
    """Each part has a row of hashes, and a row of the deliveries that they came with."""
    seen = np.concatenate(parts, axis=1)
    seen = seen[:, np.argsort(seen[1], kind="stable")]
    return seen[:, np.unique(seen[0], return_index=True)[1]]


def is_remembered(pair: LanguagePair) -> bool:
    return _path(pair).exists()


def delivery_of(build: Build) -> int:
    """Files added with no build between them are one delivery, numbered after the last build before them."""
    project = build.pair.project
    added = project.resources.filter(pk__in=build.inputs["resources"]).aggregate(last=Max("created_at"))["last"]
    earlier = Build.objects.filter(pair__project=project, finished_at__lt=added)
    return earlier.aggregate(last=Max("pk"))["last"] or FROM_THE_START


def remember(pair: LanguagePair, hashes: np.ndarray, delivery: int = FROM_THE_START) -> None:
    path = _path(pair)
    parts = [np.stack([hashes.astype(np.uint64), np.full(len(hashes), delivery, np.uint64)])]
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f"{uuid4().hex}.part")
    with draft.open("wb") as file:
        np.save(file, _earliest([np.load(path), *parts] if path.exists() else parts))
    draft.replace(path)


def new_hashes(project: Project) -> np.ndarray:
    """To compare with `hashes` of the candidates. Empty until data has been added to a project that was built."""
    paths = [path for pair in project.all_pairs() if (path := _path(pair)).exists()]
    stamp = [(str(path), path.stat().st_mtime_ns) for path in paths]
    if project.pk not in _newest or _newest[project.pk][0] != stamp:
        hashes, deliveries = _earliest([np.zeros((2, 0), np.uint64), *map(np.load, paths)])
        _newest[project.pk] = stamp, hashes[deliveries == deliveries.max(initial=FROM_THE_START + 1)]
    return _newest[project.pk][1]
