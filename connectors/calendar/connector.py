"""Calendars: iCalendar files, folders and addresses, and Google Calendar.

Each fetch reads a window around now afresh, and gives what differs from the last one.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Annotated

import msgspec

from openbrain.sources import Context, Dialogue, Item, Options, Page, Skip, SourceError, digest
from openbrain.sources.folders import File, Folder
from openbrain.sources.google import Google
from openbrain.sources.http import RequestRefused, Service, rebase

from .events import Occurrence, Unread, Window, local, removed
from .google import read_google
from .ics import MAX_BYTES, IcsReader

_OVERLAP = timedelta(days=7)
"""How long after an event a change to it is still noticed."""
_EVENT = "event:"
"""Followed by the event's key. The value is `day version home series`."""
_SKIP = "skip:"
_ADDRESS = re.compile(r"(https?|webcals?)://", re.IGNORECASE)


class CalendarOptions(Options, frozen=True):
    path: str = ""
    url: str = ""
    calendars: tuple[str, ...] = ()
    days_ahead: Annotated[int, msgspec.Meta(ge=1, le=3660)] = 90
    base_url: str = ""

    def __post_init__(self) -> None:
        if sum(map(bool, (self.path, self.url, self.calendars))) > 1:
            raise ValueError("give only one of `path`, `url` and `calendars`")


@dataclass
class _Snapshot:
    occurrences: dict[str, Occurrence] = field(default_factory=dict)
    unread: list[Unread] = field(default_factory=list)


