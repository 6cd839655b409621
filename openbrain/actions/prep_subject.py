"""Working out what a `prep` is about: a person, a project or a meeting."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from openbrain.actions.lookup import page_named
from openbrain.errors import OpenBrainError
from openbrain.search.reading import Library, NotFound
from openbrain.text.calendar_words import in_words
from openbrain.text.words import bare_words
from openbrain.views.meetings import CROWD, Meeting, meetings
from openbrain.views.projects.definitions import projects_in
from openbrain.wiki.entries import Party
from openbrain.wiki.people import People
from openbrain.workspace import Workspace

DAYS_AHEAD = 14
_NEXT_MEETING = ("", "next", "meeting", "next meeting")


@dataclass(frozen=True)
class PrepSubject:
    kind: Literal["person", "project", "meeting"]
    title: str
    ref: str = ""
    """The page, or the calendar's item."""
    when: str = ""
    parties: tuple[Party, ...] = ()


def subject_named(workspace: Workspace, library: Library, typed: str) -> PrepSubject:
    """Try the pages, then people with no page, then the coming meetings."""
    if " ".join(typed.lower().split()) in _NEXT_MEETING:
        return _next_meeting(workspace, library)
    people = People(library.draft)
    with suppress(NotFound):
        return _page(library, people, typed)
    with suppress(NotFound):
        return _without_page(workspace, library, people, typed)
    wanted = set(bare_words(typed))
    for when, meeting in _coming(workspace, library):
        if typed == meeting.ref or (wanted and wanted <= set(bare_words(meeting.title))):
            return _meeting(when, meeting)
    raise OpenBrainError(
        f"No person, project or coming meeting is named {typed[:200]!r}.",
        "See `openbrain people` and `openbrain projects --all`.",
    )


def _page(library: Library, people: People, typed: str) -> PrepSubject:
    names = {path: [people.title(path), *listed] for path, listed in people.addresses.items()}
    names |= {each.path: [each.title, *each.aliases] for each in projects_in(library.draft)}
    shown = {path: each for path, each in names.items() if library.visible.allows_page(path)}
    page = page_named(typed, shown, "people")
    if page in people.addresses:
        return PrepSubject("person", people.title(page), page, parties=(people.party_on(page),))
    return PrepSubject("project", names[page][0], page)


def _without_page(
    workspace: Workspace, library: Library, people: People, typed: str
) -> PrepSubject:
    """A party to an open loop or, for the owner, anyone in the mail."""
    entries = (e for e in library.draft.entries() if e.live and library.visible.allows_entry(e))
    in_loops = [party for entry in entries for party in entry.parties]
    in_mail = [] if library.visible.limited else workspace.archive.people.named()
    for among in (in_loops, map(people.party, in_mail)):
        parties = {party.address or party.name: party for party in among}
        with suppress(NotFound):
            names = {key: [party.name, key] for key, party in parties.items()}
            party = parties[page_named(typed, names, "people")]
            return PrepSubject("person", party.name, parties=(party,))
    raise NotFound(typed, refused=False)


def _next_meeting(workspace: Workspace, library: Library) -> PrepSubject:
    """The next with other people in it that a stranger did not put in the calendar."""
    for when, meeting in _coming(workspace, library):
        if meeting.attendees and not meeting.unconfirmed:
            return _meeting(when, meeting)
    raise OpenBrainError(
        f"No meeting with other people is in the calendar for the next {DAYS_AHEAD} days.",
        "Name a person or a project, or add a calendar with `openbrain source add calendar`.",
    )


def _coming(workspace: Workspace, library: Library) -> Iterator[tuple[str, Meeting]]:
    """Each meeting that has not ended, with its day and time in words."""
    now = workspace.settings.now()
    for ahead in range(DAYS_AHEAD + 1):
        day = now.date() + timedelta(ahead)
        found = meetings(workspace, library.draft, (), library.visible, day)
        for meeting in sorted(found, key=lambda each: not each.time):
            if ahead or not meeting.time or max(meeting.time.split("-")) >= f"{now:%H:%M}":
                yield f"{in_words(day)} {meeting.time}".strip(), meeting


def _meeting(when: str, meeting: Meeting) -> PrepSubject:
    return PrepSubject("meeting", meeting.title, meeting.ref, when, meeting.attendees[:CROWD])
