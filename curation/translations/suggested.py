"""What a build suggests for source terms, kept beside the build.

A suggestion takes a millisecond or more, and the grid counts every cell for every page. So each is made once, by
whichever process comes first, and written to a file that the others pick up. The files go with the build.
"""

import json
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4
from weakref import WeakKeyDictionary

from curation.terms.evidence import NOTHING
from lexicon.data.candidates import open_candidates
from lexicon.models import LanguagePair
from mlcore.terms import Suggestion, TermCandidates, Translation, suggest
from mlcore.terms.storage import FOLDER

FEWEST_WORTH_A_FILE = 20


def _stored(suggestion: Suggestion) -> list[Any]:
    return [
        suggestion.uses,
        suggestion.sure,
        [(t.text, t.count, t.share, t.as_written) for t in suggestion.translations],
    ]


def _restored(stored: list[Any]) -> Suggestion:
    """Without the translations' inflections, which the grid does not show."""
    uses, sure, translations = stored
    found = [Translation(text, count, share, [], as_written) for text, count, share, as_written in translations]
    return Suggestion(uses, found, sure) if uses else NOTHING


class Suggested:
    """It does not hold the build, whose files must be free to go. Threads may share the object."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[str, Suggestion] = {}
        self._files: set[str] = set()
        self._reading = threading.Lock()

    def __contains__(self, term: str) -> bool:
        return term in self._known

    def get(self, term: str) -> Suggestion | None:
        return self._known.get(term)

    def catch_up(self) -> None:
        """Read what other processes have written."""
        with self._reading, suppress(FileNotFoundError):
            for name in {path.name for path in self._folder.glob("*.json")} - self._files:
                # A file that a power cut left short is as good as none.
                with suppress(ValueError):
                    found = json.loads((self._folder / name).read_bytes())
                    self._known.update(zip(found, map(_restored, found.values()), strict=True))
                self._files.add(name)

    def search(self, candidates: TermCandidates, terms: Iterable[str]) -> None:
        new = [term for term in dict.fromkeys(terms) if term not in self._known]
        found = dict(zip(new, map(_stored, suggest(candidates, new)), strict=True))
        self._known.update(zip(found, map(_restored, found.values()), strict=True))
        if len(found) >= FEWEST_WORTH_A_FILE:
            draft = self._folder / uuid4().hex
            self._files.add(f"{draft.name}.json")
            with suppress(FileNotFoundError):  # the build has been cleared away meanwhile
                self._folder.mkdir(exist_ok=True)
                draft.write_text(json.dumps(found, ensure_ascii=False), "utf-8")
                draft.rename(draft.with_suffix(".json"))


_opened: WeakKeyDictionary[TermCandidates, Suggested] = WeakKeyDictionary()


def open_suggested(pair: LanguagePair) -> Suggested | None:
    """None before the first build."""
    if (candidates := open_candidates(pair)) is None:
        return None
    if candidates not in _opened:
        _opened[candidates] = Suggested(candidates.build.folder / f"suggested-{FOLDER}")
    _opened[candidates].catch_up()
    return _opened[candidates]
