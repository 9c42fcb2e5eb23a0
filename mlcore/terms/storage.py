"""Where a build keeps its term candidates."""

import os
import shutil
from pathlib import Path
from uuid import uuid4
from weakref import WeakValueDictionary

from mlcore.build import Build
from mlcore.progress import Progress, silent
from mlcore.terms.candidates import TermCandidates
from mlcore.terms.entries import Pairs

FOLDER = "candidates-3"
"""Its number rises with a change of format or of entry keys, so that older candidates are made again."""

_in_use: WeakValueDictionary[Path, TermCandidates] = WeakValueDictionary()


def has_candidates(build: Build) -> bool:
    return (build.folder / FOLDER).exists()


def candidates_of(
    build: Build, *, general: Pairs = (), known: Pairs = (), progress: Progress = silent
) -> TermCandidates:
    """A build's candidates. The first call makes them, from the build and from two lists of (source, target):
    `general`, everyday sentences, and `known`, term pairs that people vouch for."""
    if not has_candidates(build):
        from mlcore.terms.mining import write_candidates  # most processes only read

        draft = build.folder / f"draft-{FOLDER}-{uuid4().hex}"
        try:
            draft.mkdir()
            write_candidates(build, draft, general, known, progress)
            for path in draft.iterdir():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
            draft.rename(build.folder / FOLDER)
        except OSError:
            if not has_candidates(build):  # of two processes, the first to finish wins
                raise
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    opened = _in_use.get(build.folder)
    if opened is None or opened.build is not build:
        opened = _in_use[build.folder] = TermCandidates(build, build.folder / FOLDER)
    return opened
