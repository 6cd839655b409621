"""The turns in WebVTT and SubRip files."""

import html
import io
import re
from collections import Counter

from openbrain.sources.documents import DocumentError
from openbrain.sources.meetings.names import is_label, may_be_label, speaker_name
from openbrain.sources.meetings.turns import SpokenTurn, is_unfinished, joined

SUBTITLES = (".vtt", ".srt", ".sbv")

_VOICE = re.compile(r"<v(?:\.[^ >]*)? ([^>]{0,200})>")
_TIMING = re.compile(r"^ ?[\d:.,]{3,14} ?--> ?[\d:.,]{3,14}.*", re.M)
_TAG = re.compile(r"</?[\w.:][^<>]{0,200}>|\{\\[^{}]{0,50}\}")
_LABEL = re.compile(
    r"(?:>>|-)? ?(?:[\[(](?P<within>[^\[\]():]{1,60})(?:\]:?|\):|\)$)"
    r"|(?P<before>[^:：?!]{1,60})(?::(?: |$)|：))\s*"
)
_WEBEX_ID = re.compile(r'\d+ "([^"<>]{1,100})"(?: \(\d+\))?')
_SOUND = re.compile(r"music|laugh\w*|applause|silence|inaudible|crosstalk|noise|cough\w*", re.I)


def subtitle_turns(text: str) -> list[SpokenTurn]:
    """The turns in the file. A cue with no name continues only a broken sentence."""
    cues = _cues(text)
    labels = Counter(_label(line)[0] for cue in cues for line in cue)
    turns: list[SpokenTurn] = []
    for cue in cues:
        in_voice = False
        for number, line in enumerate(cue):
            lead, *voiced = _VOICE.split(line)
            who, said = ("", "") if in_voice else _label(lead)
            if who and (is_label(who) or may_be_label(who)):
                named = is_label(who) or labels[who] > 1
                turns.append(SpokenTurn(speaker_name(who) if named else "", said))
            elif said := _plain(lead):
                goes_on = turns and (number or is_unfinished(turns[-1].text))
                changes = said.startswith((">>", "- "))
                turns.append(SpokenTurn(turns[-1].speaker if goes_on and not changes else "", said))
            for voice, said in zip(voiced[::2], voiced[1::2], strict=True):
                turns.append(SpokenTurn(speaker_name(html.unescape(voice)), _plain(said)))
                in_voice = True
    return joined(turns)


def _cues(text: str) -> list[list[str]]:
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    text = "\n".join(" ".join(line.split()) for line in text.strip().split("\n"))
    kind = "vtt" if not text[:1].isdigit() else "sbv" if ":" in text[:3] else "srt"
    # Only the order matters, and Teams writes times that the format forbids: 0:0:1.5.
    timing = "00:00:00,000 --> 00:00:00,000" if kind == "srt" else "00:00.000 --> 00:00.000"
    text = _TIMING.sub(timing, text)
    try:
        cues = webvtt.from_buffer(io.StringIO(text), format=kind).captions
    except (MalformedFileError, MalformedCaptionError):
        start = "with the line WEBVTT, or with a cue's number and its times"
        raise DocumentError(f"It holds no subtitles. They start {start}.") from None
    return [_lines(cue.lines, cue.identifier or "") for cue in cues]


def _lines(lines: list[str], identifier: str) -> list[str]:
    """Webex names the speaker in the cue's identifier, and Meet parts two with a lone dash."""
    lines = [line for line in lines if line != "-"]
    named = _WEBEX_ID.fullmatch(identifier)
    return [f"<v {named[1]}>{' '.join(lines)}"] if named else lines


def _label(line: str) -> tuple[str, str]:
    """What may be a speaker's label at the start of a line, and what follows it."""
    found = _LABEL.match(plain := _plain(line))
    who = (found["within"] or found["before"]) if found else ""
    return (who, plain[found.end() :]) if found and not _SOUND.fullmatch(who) else ("", "")


def _plain(line: str) -> str:
    return html.unescape(_TAG.sub("", line)).strip()
