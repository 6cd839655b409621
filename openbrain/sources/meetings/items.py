"""A transcript as items: one for each turn, so that each binds only its speaker."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from typing import NamedTuple

from openbrain.config.settings import Owner
from openbrain.sources.dates import time_in
from openbrain.sources.folders import File
from openbrain.sources.item import MEETING, Genre, Item, Origin, Person, as_person
from openbrain.sources.meetings.names import is_owners_label
from openbrain.sources.meetings.turns import SpokenTurn, is_murmur, joined
from openbrain.text.digest import digest
from openbrain.text.words import words

_MAX_LISTENERS = 12
_ZOOM_CLOUD = re.compile(r"GMT(\d{8})-(\d\d)(\d\d)(\d\d)")
_TEAMS = re.compile(r"(?<!\d)(\d{8})_(\d\d)(\d\d)(\d\d)(?!\d)")
_CLOCK_IN_NAME = re.compile(r"(?:(?<=\d[ T])|(?<=\d at ))(\d\d)[_ -]?(\d\d)(?![\d.:])")
_NO_TITLE = re.compile(
    r"\d{9,}|GMT\d+-\d+|\d{4}[-_./]?\d\d[-_./]?\d\d"
    r"(?:(?:[ _T]| at )\d\d[._: ]?\d\d(?:[._:]?\d\d)?(?: [A-Z]{3,4}\b(?:[+-][\d_:]+)?)?)?"
    r"|(?i:(?:meeting[ _])?(?:saved_)?(?:closed_caption|(?<![a-z])(?:transcript|recording))s?)"
    r"|Notes by Gemini|\.cc$|\b[0-9a-f]{32}$"
)
_DATE_FIELD = re.compile(r"\W*(?:meeting )?(?:date|when|created|start(?:ed| time)?)\W*:\W*", re.I)
_BEFORE_DAY = re.compile(r".{1,150} - (?=[A-Z][a-z]{2,8} \d\d?$)")
_TITLE_FIELD = re.compile(r"\W*(?:meeting(?: title)?|title|topic)\W*:\W*(.+)", re.I)
_ASKS = re.compile(r"[?？]|\b(?:please|(?:can|could|would|will|need|like|want) you)\b", re.I)


class MeetingFacts(NamedTuple):
    key: str
    title: str
    start: datetime
    undated: bool
    """True if nothing tells when it began, so that `start` is when it was saved."""
    path: str = ""


def meeting_facts(
    file: File, head: Sequence[str], title: str, owner: Owner, now: datetime
) -> MeetingFacts:
    """The title and start, from the lines at the `head` of the file or else from its path."""
    saved = min(datetime.fromtimestamp(file.mtime_ns // 10**9, owner.zone), now)
    name = _TEAMS.sub(r"\1 \2:\3:\4", _ZOOM_CLOUD.sub(r"\1 \2:\3:\4 UTC ", file.name))
    hints = [*(d for line in head for d in _dates(line, saved)), _CLOCK_IN_NAME.sub(r"\1:\2", name)]
    found = (time_in(hint, owner.zone, before=saved) for hint in hints)
    times = [at.astimezone(owner.zone) for at in found if at and at.date() <= saved.date()]
    exact = (at for at in times if at.date() == times[0].date() and at.time() != time(12))
    start = min(next(exact, times[0]), now) if times else saved
    stated = (field[1] for line in head if (field := _TITLE_FIELD.match(line[:300])))
    *folders, base = file.name.split("/")
    titles = map(_tidy_title, (title, *stated, base.rpartition(".")[0], *folders[-1:]))
    key = digest(file.where, length=20)
    return MeetingFacts(key, next(filter(None, titles), ""), start, not times, file.where)


def turn_items(
    turns: Sequence[SpokenTurn], meeting: MeetingFacts, owner: Owner, *, binding: bool = True
) -> Iterator[Item]:
    """Each turn as a message. That of an unnamed speaker is only searchable.

    It is to whoever answers its question, or else to whoever spoke before, and is copied to the
    rest. It is known by its speaker and words, so a corrected transcript is read only where it
    changed. Turns are a second apart, which keeps their order.
    """
    turns = _without_murmurs(turns)
    people = _people(list(dict.fromkeys(turn.speaker for turn in turns if turn.speaker)), owner)
    me, speakers = as_person(owner), [people.get(turn.speaker) for turn in turns]
    room = list(dict.fromkeys([me, *people.values()]))[:_MAX_LISTENERS]
    repeats = Counter[SpokenTurn]()
    for number, (turn, speaker) in enumerate(zip(turns, speakers, strict=True)):
        repeats[turn] += 1
        before, after = speakers[number - 1 : number], speakers[number + 1 : number + 2]
        listeners = [person for person in room if person != speaker]
        heard = after if _ASKS.search(turn.text) else before or after
        to = [person for person in heard if person and person != speaker]
        if len(listeners) == 1 and None not in heard:
            to = listeners
        yield Item(
            kind=MEETING,
            key=digest(meeting.key, *turn, str(repeats[turn]), length=20),
            at=meeting.start + timedelta(seconds=number),
            undated=meeting.undated,
            title=meeting.title,
            text=turn.text,
            author=speaker or Person(),
            origin=Origin.OWNER if speaker == me else Origin.COLLEAGUE if speaker else Origin.OTHER,
            genre=Genre.MESSAGE if speaker and binding else Genre.RECORD,
            to=tuple(to),
            cc=tuple(person for person in listeners if person not in to),
            threads=(meeting.key,),
            path=meeting.path,
        )


def _dates(line: str, saved: datetime) -> list[str]:
    """The readings of a line that gives the meeting's date. Granola and Fathom give no year."""
    if field := _DATE_FIELD.match(line) or _BEFORE_DAY.match(line):
        value = line[field.end() : 200]
        years = () if re.search(r"\d{4}", value) else (saved.year, saved.year - 1)
        return [value, *(re.sub(r"(?=,? \d\d?:)|$", f" {year}", value, count=1) for year in years)]
    line = line[:200].partition(" · ")[0]
    return [line] if len(re.findall(r"[^\W\d]{4,}", line)) <= 2 else []


def _tidy_title(name: str) -> str:
    return _NO_TITLE.sub("", name).replace("_", " ").replace("()", "").strip(" .-–*@")


def _without_murmurs(turns: Sequence[SpokenTurn]) -> list[SpokenTurn]:
    """Without "Mhm" and the like, unless it answers something."""
    above = ["", *(turn.text for turn in turns)]
    pairs = zip(above, turns, strict=False)
    return joined(t for said, t in pairs if _ASKS.search(said) or not is_murmur(t.text))


def _people(speakers: list[str], owner: Owner) -> dict[str, Person]:
    """Who each label is. A first name alone is the one speaker who has it, or else nobody."""
    by_first_name = defaultdict[str, list[str]](list)
    for name in (owner.name, *(s for s in speakers if not is_owners_label(s, owner.name))):
        if len(spelt := words(name)) > 1:
            by_first_name[spelt[0]].append(name)
    people = {}
    for label in speakers:
        fuller = by_first_name.get(" ".join(words(label)), [])
        if len(fuller) > 1:
            continue
        if is_owners_label(label, owner.name) or owner.has_address(label):
            people[label] = as_person(owner)
        elif "@" in label:
            people[label] = Person(label.lower())
        else:
            people[label] = Person(name=fuller[0] if fuller else label)
    return people
