"""Waking a Mac for its night.

A Mac has one repeating pair of events, one to wake and one to sleep or shut down, and pmset can
only replace or cancel both. So each change sets the other half again.
"""

import re
import sys
from datetime import timedelta
from typing import NamedTuple

from openbrain.config.home import Home
from openbrain.config.settings import Settings
from openbrain.errors import OpenBrainError
from openbrain.schedule import cron, system
from openbrain.schedule.state import load_state, save_state

HEAD_START = timedelta(minutes=2)

_WEEK = "MTWRFSU"
_LETTERS = "UMTWRFS"
_DAYS = {
    "every day": _WEEK,
    "weekdays only": "MTWRF",
    "weekends only": "SU",
    **dict(zip(cron.WEEKDAYS, _LETTERS, strict=True)),
}
_EVENT = re.compile(r"(\w+) at (\d{1,2}):(\d\d)\s?([AP])M (.+)")
_WAKING = ("wake", "poweron")


class PowerEvent(NamedTuple):
    """One half of the pair, as the arguments of `pmset repeat`."""

    kind: str
    days: str
    """Empty where pmset only says "Some days"."""
    time: str

    def __str__(self) -> str:
        days = next((name for name, days in _DAYS.items() if days == self.days), None)
        names = (cron.WEEKDAYS[_LETTERS.index(letter)] for letter in self.days)
        return f"at {self.time[:5]}, {days or ', '.join(names)}"


class Pair(NamedTuple):
    """The machine's repeating events, as pmset prints them."""

    on: str | None
    off: str | None


def planned(settings: Settings) -> PowerEvent:
    """The wake before the schedule's first time of day, on the Mac's own clock."""
    expression = cron.of(settings)
    fields = cron.fields(expression)
    shift = system.mac_clock_shift(settings) - HEAD_START
    firings = cron.firings(expression, fields.hours[0], fields.minutes[0], shift)
    letters = "".join(_WEEK if f.weekday is None else _LETTERS[f.weekday] for f in firings)
    days = "".join(letter for letter in _WEEK if letter in letters)
    return PowerEvent("wakeorpoweron", days, f"{firings[0].hour:02}:{firings[0].minute:02}:00")


def existing() -> Pair:
    if not system.is_mac():
        raise OpenBrainError("Only a Mac can be woken.", "Here a missed night is caught up later.")
    report = system.require("pmset", "-g", "sched", remedy="Try that command in a terminal.")
    repeating = report.partition("Repeating power events:")[2].partition("Scheduled power")[0]
    lines = [line.strip() for line in repeating.splitlines() if line.strip()]
    return Pair(
        on=next((line for line in lines if line.startswith(_WAKING)), None),
        off=next((line for line in lines if not line.startswith(_WAKING)), None),
    )


def is_set(settings: Settings) -> bool:
    """Whether the Mac wakes when the schedule needs it, as far as pmset tells."""
    wanted, actual = planned(settings), _parse(existing().on or "")
    return actual is not None and actual.time == wanted.time and actual.days in (wanted.days, "")


def set_wake(home: Home, settings: Settings) -> None:
    """Replace the machine's repeating wake. Show the owner `existing()` and ask first."""
    event = planned(settings)
    _repeat(*event, *_other_half(existing(), instead=f"{' '.join(event)} TYPE DAYS TIME"))
    _remember(home, existing().on)


def cancel_wake(home: Home) -> bool:
    """Cancel the repeating wake if it is still the one that we set, and say whether it was."""
    ours = load_state(home).wake
    if ours is None or not system.is_mac():
        return False
    pair = existing()
    if pair.on == ours:
        other = _other_half(pair, instead="cancel")
        _repeat("cancel")
        if other:
            _repeat(*other)
    _remember(home, None)
    return pair.on == ours


def _parse(line: str) -> PowerEvent | None:
    match = _EVENT.fullmatch(line)
    if not match:
        return None
    kind, hour, minute, half, days = match.groups()
    time = f"{int(hour) % 12 + (12 if half == 'P' else 0):02}:{minute}:00"
    return PowerEvent(kind, _DAYS.get(days, ""), time)


def _other_half(pair: Pair, instead: str) -> tuple[str, ...]:
    if pair.off is None:
        return ()
    event = _parse(pair.off)
    if event is None or not event.days:
        raise OpenBrainError(
            f"A change to the wake would lose this Mac's other event, `{pair.off}`, "
            "because pmset does not say on which days it falls.",
            f"Run `sudo pmset repeat {instead}` yourself, and set that event again.",
        )
    return event


def _repeat(*arguments: str) -> None:
    command = ("pmset", "repeat", *arguments)
    can_ask = sys.stdin is not None and sys.stdin.isatty()
    sudo = ("sudo",) if can_ask else ("sudo", "-n")
    system.require(*sudo, *command, remedy=f"Run `sudo {' '.join(command)}` in a terminal.")


def _remember(home: Home, wake: str | None) -> None:
    state = load_state(home)
    state.wake = wake
    save_state(home, state)
