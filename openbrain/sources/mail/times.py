"""When a message was written, on its writer's clock."""

import re
from datetime import datetime
from email.message import Message

from openbrain.config.settings import Owner
from openbrain.sources.dates import days_in, read_time, time_in
from openbrain.sources.mail.mime import header_text
from openbrain.text.clean import shorten

_STANDARD = re.compile(r"(?:\w{3}, )?\d\d? [A-Z][a-z]{2} \d{4} \d\d:\d\d(?::\d\d)? [+-]\d{4}\b")
_WAKING_HOURS = range(7, 22)


def written_at(
    message: Message, owner: Owner, received: datetime | None, *, is_own: bool
) -> datetime | None:
    """The time in the Date header, or else when the last server or the mailbox took it in.

    Exchange and many apps write every Date in UTC, where "tomorrow" may be another day than it
    was for the writer. So such a time goes on the owner's clock, unless somebody else wrote it at
    an hour that is likelier in UTC.
    """
    date = header_text(message.get("Date", ""))
    arrived = read_time(message.get("Received", "").rpartition(";")[2]) or received
    at = read_time(date) if _STANDARD.match(date) else None
    at = at or time_in(date, owner.zone, before=arrived) or read_time(date) or arrived
    if at is None or at.utcoffset():
        return at
    local = at.astimezone(owner.zone)
    likelier_in_utc = at.hour in _WAKING_HOURS and local.hour not in _WAKING_HOURS
    return at if likelier_in_utc and not is_own else local


def no_date(message: Message) -> str:
    """Why `written_at` found no time, and what to do."""
    if not (date := shorten(message.get("Date", ""), 60)):
        return "It has no readable Date header."
    days = " or ".join(f"{day.day} {day:%B}" for day in days_in(date, short_years=True))
    cause = f"may mean {days}" if " or " in days else "is not a date"
    return f'Its Date header, "{date}", {cause}. Write it like 2 Mar 2026 09:30 +0100.'
