"""Who said what, in the text and Markdown that meeting apps save."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from openbrain.sources.meetings.labels import (
    APP_LINE,
    BOX,
    ONLY_STAMP,
    TranscriptLine,
    drop_initials,
    note_bare_names,
    note_loose_labels,
    read_line,
)
from openbrain.sources.meetings.names import is_owners_label, speaker_name
from openbrain.sources.meetings.turns import SpokenTurn, joined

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
_LISTED = re.compile(r"\s*(?:[-*+•]|\d{1,3}\.) ")
_NEXT_VOICE = re.compile(r"(?<=\S)[ \t]+(?=(?:Me|Them|Speaker \w{1,2}): )")
_REPLY = re.compile(r"(?i)(?:good|great|fine|right|ok|okay|sure|yes|yeah|no|thanks|hi|well|so)\b")
_SPEECH = re.compile(
    r"\b(?:I|[Ww]e|[Yy]ou|[Ll]et['’]s|[Ii]ch|[Jj]e)\b|[?？]|니다|[어아해세네]요|ます|です"
)


def split_transcript(
    text: str, owner_name: str, *, expected: bool = False
) -> tuple[str, list[SpokenTurn]]:
    """The text without what was spoken in it, and the spoken turns.

    Speech stands below a heading such as "Transcript", or is a dialogue between named people.
    `expected` is for a file that is known to be a transcript, where any name starts a turn.
    """
    lines = [read_line(piece) for line in text.split("\n") for piece in _voices(line)]
    rest: list[str] = []
    turns: list[SpokenTurn] = []
    for announced, section in _sections(lines):
        note_bare_names(section, owner_name)
        note_loose_labels(section, owner_name)
        drop_initials(section)
        plain = [
            TranscriptLine(line.written, line.bare) if line.doubtful else line for line in section
        ]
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


def _settle_doubts(lines: list[TranscriptLine]) -> None:
    """A doubtful label that returns is a name. What follows any other is nobody's."""
    counts = Counter(line.speaker for line in lines)
    started = False
    for line in lines:
        if line.doubtful and counts[line.speaker] == 1:
            line.speaker, line.said = "" if started else None, line.bare
        started = started or line.speaker is not None


def _sections(lines: list[TranscriptLine]) -> Iterator[tuple[bool, list[TranscriptLine]]]:
    """The runs of lines between headings, and whether each was announced as a transcript."""
    start, announced, level = 0, False, 7
    for number, line in enumerate(lines):
        heading = _HEADING.match(line.written)
        opens = len(line.bare) < 60 and bool(_OPENS.fullmatch(line.bare))
        opens = opens and not line.bare.startswith("</")
        closes = len(line.bare) < 60 and bool(_CLOSES.fullmatch(line.bare))
        if heading and line.speaker is None and not ONLY_STAMP.fullmatch(line.bare):
            closes = closes or not announced or len(heading[1]) <= level
        if opens or closes:
            yield announced, lines[start:number]
            yield False, [TranscriptLine(line.written, "")]
            start, announced, level = number + 1, opens, len(heading[1]) if heading else 2
    yield announced, lines[start:]


def _is_dialogue(lines: list[TranscriptLine], owner_name: str) -> bool:
    """Whether labelled lines are people talking, and not fields or a list of who does what."""
    filled = [line for line in lines if line.bare]
    pairs = [
        pair for pair in pairwise([*filled, TranscriptLine("", "")]) if pair[0].speaker is not None
    ]
    speakers = Counter(line.speaker or "" for line, _ in pairs)
    spoken = [bool(_SPEECH.search(line.said or below.bare)) for line, below in pairs]
    timed = all(line.timed for line, _ in pairs)
    if any(spoken) and all(label.lower().startswith("speaker") for label in speakers):
        return True
    if len(pairs) > 1 and all(spoken) and any(_REPLY.match(line.said) for line, _ in pairs):
        return True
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
    lines: list[TranscriptLine],
    announced: bool,
    whole: bool,
    rest: list[str],
    turns: list[SpokenTurn],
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
        elif speaker is None or is_head or BOX.match(line.written) or APP_LINE.fullmatch(line.bare):
            rest.append(line.written)
        elif not line.bare:
            if said and not (whole and (stands_alone or announced)):
                speaker = "" if whole or number < last else None
        elif not ONLY_STAMP.fullmatch(line.bare):
            said = True
            turns.append(SpokenTurn(speaker, line.bare))
