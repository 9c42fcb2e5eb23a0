"""Mending a delivery: an XLIFF, PO or TMX file, or a zip archive with such files.

Nothing here knows which element is a translation. A copy with a number after each run of text goes through the usual
reader, whose translations then name the runs that they came from. The mended file is read again before it is given out.
"""

import re
import shutil
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lexicon.formats import limits
from lexicon.formats.archives import members, open_archive
from lexicon.formats.detection import XML_SUFFIXES, detect_format
from lexicon.formats.files import InputFile
from lexicon.formats.localisation.gettext import catalogue_messages
from lexicon.formats.markup import plain_text
from lexicon.formats.memories.tmx import tmx_messages
from lexicon.formats.memories.xliff import xliff_messages
from lexicon.formats.mending.documents import CannotMend, Document, Splice
from lexicon.formats.mending.runs import Run, po_runs, xml_runs
from lexicon.formats.records import Message, ReadOptions, Report
from mlcore.consistency.replacements import Edit, edited
from mlcore.errors import InputError
from mlcore.languages.keys import letters_key

FORMATS = {"xliff": (xliff_messages, xml_runs), "tmx": (tmx_messages, xml_runs), "po": (catalogue_messages, po_runs)}
SUFFIXES = (*XML_SUFFIXES, ".po", ".xml")
# Unicode keeps these for a program's own use, so no text has them.
TO_MARK = str.maketrans("0123456789", "".join(map(chr, range(0xFDD0, 0xFDDA))))
FROM_MARK = {mark: digit for digit, mark in TO_MARK.items()}
MARK, MARK_END = re.compile("([\ufdd0-\ufdd9]+)\ufdda"), "\ufdda"

OTHER_FORMAT = "Only translations in XLIFF, PO and TMX files are mended."
OVERLAPS = "Another replacement changes the same words."
READS_OTHERWISE = "The translation would not read as it should after this change."

Reader = Callable[[Path, ReadOptions], Iterable[Message]]
Identity = tuple[str, str, str, str, str, int]


class Outcome(NamedTuple):
    message: Message
    edit: Edit
    left_because: str
    """Empty if the edit was made."""


def can_be_mended(path: Path, options: ReadOptions) -> bool:
    return detect_format(InputFile.at(path), options) in (*FORMATS, "zip")


def mended_name(path: Path) -> str:
    return path.name.removesuffix(".gz")


def mend(
    path: Path, options: ReadOptions, read: Reader, edits_of: Callable[[Message], Sequence[Edit]], output: Path
) -> list[Outcome]:
    """Writes the file with the edits that can be made. `read` gives its translations as the check saw them."""
    with ExitStack() as stack:
        package = _Package(path, options, stack)
        copy = Path(stack.enter_context(tempfile.TemporaryDirectory()), mended_name(path))
        package.write(copy, {})
        before = _identified(read(copy, options))
        wanted = {identity: sorted(set(edits)) for identity, each in before.items() if (edits := edits_of(each))}
        plans = _plans(package, before, wanted, _runs_by_identity(package, copy, read) if wanted else {})
        for _ in range(2):
            package.write(copy, package.spliced(each for plan in plans.values() for each in plan.splices))
            if not (misread := _misread(before, _identified(read(copy, options)), plans) if wanted else []):
                shutil.move(copy, output)
                return [outcome for plan in plans.values() for outcome in plan.outcomes]
            for identity in set(misread) & set(plans):
                left = [
                    each._replace(left_because=each.left_because or READS_OTHERWISE)
                    for each in plans[identity].outcomes
                ]
                plans[identity] = _Plan(left, [])
    raise InputError(f"{path.name} cannot be mended without changing other text. Make the changes in your editor.")


