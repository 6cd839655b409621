"""What it costs to miss an entry today, as points and in words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache

from openbrain.text.words import words
from openbrain.views.ages import last_heard
from openbrain.views.meetings import Meeting
from openbrain.views.workdays import working_days
from openbrain.wiki.entries import Basis, Direction, Entry, Kind
from openbrain.wiki.people import OWNER
from openbrain.workspace import Workspace

DUE_TODAY = 100
"""The points of what the owner owes today. Nothing else has as many."""
PROMISED, ASKED_TWICE, MATTERS, AT_A_MEETING, WOKEN, UNCONFIRMED = 10, 20, 10, 25, 30, -20
OFTEN, LATELY = 6, timedelta(days=60)
"""Someone matters to whom the owner has lately written so often."""

_ASKING = re.compile(r"(?i)[?？]|\b(please|still|remind\w*|again|waiting|any (news|word|update))\b")


@dataclass(frozen=True)
class Cost:
    points: int
    reasons: tuple[str, ...]
    """What raised it, that the entry's own line does not show."""


def costs(
    workspace: Workspace, today: date, entries: Sequence[Entry], meetings: Sequence[Meeting]
) -> dict[str, Cost]:
    """The cost of each loop, candidate, reply and bill, by id."""
    at = {loop.id: meeting for meeting in reversed(meetings) for loop in meeting.loops}
    brief = re.sub(r"(?ims)^#+ *ignore.*?(?=^#|\Z)", "", workspace.brief())
    named, since = f" {' '.join(words(brief))} ", workspace.settings.now() - LATELY

    @cache
    def matters(name: str, address: str) -> bool:
        in_brief = any(f" {' '.join(words(x))} " in named for x in (name, address) if words(x))
        return in_brief or workspace.archive.people.times_written_to(address, since) >= OFTEN

    found = {}
    for entry in entries:
        if entry.probably_done or entry.kind is Kind.CANDIDATE:
            found[entry.id] = Cost(_doubt(entry, today), ())
            continue
        party, meeting = entry.party, at.get(entry.id)
        mine = entry.direction is Direction.I_OWE
        promised = mine and entry.kind is Kind.COMMITMENT and entry.basis is Basis.PROMISED
        signs = (
            (promised, PROMISED, ""),
            (entry.unconfirmed and entry.two_sided, UNCONFIRMED, ""),
            (party and matters(party.name, party.address), MATTERS, ""),
            (times_asked(entry) > 1, ASKED_TWICE, "asked twice"),
            (meeting, AT_A_MEETING, f"meeting {meeting.time[:5] or 'today'}" if meeting else ""),
            (entry.snoozed and working_days(entry.snoozed, today) < 2, WOKEN, "back from snooze"),
        )
        urgency = _urgency(entry, today)
        points = urgency + sum(points for holds, points, _ in signs if holds)
        points = max(points, DUE_TODAY) if urgency == DUE_TODAY else min(points, DUE_TODAY - 1)
        found[entry.id] = Cost(points, tuple(why for holds, _, why in signs if holds and why))
    return found | dict.fromkeys(_repeated(workspace, entries, found), Cost(0, ()))


def _repeated(
    workspace: Workspace, entries: Sequence[Entry], costs: dict[str, Cost]
) -> Iterator[str]:
    """The replies that one message would answer together with a costlier reply or loop."""
    seen = set[tuple[object, ...]]()
    for entry in sorted(entries, key=lambda each: (-costs[each.id].points, each.id)):
        sure = entry.kind in (Kind.COMMITMENT, Kind.REPLY) and not entry.probably_done
        if sure and entry.party and entry.evidence:
            ref = entry.evidence[0].ref
            thread = workspace.archive.items.thread_of(ref) or ref
            key = thread, entry.direction, entry.party.address or entry.party.name
            if key in seen and entry.kind is Kind.REPLY:
                yield entry.id
            seen.add(key)


def times_asked(entry: Entry) -> int:
    """In how many items whoever is owed it has asked for it."""
    owners_side = entry.direction is Direction.OWED_TO_ME
    asking = {
        cited.ref
        for at, cited in enumerate(entry.evidence)
        if (cited.author == OWNER) == owners_side and (at == 0 or _ASKING.search(cited.quote))
    }
    return len(asking) if entry.two_sided else 0


def _doubt(entry: Entry, today: date) -> int:
    """The points of what waits for a verdict. It is news for a morning or two, unless it is due."""
    owed = entry.direction is Direction.I_OWE and entry.due in (today, today + timedelta(days=1))
    return DUE_TODAY - 1 if owed else max(5, 48 - 6 * _silence(entry, today))


def _silence(entry: Entry, today: date) -> int:
    return max(0, working_days(last_heard(entry) or today, today))


def _urgency(entry: Entry, today: date) -> int:
    """The points that its date gives. They fade, as what is long past was mostly dealt with."""
    mine, day = entry.direction is Direction.I_OWE, entry.due or entry.on
    silence = _silence(entry, today)
    if entry.kind is Kind.REPLY:
        return max(5, (60 if mine else 54) - 4 * silence)
    if day is None:
        fading = 3 if entry.basis is Basis.PROMISED else 4
        return max(10, 52 - fading * silence) if mine else max(5, 32 - 2 * abs(silence - 6))
    if day == today:
        return DUE_TODAY if mine else 50
    days = abs(working_days(today, day))
    if day > today:
        return max(5, 80 - 10 * days) if mine else max(5, 30 - 5 * days)
    if entry.kind is Kind.LOGISTICS:
        return 85
    days = min(days, silence + 1)  # it is alive if it was spoken of since, or typed by the owner
    return max(15, 80 - 6 * days) if mine else max(10, 55 - 4 * days)
