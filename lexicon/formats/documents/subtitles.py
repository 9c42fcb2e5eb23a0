"""The speech in SubRip (SRT) and WebVTT subtitles, with the sentences that cues cut apart joined again."""

import html
import re
from collections.abc import Iterator

from lexicon.formats.detection import CUE_TIMING
from lexicon.formats.documents.reflow import SENTENCE_END, join_lines

MARKUP = re.compile(r"<rt[^<>]{0,100}>[^<]{0,200}|</?[A-Za-z\d][^<>]{0,200}>|\{\\[^{}]{0,200}\}")
DIRECTION_MARK = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
VOICE = re.compile(r"<v(?:\.[^\s<>]{0,100})?\s([^<>]{1,200})>")
VOICE_START = re.compile(r"(?=<v[\s.])")
NEW_SPEAKER = re.compile(r"(?:[-–—]|>>)\s*(?=\D)")
CARRIED_ON = re.compile(r"^(?:\.\.\.|…)\s*")
PAUSE_SECONDS = 3


def subtitle_paragraphs(text: str) -> Iterator[str]:
    """A paragraph ends with a sentence, at a change of speaker, and at a pause."""
    lines: list[str] = []
    last_line, last_end, last_voice = "", 0, ""
    for start, end, cue in _cues(text):
        is_pause, last_end = start - last_end > PAUSE_SECONDS, end
        for raw in (part for line in cue for part in VOICE_START.split(line)):
            if (voice := VOICE.match(raw)) and voice[1] != last_voice:
                is_pause, last_voice = True, voice[1]
            line = html.unescape(MARKUP.sub("", raw).replace("\\N", " ").replace("\\h", " "))
            line = " ".join(DIRECTION_MARK.sub("", line).split())
            # Rolling captions show each line again above the next.
            if not line or (line == last_line and not SENTENCE_END.search(line)):
                continue
            last_line, speaker = line, NEW_SPEAKER.match(line)
            if lines and CARRIED_ON.match(line) and lines[-1].endswith(("...", "…")):
                lines[-1], line = lines[-1].rstrip(".… "), CARRIED_ON.sub("", line)
            elif lines and (is_pause or speaker or SENTENCE_END.search(lines[-1])):
                yield join_lines(lines)
                lines = []
            lines.append(line[speaker.end() :] if speaker else line)
            is_pause = False
    yield join_lines(lines)


def _cues(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """Start and end in seconds, and the lines. In WebVTT, what follows a blank line is a note, a style or a name."""
    is_webvtt, times, is_over = text.lstrip().startswith("WEBVTT"), None, False
    lines: list[str] = []
    for line in text.splitlines():
        if timing := CUE_TIMING.match(line):
            if times:
                yield *times, lines[:-1] if lines and not is_over and lines[-1].strip().isdigit() else lines
            numbers = [int(part or 0) for part in timing.groups()]
            start, end = (
                3600 * hours + 60 * minutes + seconds for hours, minutes, seconds in (numbers[:3], numbers[3:])
            )
            times, lines, is_over = (start, end), [], False
        elif not line.strip():
            is_over = is_webvtt and bool(lines or not line)
        elif not is_over:
            lines.append(line)
    if times:
        yield *times, lines
