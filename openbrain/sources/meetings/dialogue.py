"""Who said what, in the text and Markdown that meeting apps save."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from openbrain.sources.meetings.names import is_label, is_owners_label, may_be_label, speaker_name
from openbrain.sources.meetings.turns import SpokenTurn, joined

_CLOCK = r"(?:\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d?(?::\d\d?)?(?:[.,]\d+)?(?: ?[AaPp][Mm]|Z)?"
_TIME = rf"(?:(?:\d\d? hours? )?\d\d? minutes?(?: \d\d? seconds?)?(?:{_CLOCK})?|{_CLOCK})"
_STAMP = rf"[\[(]?{_TIME}(?: ?(?:-->|[-–]) ?{_TIME})?[\])]?"
_WHO = r"(?P<who>[^\W\d][^:：\[\]\t|?!]{0,60}?|[+@]\d[\d *()-]{0,20}?|\d[\d*]{6,15})"
_MARKUP = re.compile(
    r"^(?:[>\s]|[-*+] |#{1,6} )+|\*\*|__|\[\[(?:[^\[\]|]*\|)?|\]\]|\\(?=\W)"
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
_ONLY_STAMP = re.compile(_STAMP)
_HEADING = re.compile(r"(#{1,6}) ")
_OPENS = re.compile(
    r"(?:\[!\w+\][+-]? |<summary>|<(?:meeting-notes-section-)?)?\W{0,4}"
    r"(?:(?:full|meeting|raw|call|audio) )?"
    r"(?:transcri(?:pt|ption|pción|ção)|transkript|trascrizione|文字起こし|녹취록)"
    r"\W{0,4}(?:summary>)?",
    re.I,
)
_CLOSES = re.compile(
    r"</[\w-]*(?:transcript|details)>|\W{0,4}(?:(?:suggested )?next steps|action items?|actions"
    r"|follow-up tasks"
    r"|to-?dos?|summary|(?:my |private |full |quick )?notes|decisions)\W{0,3}",
    re.I,
)
_BOX = re.compile(r"[>\s]*[-*+] \[.\] ")
_LISTED = re.compile(r"\s*(?:[-*+•]|\d{1,3}\.) ")
_APP_LINE = re.compile(
    r".{1,60} (?:started|stopped) transcription|(?:Transcription|Meeting) ended after [\d:]+\W*"
    r"|\W*This editable transcript was computer generated.*|Chat with meeting transcript: .*|-{3,}"
)
_NEXT_VOICE = re.compile(r"(?<=\S)[ \t]+(?=(?:Me|Them|Speaker \w{1,2}): )")
_SPEECH = re.compile(r"\b(?:I|[Ww]e|[Yy]ou|[Ll]et['’]s|[Ii]ch|[Jj]e)\b|[?？]")


@dataclass
class _Line:
    written: str
    bare: str
    speaker: str | None = None
    said: str = ""
    timed: bool = False
    doubtful: bool = False
    """Its label is not written as a name is, and counts only in a transcript."""


def split_transcript(
    text: str, owner_name: str, *, expected: bool = False
) -> tuple[str, list[SpokenTurn]]:
    """The text without what was spoken in it, and the spoken turns.

    Speech stands below a heading such as "Transcript", or is a dialogue between named people.
    `expected` is for a file that is known to be a transcript, where any name starts a turn.
    """
    lines = [_read_line(piece) for line in text.split("\n") for piece in _voices(line)]
    rest: list[str] = []
    turns: list[SpokenTurn] = []
    for announced, section in _sections(lines):
        _note_bare_names(section, owner_name)
        plain = [_Line(line.written, line.bare) if line.doubtful else line for line in section]
        labelled = (line for line in plain if line.speaker is not None)
        is_sure = expected and not all(_LISTED.match(line.written) for line in labelled)
        if announced or is_sure or _is_dialogue(plain, owner_name):
            _settle_doubts(section)
            _take_turns(section, announced, announced or expected, rest, turns)
        else:
            rest += (line.written for line in section)
    return "\n".join(rest), joined(turns)


def _voices(line: str) -> list[str]:
    """A line cut before each speaker, since Granola may copy a whole meeting as one."""
    is_turn = line.lstrip().startswith(("Me: ", "Them: ", "Speaker "))
    return _NEXT_VOICE.split(line) if is_turn else [line]


def _read_line(written: str) -> _Line:
    line = _Line(written, _MARKUP.sub("", written).strip())
    start = line.bare[:120].replace("：", ":")
    if _BOX.match(written) or not (":" in start or " minute" in start):
        return line
    if _APP_LINE.fullmatch(line.bare) or _ONLY_STAMP.fullmatch(line.bare):
        return line
    labels = [found for form in (_TEAMS_LABEL, *_LABELS) if (found := form.fullmatch(line.bare))]
    plain = [label for label in labels if is_label(label["who"])]
    for label in (plain or [label for label in labels if may_be_label(label["who"])])[:1]:
        line.speaker, line.said = label["who"], label["said"] or ""
        line.timed, line.doubtful = bool(label["at"]), not plain
    return line


def _settle_doubts(lines: list[_Line]) -> None:
    """A doubtful label that returns is a name. What follows any other is nobody's."""
    counts = Counter(line.speaker for line in lines)
    started = False
    for line in lines:
        if line.doubtful and counts[line.speaker] == 1:
            line.speaker, line.said = "" if started else None, line.bare
        started = started or line.speaker is not None


