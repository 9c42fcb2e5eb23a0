"""Reading and writing a record of judgments."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import chain, islice

import msgspec

from lexicon.formats import limits
from lexicon.formats.files import InputFile, quoted
from lexicon.formats.judgment_record import lines
from lexicon.formats.language_codes import base_language
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.text import choose_encoding, read_lines
from mlcore.errors import InputError

CLOCK_ERROR = timedelta(hours=1)
AGAIN = "Export the record again."


def write_record(body: Iterable[lines.Line], source: str, targets: Sequence[str]) -> Iterator[bytes]:
    """The file, a piece at a time."""
    remaining = chain(
        [lines.Header(lines.FORMAT, lines.VERSION, source, targets[0], tuple(targets[1:]))], body, [lines.End()]
    )
    while piece := list(islice(remaining, 1000)):
        yield msgspec.json.Encoder().encode_lines(piece)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


class _References:
    """Checks each line against those before it."""

    def __init__(self, header: lines.Header) -> None:
        self.first, self.languages = header.target, {"", header.target, *header.other_targets}
        self.latest = datetime.now(UTC) + CLOCK_ERROR
        self.people: set[str] = set()
        self.sets: dict[int | None, str] = {}
        """The language of each."""
        self.open_set: lines.Set | None = None
        self.set_of: dict[int, int | None] = {}
        self.studies: dict[int, lines.Study] = {}
        self.drawn: set[tuple[int | None, int]] = set()
        self.positions: set[tuple[int, int]] = set()
        self.sample_sizes: Counter[tuple[int, int]] = Counter()
        self.judgments: set[int] = set()
        self.term_decisions: dict[int | None, bool] = {}
        """Whether each is an undo."""

    def check(self, line: lines.Line) -> None:
        if self.open_set and not (isinstance(line, lines.Item) and line.set is not None):
            seeds = [self.open_set.seed, *(decision.previous_seed for decision in self.open_set.decisions)]
            _require(self._are_in(self.open_set.id, seeds), f"the members of set {self.open_set.id} lack its seed")
            self.open_set = None
        _require(getattr(line, "language", "") in self.languages, "its language is not among those of the first line")
        match line:
            case lines.Person():
                self.people.add(line.name)
            case lines.Set():
                self._set(line)
            case lines.Item():
                self._item(line)
            case lines.Study():
                self._person(line.by, line.created_at)
                _require(line.id not in self.studies, f"there are two studies {line.id}")
                _require(all(line.name != study.name for study in self.studies.values()), "two studies share a name")
                self.studies[line.id] = line
            case lines.Draw():
                self._draw(line)
            case lines.Judgment():
                self._judgment(line)
            case lines.Undo():
                _require(line.judgment in self.judgments, f"judgment {line.judgment} is not on an earlier line")
                _require(line.seed is None or line.seed in self.set_of, f"item {line.seed} is not on an earlier line")
            case lines.TermDecision():
                self._term_decision(line)
            case lines.DecidedTerm() | lines.JudgedTerm():
                self._decided_term(line)

    def _term_decision(self, line: lines.TermDecision) -> None:
        self._person(line.by, line.at)
        _require(line.id not in self.term_decisions, f"there are two term decisions {line.id}")
        _require(len(self.term_decisions) < limits.RECORD_ENTRIES, "there are too many term decisions")
        _require(line.undoes is None or self.term_decisions.get(line.undoes) is False, "it undoes no earlier decision")
        self.term_decisions[line.id] = line.undoes is not None

    def _decided_term(self, line: lines.DecidedTerm | lines.JudgedTerm) -> None:
        _require(line.decision in self.term_decisions, f"decision {line.decision} is not on an earlier line")
        _require(line.set is None or line.set in self.sets, f"set {line.set} is not on an earlier line")
        self._same_language(getattr(line, "language", ""), line.set)
        if isinstance(line, lines.DecidedTerm):
            needed = [line.source, *[line.target] * (line.answer == "keep")]
        else:
            needed = [line.text] * (line.answer == "yes")
        _require(all(map(str.strip, [line.term, *needed])), "a term is blank")

    def _same_language(self, language: str, set_id: int | None) -> None:
        _require(
            set_id is None or self.sets[set_id] == (language or self.first), f"set {set_id} is in another language"
        )

    def _are_in(self, set_id: int | None, items: Iterable[int]) -> bool:
        return all(self.set_of.get(item, -1) == set_id for item in items)

    def _person(self, name: str, time: datetime) -> None:
        _require(name in self.people, f"{quoted(name)} is not among the people listed before")
        # Later answers supersede earlier ones, so one from the future could never be changed.
        _require(time <= self.latest, f"its time, {time:%Y-%m-%d %H:%M}, lies ahead of this computer's clock")
        _require(time.year > 1900, f"its time lies in the year {time.year}")

    def _set(self, line: lines.Set) -> None:
        _require(line.id not in self.sets, f"there are two sets {line.id}")
        is_merged = line.state == "merged"
        _require(line.merged_into in self.sets if is_merged else line.merged_into is None, "its merge is incomplete")
        for event in (*line.decisions, *line.finished):
            self._person(event.by, event.at)
        undone = [(each.undoes, place) for place, each in enumerate(line.decisions) if each.undoes is not None]
        _require(all(a < b for a, b in undone) and len(dict(undone)) == len(undone), "it undoes no open decision")
        self._same_language(line.language, line.merged_into)
        self.sets[line.id] = line.language or self.first
        self.open_set = line

    def _item(self, line: lines.Item) -> None:
        _require(line.id not in self.set_of, f"there are two items {line.id}")
        _require(len(self.set_of) < limits.RECORD_ENTRIES, f"there are more than {limits.RECORD_ENTRIES:,} items")
        _require(line.source.strip() and line.target.strip(), "a term is blank")
        _require(line.set == (self.open_set.id if self.open_set else None), f"it does not follow set {line.set}")
        if line.merged_into is not None:
            survivor = self.open_set.merged_into if self.open_set else None
            _require(survivor is not None and self._are_in(survivor, [line.merged_into]), "its twin is not listed")
        self.set_of[line.id] = line.set

    def _draw(self, line: lines.Draw) -> None:
        _require(line.study in self.studies and line.item in self.set_of, "its study or item is not on an earlier line")
        _require(line.study == next(reversed(self.studies)) and not self.judgments, "it does not follow its study")
        is_new = (line.study, line.item) not in self.drawn and (line.study, line.position) not in self.positions
        _require(is_new, "its item or position is in the study twice")
        populations = self.studies[line.study].populations
        for number in line.populations:
            self.sample_sizes[line.study, number] += 1
            fits = number < len(populations) and self.sample_sizes[line.study, number] <= populations[number].size
            _require(fits, f"the study's population {number} is missing, or smaller than its sample")
        self.drawn.add((line.study, line.item))
        self.positions.add((line.study, line.position))

    def _judgment(self, line: lines.Judgment) -> None:
        self._person(line.by, line.at)
        _require(line.id not in self.judgments, f"there are two judgments {line.id}")
        _require(len(self.judgments) < limits.RECORD_ENTRIES, f"there are over {limits.RECORD_ENTRIES:,} judgments")
        items = [row.item for row in line.items]
        place = "a word pair" if line.set is None else f"a member of set {line.set}"
        named = items if line.seed is None else [*items, line.seed]
        _require(self._are_in(line.set, named), f"it names an item that is not listed as {place}")
        _require(line.set is not None or len(items) == 1, "it covers more than one word pair")
        _require(line.study is None or (line.study, items[0]) in self.drawn, "its item is not in its study")
        self.judgments.add(line.id)


def _header(file: InputFile, text: str) -> lines.Header:
    try:
        header = msgspec.json.decode(text, type=lines.Header)
    except (msgspec.DecodeError, RecursionError):
        header = None
    if not header or header.format != lines.FORMAT:
        raise InputError(
            f"{file.name} is not a record as `termloom record export` writes it. "
            "For a CSV of judgments, use `termloom import judgments`."
        )
    if not 1 <= header.version <= lines.VERSION:
        raise InputError(
            f"{file.name} is a record of version {header.version}, and this Termloom reads up to {lines.VERSION}. "
            "Upgrade Termloom."
        )
    return header


def languages_in(file: InputFile, header: lines.Header, source: str, targets: Sequence[str]) -> dict[str, str]:
    """The project's target for each of the record's, and for none: the same code, or else the only one like it."""
    named = [header.target, *header.other_targets]
    found: dict[str, str] = {}
    for code in named:
        alike = [each for each in targets if base_language(each) == base_language(code) and each not in named]
        found |= {code: code} if code in targets else {code: alike[0]} if len(alike) == 1 else {}
    if base_language(header.source) != base_language(source) or len(set(found.values())) < len(named):
        raise InputError(
            f"{file.name} is from {quoted(header.source)} to {quoted(', '.join(named))}, but the project is from "
            f"“{source}” to “{', '.join(targets)}”. Import it into a project with the record's languages."
        )
    return {"": found[header.target], **found}


def read_record(file: InputFile, source: str, target: str) -> Iterator[lines.Header | lines.Line]:
    """The header and every line, checked. A fault may come at any line, so read to the end before storing."""
    encoding = choose_encoding(file, ReadOptions(source, target), Report())
    texts = ((number, text) for number, text in enumerate(read_lines(file, encoding), 1) if text.strip())
    yield (header := _header(file, next(texts, (0, ""))[1]))
    decoder, references = msgspec.json.Decoder(lines.Line), _References(header)
    for number, text in texts:
        try:
            line = decoder.decode(text)
            references.check(line)
        except (ValueError, RecursionError, msgspec.DecodeError) as error:
            raise file.error(number, f"{str(error)[:200]}. Nothing was imported. {AGAIN}") from error
        if isinstance(line, lines.End) and (extra := next(texts, None)):
            raise file.error(extra[0], "the record has ended, but the file goes on. Import one record at a time.")
        yield line
        if isinstance(line, lines.End):
            return
    raise InputError(f"{file.name} is cut short: its last line is not the record's end. {AGAIN}")
