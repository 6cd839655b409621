"""`schedule.json`: what the schedule remembers. Losing it costs one extra run."""

from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from openbrain.config.files import write_atomically
from openbrain.config.home import Home

Moment = Annotated[datetime, Meta(tz=True)]


class ScheduleState(msgspec.Struct, kw_only=True):
    version: Literal[1] = 1
    expected_since: Moment | None = None
    """When the schedule was set or resumed. No night before it was missed."""
    last_good: Moment | None = None
    """When the last good run began."""
    last_attempt: Moment | None = None
    failures: Annotated[int, Meta(ge=0)] = 0
    """Attempts at the current night that have not ended well."""
    digest_day: date | None = None
    wake: str | None = None
    """The repeating wake that we set, as pmset prints it."""


def _path(home: Home) -> Path:
    return home.path / "schedule.json"


def load_state(home: Home) -> ScheduleState:
    """The stored state, or a fresh one if it is missing or damaged."""
    try:
        return msgspec.json.decode(_path(home).read_bytes(), type=ScheduleState)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError):
        return ScheduleState()


def save_state(home: Home, state: ScheduleState) -> None:
    write_atomically(_path(home), msgspec.json.format(msgspec.json.encode(state)) + b"\n")
