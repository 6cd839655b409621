"""Reading the dates that sources write."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

__all__ = ["read_time"]


def read_time(text: str) -> datetime | None:
    """Read an ISO or a mail date, since writers use both whichever their format prescribes.

    One with no offset is in UTC. `None` if it is unreadable, or a stand-in such as 1970.
    """
    text = text.strip()
    try:
        at = datetime.fromisoformat(text) if text[:4].isdigit() else parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return at.replace(tzinfo=at.tzinfo or UTC) if 1970 < at.year < 9000 else None
