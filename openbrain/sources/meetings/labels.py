"""Finds the speaker's label on a line of a transcript, in the forms that apps give it."""

import re
from collections import Counter
from dataclasses import dataclass

from openbrain.sources.meetings.names import is_label, is_owners_label, may_be_label
from openbrain.sources.meetings.turns import is_unfinished

_CLOCK = r"(?:\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d?(?::\d\d?)?(?:[.,]\d+)?(?: ?[AaPp][Mm]|Z)?"
_TIME = rf"(?:(?:\d\d? hours? )?\d\d? minutes?(?: \d\d? seconds?)?(?:{_CLOCK})?|{_CLOCK})"
_STAMP = rf"[\[(@]?{_TIME}(?: ?(?:-->|[-–]) ?{_TIME})?[\])]?"
_WHO = r"(?P<who>[^\W\d][^:：\[\]\t|?!]{0,60}?|[+@]\d[\d *()-]{0,20}?|\d[\d*]{6,15})"
_MARKUP = re.compile(
    r"^(?:[>\s]|[-*+] |#{1,6} )+|\*\*|__|^[*_](?=\w[^*_]{0,60}:[*_])|(?<=:)[*_](?= )"
    r"|\[\[(?:[^\[\]|]*\|)?|\]\]|\\(?=\W)"
    r"|!\[[^\[\]]*\](?:\([^()]*\)|\[\w*\])| \{#[^{}]*\}$"
)
_LABELS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"(?P<at>{_STAMP})\s+From +{_WHO}(?: +[Tt]o +[^:]+?)? ?:\s*(?P<said>.*)",  # Zoom's chat
        rf"\[{_WHO}\]:? *(?P<at>{_STAMP})\s*(?P<said>.*)",  # Zoom's captions
        rf"{_WHO}(?:\s+[-–|·])?\s+(?P<at>{_STAMP})(?:(?::|\s\s|(?<=[\])])\s)\s*(?P<said>.*))?",
        rf"(?:(?P<at>{_STAMP})(?:\s*[-–|:])?\s*)?\[?{_WHO}\]? ?(?::(?=\s|$)|：)\s*(?P<said>.*)",
        rf"(?P<at>{_STAMP})(?:\s*[-–|])?\s+{_WHO}(?P<said>)",
    )
)
_TEAMS_LABEL = re.compile(rf"{_WHO}\s\s+(?P<at>{_TIME})\s*(?P<said>.*)")
ONLY_STAMP = re.compile(_STAMP)
APP_LINE = re.compile(
    r".{1,60} (?:started|stopped) transcription|(?:Transcription|Meeting) ended after [\d:]+\W*"
    r"|\W*This editable transcript was computer generated.*|Chat with meeting transcript: .*|-{3,}"
)
BOX = re.compile(r"[>\s]*[-*+] \[.\] ")
_LOOSE_LABELS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"\s*\*\*{_WHO}\*\* (?:[-–—] )?(?P<said>.+)",
        rf"\s*{_WHO} [-–—] (?P<said>.+)",
        rf"\| ?(?:{_STAMP} ?\| ?)?{_WHO} ?\| ?(?:{_STAMP} ?\| ?)?(?P<said>[^|]+)\|\s*",
        rf"{_WHO}(?P<said>)\s*",
    )
)


@dataclass
class TranscriptLine:
    written: str
    bare: str
    speaker: str | None = None
    said: str = ""
    timed: bool = False
    doubtful: bool = False
    """Its label is not written as a name is, and counts only in a transcript."""


def read_line(written: str) -> TranscriptLine:
    line = TranscriptLine(written, _MARKUP.sub("", written).strip())
    start = line.bare[:120].replace("：", ":")
    if BOX.match(written) or not (":" in start or " minute" in start):
        return line
    if APP_LINE.fullmatch(line.bare) or ONLY_STAMP.fullmatch(line.bare):
        return line
    labels = [found for form in (_TEAMS_LABEL, *_LABELS) if (found := form.fullmatch(line.bare))]
    plain = [label for label in labels if is_label(label["who"])]
    for label in (plain or [label for label in labels if may_be_label(label["who"])])[:1]:
        line.speaker, line.said = label["who"], label["said"] or ""
        line.timed, line.doubtful = bool(label["at"]), not plain
    return line


def note_bare_names(lines: list[TranscriptLine], owner_name: str) -> None:
    """Mark names that have a line to themselves: below a time, or returning as a label does."""
    filled = [line for line in lines if line.bare]
    counts = Counter(line.bare for line in filled)
    for above, line, below in zip([None, *filled], filled, filled[1:], strict=False):
        if line.speaker is None and len(line.bare) < 50 and line.bare[-1] not in ".,…":
            timed = any(near and ONLY_STAMP.fullmatch(near.bare) for near in (above, below))
            marked = line.written.lstrip().startswith(("**", "###")) and not below.speaker
            known = is_owners_label(line.bare, owner_name) or counts[line.bare] > 1
            if (timed or (marked and (known or " " in line.bare))) and is_label(line.bare):
                line.speaker, line.timed = line.bare, timed


def note_loose_labels(lines: list[TranscriptLine], owner_name: str) -> None:
    """Mark labels that have no colon. They look like prose, so the owner must be among them."""
    filled = [line for line in lines if line.bare]
    if any(line.speaker is not None for line in filled):
        return
    for form in _LOOSE_LABELS:
        labels = [
            (line, found)
            for line, below in zip(filled, [*filled[1:], TranscriptLine("", "")], strict=False)
            if (found := form.fullmatch(line.written)) and is_label(found["who"])
            if found["said"] or (is_unfinished(line.bare) and not is_unfinished(below.bare))
        ]
        if any(is_owners_label(found["who"], owner_name) for _, found in labels):
            for line, found in labels:
                line.speaker, line.said = found["who"], found["said"]
            return
