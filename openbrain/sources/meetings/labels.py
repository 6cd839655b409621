"""Finds the speaker's label on a line of a transcript, in the forms that apps give it."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from openbrain.sources.meetings.names import is_label, is_owners_label, may_be_label, speaker_name
from openbrain.sources.meetings.turns import is_unfinished
from openbrain.text.words import words

_DAY = r"\d{4}-\d\d-\d\d[T ]|\d\d?/\d\d?/\d{4},? "
_CLOCK = rf"(?:{_DAY})?\d\d?(?::\d\d?){{1,3}}(?:[.,]\d+)?(?:\s?[AaPp][Mm]|Z)?"
_TIME = rf"(?:(?:\d\d? hours? )?\d\d? minutes?(?: \d\d? seconds?)?(?:{_CLOCK})?|{_CLOCK})"
_STAMP = rf"[\[(<@]?{_TIME}(?: ?(?:-->|[-–]) ?{_TIME})?[\])>]?"
_WHO = r"(?P<who>[^\W\d][^:：\[\]\t|?!]{0,60}?|[+@]\d[\d *()-]{0,20}?|\d[\d*]{6,15})"
_MARKUP = re.compile(
    r"^(?:[>\s]|[-*+] |#{1,6} )+|\*\*|__|^[*_](?=\w[^*_]{0,60}:[*_])|(?<=:)[*_](?= )"
    r"|\[\[(?:[^\[\]|]*\|)?|\]\]|\\(?=\W)"
    r"|!\[[^\[\]]*\](?:\([^()]*\)|\[\w*\])| \{#[^{}]*\}$"
)
_DRESSED_STAMP = re.compile(
    rf"\[(@?{_CLOCK})\]\(http[^()\s]{{1,500}}\)|(?<!\S)[*_](\[{_CLOCK}\]|{_CLOCK})[*_]"
)
"""A time that links to the recording, or is in italics."""
_INSERTED = re.compile(
    r"\b[A-Z]{3,20}(?: [A-Z]{3,20})?: .{0,500}? - WATCH: https://\S+\s*"
    r'|^(?:Reacted to|Replying to|Removed an? .{1,8} (?:reaction )?from) ["“].*'
)
"""Fathom's bookmarks, and the lines with which Zoom's chat repeats somebody else's words."""
_TIMED_WORDS = re.compile(rf"(?:\[{_TIME}\]\s*|{_TIME}$)(.*)")
_LABELS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"(?P<at>{_STAMP})\s+From +{_WHO}(?: +[Tt]o +[^:]+?)? ?:\s*(?P<said>.*)",  # Zoom's chat
        rf"(?P<at>{_STAMP})\s+(?:Von|De|Da|Van|Från|Fra|Od|От) +{_WHO}"
        r" +(?:an|à|a|para|aan|till?|do|кому) [^:]{1,80}:\s*(?P<said>.*)",
        rf"@?{_WHO} ?(?=[(\[])(?P<at>{_STAMP})(?<=[)\]])[:：]\s*(?P<said>.*)",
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
    r"|Transcribed by https://otter\.ai|clovanote\.naver\.com"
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
    bare = _MARKUP.sub("", _DRESSED_STAMP.sub(r"\1\2", written)).strip()
    line = TranscriptLine(written, _without_insertions(bare))
    start = line.bare[:120].replace("：", ":")
    if BOX.match(written) or not (":" in start or " minute" in start):
        return line
    if APP_LINE.fullmatch(line.bare) or ONLY_STAMP.fullmatch(line.bare):
        return line
    labels = [found for form in (_TEAMS_LABEL, *_LABELS) if (found := form.fullmatch(line.bare))]
    plain = [label for label in labels if is_label(label["who"])]
    for label in (plain or [label for label in labels if may_be_label(label["who"])])[:1]:
        line.speaker, line.said = label["who"], _without_insertions(label["said"] or "")
        line.timed, line.doubtful = bool(label["at"]), not plain
        if not line.timed and (timed := _TIMED_WORDS.match(line.said)):
            line.timed, line.said = True, timed[1]
    return line


def _without_insertions(text: str) -> str:
    is_there = " - WATCH: " in text or text.startswith("Re")
    return _INSERTED.sub("", text).strip() if is_there else text


def drop_initials(lines: list[TranscriptLine]) -> None:
    """Empty the lines that a speaker's picture leaves above their name in a copied page."""
    for line, below in pairwise(line for line in lines if line.bare):
        if line.bare.isupper() and len(line.bare) < 4 and line.speaker is None:
            initials = [word[0] for word in words(speaker_name(below.speaker or ""))]
            if len(initials) > 1 and set(line.bare.lower()) == {initials[0], initials[-1]}:
                line.bare = ""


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
