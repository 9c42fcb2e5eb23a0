"""From the lines on a PDF's pages to paragraphs, without what is printed in the margins."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

import regex

from lexicon.formats.documents.pdf_direction import RIGHT_TO_LEFT
from lexicon.formats.documents.pdf_records import Line, Page
from lexicon.formats.documents.reflow import BEFORE_HYPHEN, SENTENCE_END, UNSPACED

MARGIN, OUTER_MARGIN = 0.2, 0.08
"""The shares of a page's height, at its top and its bottom, in which a line may be a header or a footer."""
NEIGHBOURS = 8
NUMBER = regex.compile(r"\d+|\b(?:x{0,3}(?:ix|iv|vi{0,3}|i{1,3})|x{1,3})\b")
PAGE_NUMBER = regex.compile(
    r"\W*(?:(?:page|p|pg|seite|pagina|página|str|strona|стр|第)\W*)?#(?:\W*\p{L}{0,4}\W*#)?\W*[页頁]?"
)
LIST_MARK = regex.compile(r"[•◦▪■●○‣·\p{Co}]|[-–—*]\s|\(?(?:\d{1,3}|\p{Ll}|[ivx]{2,4})[.)]\s")
BULLET = regex.compile(r"^[•◦▪■●○‣\p{Co}]\s*")


def paragraphs_of(pages: list[Page]) -> Iterator[list[str]]:
    """Each paragraph's lines. Footnotes wait for the end of a paragraph that runs on to the next page."""
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[round(line.size, 1)] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0)
    body, notes, turns = list[tuple[Line, bool]](), dict[int, list[tuple[Line, bool]]](), set()
    for lines in _without_margins(pages, body_size):
        marked, end = list(zip(lines, _filled(lines), strict=True)), len(lines)
        while end and lines[end - 1].size < 0.92 * body_size:
            end -= 1
        end = end or len(lines)
        body += marked[:end]
        turns.add(len(body))
        notes.setdefault(len(body), []).extend(marked[end:])
    done = 0
    for paragraph in _grouped(body, turns):
        yield paragraph
        for turn in range(done + 1, (done := done + len(paragraph)) + 1):
            yield from _grouped(notes.get(turn, []), set())


def _pattern(line: Line) -> str:
    return " ".join(NUMBER.sub("#", line.text.casefold()).split())


def _is_page_number(line: Line) -> bool:
    return len(line.text) < 24 and PAGE_NUMBER.fullmatch(_pattern(line)) is not None


def _without_margins(pages: list[Page], body_size: float) -> Iterator[list[Line]]:
    """A header recurs at one height of the page. Where it changes with the chapter, that height still marks it."""

    def level(page: Page, line: Line) -> int:
        """Counted from the nearer edge, and 0 for the body."""
        distance = min(line.baseline, page.height - line.baseline)
        return (
            (1 + max(0, round(distance / 2)))
            * (1 if distance == line.baseline else -1)
            * (distance < MARGIN * page.height)
        )

    seen: dict[int, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for number, page in enumerate(pages):
        for line in page.lines:
            if at := level(page, line):
                # Further in, "Article 4" and "Article 5" are headings that happen to begin two pages.
                is_inner = min(line.baseline, page.height - line.baseline) > OUTER_MARGIN * page.height
                is_heading = at > 0 and is_inner and len(line.text) < 20 and not _is_page_number(line)
                seen[at][line.text if is_heading else _pattern(line)].add(number)
    running = set()
    for at, patterns in seen.items():
        used = set().union(*patterns.values())
        repeating = set().union(*(numbers for numbers in patterns.values() if len(numbers) > 1))
        if len(repeating) >= max(0.6 * len(used), 0.3 * len(pages)):
            running |= {at - 1, at, at + 1} - {0}
    for page in pages:
        inner = [line for line in page.lines if level(page, line) not in running]
        baselines = sorted({round(line.baseline, 1) for line in inner})
        yield [line for line in inner if not _stands_apart(page, line, baselines, body_size)]


def _stands_apart(page: Page, line: Line, baselines: list[float], body_size: float) -> bool:
    """A header or footer that no other page repeats: a page number, or small print at the very edge."""
    edge = min(line.baseline, page.height - line.baseline) / max(page.height, 1)
    if edge > MARGIN or min(line.baseline - baselines[0], baselines[-1] - line.baseline) > 2:
        return False
    if any(2 < abs(baseline - line.baseline) < 1.5 * body_size for baseline in baselines):
        return False
    return _is_page_number(line) or (edge < OUTER_MARGIN and line.size < 0.95 * body_size)


def _filled(lines: list[Line]) -> Iterator[bool]:
    """Whether each line leaves no room for the first word of the next, and so may have been wrapped."""
    for at, line in enumerate(lines):
        near = lines[max(0, at - NEIGHBOURS) : at + NEIGHBOURS + 1]
        column = [other for other in near if other.left < line.right and line.left < other.right] or [line]
        if RIGHT_TO_LEFT.search(line.text):
            room = line.left - min(other.left for other in column)
        else:
            room = max(other.right for other in column) - line.right
        following = lines[at + 1].text if at + 1 < len(lines) else "x" * 12
        word = 2 if UNSPACED.match(following) else len(following.split(" ")[0]) + 3
        width = line.right - line.left
        yield room < word * width / len(line.text) and width > 8 * line.size


def _grouped(lines: list[tuple[Line, bool]], turns: set[int]) -> Iterator[list[str]]:
    """`turns` are the positions of the lines that begin a page."""
    steps = Counter(
        round((second.baseline - first.baseline) / max(first.size, 1), 1)
        for (first, is_filled), (second, _) in pairwise(lines)
        if is_filled and not SENTENCE_END.search(first.text) and second.baseline > first.baseline + 2
    )
    spacing = max(steps, key=steps.__getitem__, default=1.0)
    paragraph: list[str] = []
    for at, (line, _) in enumerate(lines):
        if at and not _runs_on(*lines[at - 1], line, spacing, turns_page=at in turns):
            yield paragraph
            paragraph = []
        paragraph.append(BULLET.sub("", line.text))
    if paragraph:
        yield paragraph


def _runs_on(line: Line, is_filled: bool, following: Line, spacing: float, *, turns_page: bool) -> bool:
    step = (following.baseline - line.baseline) / max(line.size, 1)
    if not turns_page and abs(step) < 0.6:  # a raised or lowered piece of the same line, or the next cell of a row
        return min(abs(following.left - line.right), abs(line.left - following.right)) < line.size
    is_open, starts_small = not SENTENCE_END.search(line.text), following.text[0].islower()
    if BEFORE_HYPHEN.search(line.text[-62:]) and starts_small:
        return True
    if abs(following.size - line.size) > 0.15 * line.size or BULLET.match(following.text):
        return False
    if LIST_MARK.match(following.text) and (not is_open or not is_filled or line.text[-1] in ":;"):
        return False
    if turns_page or step < 0:  # on to the next page or column
        return is_open and (is_filled or starts_small)
    if step > spacing + 0.25:
        return False
    is_indented = following.left > line.left + 0.6 * line.size and not RIGHT_TO_LEFT.search(line.text)
    return (is_filled and (is_open or not is_indented)) or (is_open and starts_small and line.text[-1] not in ":;")