def _sections(lines: list[_Line]) -> Iterator[tuple[bool, list[_Line]]]:
    """The runs of lines between headings, and whether each was announced as a transcript."""
    start, announced, level = 0, False, 7
    for number, line in enumerate(lines):
        heading = _HEADING.match(line.written)
        opens = len(line.bare) < 60 and bool(_OPENS.fullmatch(line.bare))
        opens = opens and not line.bare.startswith("</")
        closes = len(line.bare) < 60 and bool(_CLOSES.fullmatch(line.bare))
        if heading and line.speaker is None and not _ONLY_STAMP.fullmatch(line.bare):
            closes = closes or not announced or len(heading[1]) <= level
        if opens or closes:
            yield announced, lines[start:number]
            yield False, [_Line(line.written, "")]
            start, announced, level = number + 1, opens, len(heading[1]) if heading else 2
    yield announced, lines[start:]


def _note_bare_names(lines: list[_Line], owner_name: str) -> None:
    """Mark names that have a line to themselves: below a time, or returning as a label does."""
    filled = [line for line in lines if line.bare]
    counts = Counter(line.bare for line in filled)
    for above, line, below in zip([None, *filled], filled, filled[1:], strict=False):
        if line.speaker is None and len(line.bare) < 50 and line.bare[-1] not in ".,…":
            timed = any(near and _ONLY_STAMP.fullmatch(near.bare) for near in (above, below))
            marked = line.written.lstrip().startswith(("**", "###")) and not below.speaker
            known = is_owners_label(line.bare, owner_name) or counts[line.bare] > 1
            if (timed or (marked and (known or " " in line.bare))) and is_label(line.bare):
                line.speaker, line.timed = line.bare, timed


def _is_dialogue(lines: list[_Line], owner_name: str) -> bool:
    """Whether labelled lines are people talking, and not fields or a list of who does what."""
    filled = [line for line in lines if line.bare]
    pairs = [pair for pair in pairwise([*filled, _Line("", "")]) if pair[0].speaker is not None]
    speakers = Counter(line.speaker or "" for line, _ in pairs)
    spoken = [bool(_SPEECH.search(line.said or below.bare)) for line, below in pairs]
    timed = all(line.timed for line, _ in pairs)
    if len(speakers) < 2 or not (timed or any(spoken)):
        return False
    people = sum(" " in name or not speaker_name(name) for name in speakers) >= 2
    returns = max(speakers.values()) > 1
    return (
        any(is_owners_label(speaker_name(label), owner_name) for label in speakers)
        or (people and (returns or (timed and any(spoken))))
        or (returns and 2 * sum(spoken) > len(spoken))
        or (all(spoken) and not any(map(speaker_name, speakers)))
    )


def _take_turns(
    lines: list[_Line], announced: bool, whole: bool, rest: list[str], turns: list[SpokenTurn]
) -> None:
    """In a `whole` transcript a turn lasts until the next. In a note it ends with its paragraph."""
    speaker: str | None = "" if announced else None
    labelled = [number for number, line in enumerate(lines) if line.speaker is not None]
    first, last = (labelled[0], labelled[-1]) if labelled else (0, 0)
    stands_alone = said = False
    for number, line in enumerate(lines):
        is_head = number < first and len(line.bare) < 100 and not _SPEECH.search(line.bare)
        if line.speaker is not None:
            speaker = speaker_name(line.speaker)
            stands_alone, said = not line.said, bool(line.said)
            turns.append(SpokenTurn(speaker, line.said))
        elif (
            speaker is None or is_head or _BOX.match(line.written) or _APP_LINE.fullmatch(line.bare)
        ):
            rest.append(line.written)
        elif not line.bare:
            if said and not (whole and (stands_alone or announced)):
                speaker = "" if whole or number < last else None
        elif not _ONLY_STAMP.fullmatch(line.bare):
            said = True
            turns.append(SpokenTurn(speaker, line.bare))