class Calendar:
    summary = "A calendar: .ics files, a private address, or Google Calendar"
    options = CalendarOptions
    window_days = 30

    def __init__(self, options: CalendarOptions, context: Context) -> None:
        self._options = options
        self._context = context
        self._zone = context.owner.zone
        self._google = Google("calendar", "Google Calendar", context, options.base_url)

    def sign_in(self, dialogue: Dialogue) -> None:
        if self._options.path or self._options.url:
            dialogue.say("This calendar needs no sign-in.")
            return
        question = "Paste the calendar's private iCal address, or nothing to sign in to Google"
        address = "" if self._options.calendars else dialogue.ask(question, hidden=True).strip()
        if not address:
            self._google.sign_in(dialogue)
        elif _ADDRESS.match(address):
            self._context.secret.set(address)
        else:
            raise SourceError("That is not an address.", "It starts with https:// or webcal://.")

    def test(self) -> str:
        snapshot = self._snapshot(self._window(self._context.now))
        found = (
            f"Found {len(snapshot.occurrences)} events in the next {self._options.days_ahead} days."
        )
        skips = [f"{each.skip.where}: {each.skip.reason}" for each in snapshot.unread[:3]]
        return "\n".join([found, *skips])

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        now = self._context.now
        read = min(now, datetime.fromisoformat(cursor["read"])) if "read" in cursor else since
        window = self._window(max(since, read - _OVERLAP))
        snapshot = self._snapshot(window, held_events="held" in cursor)
        items: list[Item | Skip] = []
        changes: dict[str, str | None] = {"read": now.isoformat()}
        for name, value, item in (
            *self._changed(snapshot, cursor),
            *self._gone(snapshot, cursor, window),
        ):
            changes[name] = value
            items += [item] if item else []
        if snapshot.occurrences:
            changes["held"] = "yes"
        yield Page(items, changes)

    def _changed(
        self, snapshot: _Snapshot, cursor: Mapping[str, str]
    ) -> Iterator[tuple[str, str, Item | Skip]]:
        now = self._context.now
        for key, occurrence in snapshot.occurrences.items():
            # Calendars stamp events with the time of the export, which says nothing.
            at = now if _EVENT + key in cursor else min(now, local(occurrence.start, self._zone))
            item = occurrence.item(self._context.owner, at)
            version = digest(item.text, item.quoted, *item.labels)
            state = (
                f"{item.events[0].day} {version} {digest(occurrence.home)} {digest(occurrence.uid)}"
            )
            if cursor.get(_EVENT + key) != state:
                yield _EVENT + key, state, item
        for unread in snapshot.unread:
            if _skip_name(unread) not in cursor:
                yield _skip_name(unread), "reported", unread.skip

    def _gone(
        self, snapshot: _Snapshot, cursor: Mapping[str, str], window: Window
    ) -> Iterator[tuple[str, None, Item | None]]:
        """What the cursor can forget. Only an event still to come is cancelled by its absence."""
        doubtful = {digest(unread.scope) for unread in snapshot.unread}
        skips = {_skip_name(unread) for unread in snapshot.unread}
        now = self._context.now.astimezone(self._zone)
        for name, state in cursor.items():
            key = name.removeprefix(_EVENT)
            if name.startswith(_SKIP) and name not in skips:
                yield name, None, None
            elif name.startswith(_EVENT) and key not in snapshot.occurrences:
                written, _, *scopes = state.split()
                day = date.fromisoformat(written)
                if doubtful.isdisjoint(scopes):
                    upcoming = now.date() <= day < window.end.date()
                    yield name, None, removed(key, day, now) if upcoming else None

    def _window(self, start: datetime) -> Window:
        """Whole days, so that an event of this morning is still in it."""
        today = self._context.now.astimezone(self._zone).date()
        first = min(today, start.astimezone(self._zone).date())
        end = today + timedelta(days=self._options.days_ahead + 1)
        return Window(local(first, self._zone), local(end, self._zone))

    def _snapshot(self, window: Window, held_events: bool = False) -> _Snapshot:
        snapshot = _Snapshot()
        for found in self._read(window, held_events):
            if isinstance(found, Unread):
                snapshot.unread.append(found)
                continue
            key = found.key(self._zone)
            if found.sequence > snapshot.occurrences.setdefault(key, found).sequence:
                snapshot.occurrences[key] = found
        return snapshot

    def _read(self, window: Window, held_events: bool) -> Iterator[Occurrence | Unread]:
        if self._options.path:
            yield from self._read_files(window, held_events)
        elif self._options.url:
            yield from self._read_address(self._options.url, window)
        elif _ADDRESS.match(secret := self._context.secret.get() or ""):
            yield from self._read_address(secret, window)
        else:
            for calendar in self._options.calendars or ("primary",):
                yield from read_google(self._google, calendar, self._context.owner, window)

    def _read_files(self, window: Window, held_events: bool) -> Iterator[Occurrence | Unread]:
        folder = Folder(self._options.path, self._context, suffixes=(".ics", ".ical", ".icalendar"))
        files = folder.files()
        broken = []
        for file in files:
            for found in self._read_file(file, window):
                if isinstance(found, Unread) and found.scope == file.where:
                    broken.append(f" {file.where}: {found.skip.reason}")
                yield found
        if held_events and len(broken) == len(files):
            raise SourceError(
                f"{folder.root} used to hold calendars and now has none.{''.join(broken[:1])}",
                f"Restore them, or set `path` with `openbrain source edit {self._context.name}`.",
            )

    def _read_file(self, file: File, window: Window) -> Iterator[Occurrence | Unread]:
        try:
            with file.path.open("rb") as opened:
                data = opened.read(MAX_BYTES + 1)
        except OSError as error:
            yield Unread(file.where, Skip(file.where, f"It cannot be opened: {error.strerror}."))
        else:
            yield from IcsReader(file.where, self._context.owner, window, file.where).read(data)

    def _read_address(self, address: str, window: Window) -> Iterator[Occurrence | Unread]:
        name = self._context.name
        remedy = "Copy the calendar's private iCal address again, and run " + (
            f"`openbrain source edit {name} --set url=...`."
            if self._options.url
            else f"`openbrain source auth {name}`."
        )
        url = rebase(re.sub("(?i)^webcals?:", "https:", address.strip()), self._options.base_url)
        try:
            data = (
                Service("The calendar's server", self._context)
                .get(url, max_bytes=MAX_BYTES)
                .content
            )
        except RequestRefused as refusal:
            raise SourceError(
                f"The calendar's address is refused (HTTP {refusal.status}).", remedy
            ) from None
        for found in IcsReader(name, self._context.owner, window).read(data):
            if isinstance(found, Unread) and found.scope == name:
                raise SourceError("The address does not give a readable iCalendar file.", remedy)
            yield found


def _skip_name(unread: Unread) -> str:
    return _SKIP + digest(unread.skip.where, unread.skip.reason)