class _Package:
    def __init__(self, path: Path, options: ReadOptions, stack: ExitStack) -> None:
        file, most = InputFile.at(path), limits.MENDED_BYTES
        self.archive: zipfile.ZipFile | None = None
        self.files = {"": file}
        if detect_format(file, options) == "zip":
            self.archive = stack.enter_context(open_archive(file, most))
            self.files = members(file, self.archive)
        self.documents: dict[str, Document] = {}
        self.runs: list[tuple[str, Run]] = []
        self.options = options
        for name, inner in self.files.items():
            is_candidate = not self.archive or (inner.suffix in SUFFIXES and inner.size and not inner.gzipped)
            if is_candidate and (found := detect_format(inner, options)) in FORMATS:
                (messages, runs_of), report, data = FORMATS[found], Report(), inner.read_all(most)
                next(iter(messages(inner, options, report)), None)  # which settles the encoding
                self.documents[name] = Document(data, report.encoding)
                self.runs += ((name, run) for run in runs_of(self.documents[name].text))
        if not self.documents:
            raise InputError(OTHER_FORMAT)

    def marked(self) -> dict[str, bytes]:
        """In UTF-8, with each run's number after it."""
        parts: dict[str, list[str]] = {name: [] for name in self.documents}
        done = dict.fromkeys(self.documents, 0)
        for number, (name, run) in enumerate(self.runs):
            parts[name] += [self.documents[name].text[done[name] : run.end], str(number).translate(TO_MARK), MARK_END]
            done[name] = run.end
        return {
            name: "".join([*parts[name], each.text[done[name] :]]).encode() for name, each in self.documents.items()
        }

    def spliced(self, splices: Iterable[tuple[str, Splice]]) -> dict[str, bytes]:
        by_file: dict[str, list[Splice]] = {}
        for name, splice in splices:
            by_file.setdefault(name, []).append(splice)
        return {name: self.documents[name].spliced(own) for name, own in by_file.items()}

    def write(self, path: Path, changed: Mapping[str, bytes], *, only_those: bool = False) -> None:
        if not self.archive:
            path.write_bytes(changed.get("", self.documents[""].data))
            return
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name in changed if only_those else self.files:
                with self.files[name].open_packed() as stream:
                    archive.writestr(name, changed[name] if name in changed else stream.read())


class _Plan(NamedTuple):
    """For one translation."""

    outcomes: list[Outcome]
    splices: list[tuple[str, Splice]]


def _identified(messages: Iterable[Message]) -> dict[Identity, Message]:
    """By what neither a mark nor an edit changes. A unit's id alone may be repeated."""
    seen: Counter[tuple[str, str, str, str, str]] = Counter()
    found = {}
    for each in messages:
        key = (each.file, each.language, each.unit, each.form, letters_key(each.source))
        seen[key] += 1
        found[*key, seen[key]] = each
    return found


def _runs_by_identity(package: _Package, copy: Path, read: Reader) -> dict[Identity, list[tuple[str, Run]]]:
    package.write(copy, package.marked(), only_those=True)
    return {
        identity: [package.runs[int(mark.translate(FROM_MARK))] for mark in MARK.findall(message.target)]
        for identity, message in _identified(read(copy, replace(package.options, encoding="utf-8"))).items()
    }


def _plans(
    package: _Package,
    messages: Mapping[Identity, Message],
    wanted: Mapping[Identity, Sequence[Edit]],
    runs: Mapping[Identity, list[tuple[str, Run]]],
) -> dict[Identity, _Plan]:
    plans = {identity: _Plan([], []) for identity in wanted}
    for identity, edits in wanted.items():
        message, own, done = messages[identity], runs.get(identity), 0
        for edit in edits:
            try:
                if not own:
                    raise CannotMend(OTHER_FORMAT)
                if edit.start < done:
                    raise CannotMend(OVERLAPS)
                name = own[0][0]
                splices = package.documents[name].splices([run for _, run in own], message.target, edit)
            except CannotMend as reason:
                plans[identity].outcomes.append(Outcome(message, edit, str(reason)))
            else:
                plans[identity].outcomes.append(Outcome(message, edit, ""))
                plans[identity].splices.extend((name, splice) for splice in splices)
                done = edit.end
    return plans


def _misread(
    before: Mapping[Identity, Message], after: Mapping[Identity, Message], plans: Mapping[Identity, _Plan]
) -> list[Identity]:
    def is_right(identity: Identity, old: Message) -> bool:
        made = [each.edit for each in plans[identity].outcomes if not each.left_because] if identity in plans else []
        if not (new := after.get(identity)) or new.source != old.source:
            return False
        wanted = edited(old.target, made)
        return new.target == wanted or (bool(made) and letters_key(new.target) == letters_key(plain_text(wanted)))

    return [identity for identity, old in before.items() if not is_right(identity, old)]
