"""What an agent is told at the start of a session. It is sent unasked, so no stranger is in it."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import zip_longest
from pathlib import Path

from openbrain.access.audience import audience_of
from openbrain.access.visibility import Visibility
from openbrain.actions.clients import client_named
from openbrain.errors import UsageError
from openbrain.health import health
from openbrain.llm.budget import estimate_tokens
from openbrain.text.clean import shorten
from openbrain.text.redact import redact
from openbrain.text.words import fold
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.fields import role
from openbrain.workspace import Workspace, prompt

OPENING, CLOSING = "<openbrain-context>", "</openbrain-context>"
TOKENS = 1000
DAYS_AHEAD = 14
LINE_CHARACTERS = 400

_WHO_I_AM = re.compile(r"(?ims)^#+ *who i am\W*?$(.*?)(?=^#|\Z)")
_MORE = "More is in the wiki than fits here."


def context(
    workspace: Workspace, *, project: str = "", client: str = "", tokens: int = TOKENS
) -> str:
    """The sections take turns to add a line, so that a long one cannot crowd out the rest."""
    draft = workspace.wiki.read()
    behind = filter(None, [warning(workspace, draft)])
    head = [OPENING, _introduction(workspace, project), *(f"OpenBrain: {x}" for x in behind)]
    foot = ["", prompt("context"), CLOSING]
    room = tokens - (least := estimate_tokens("\n".join([*head, "", _MORE, *foot])))
    if room < 0:
        raise UsageError(f"{tokens} tokens are too few.", f"Allow at least {least}.")
    sections = _Briefing(workspace, draft, project, client).sections()
    shown = {heading: list[str]() for heading in sections}
    more: list[str] = []
    for turn in zip_longest(*sections.values()):
        before = room
        for heading, line in zip(sections, turn, strict=True):
            if line is None:
                continue
            lines = [f"- {line}"] if shown[heading] else ["", f"## {heading}", f"- {line}"]
            if (cost := estimate_tokens("\n".join(["", *lines]))) <= room:
                shown[heading] += lines
                room -= cost
            else:
                more = ["", _MORE]
        if room == before:
            break
    return "\n".join([*head, *(line for lines in shown.values() for line in lines), *more, *foot])


def warning(workspace: Workspace, draft: Draft) -> str:
    """Why the brain may be out of date, or nothing. It names no source and no error."""
    return health(workspace, draft).summary


def project_at(folder: Path) -> str:
    """The name of the repository that holds the folder, or else the folder's own."""
    folder = folder.resolve()
    repositories = (place for place in (folder, *folder.parents) if (place / ".git").exists())
    return next((place for place in repositories if place != Path.home()), folder).name


def _introduction(workspace: Workspace, project: str) -> str:
    settings = workspace.settings
    owner, today = settings.owner, settings.today()
    where = f' This project is "{project}".' if project else ""
    return _plain(f"The user is {owner.name} ({owner.timezone}). Today is {today:%A %F}.{where}")


class _Briefing:
    """Lines are made only as they are needed, since checking an entry's privacy reads its items."""

    def __init__(self, workspace: Workspace, draft: Draft, project: str, client: str) -> None:
        self._workspace, self._project = workspace, project
        self._draft = draft
        self._today = self._draft.today
        audience = audience_of(client_named(workspace.settings, client))
        self._visible = Visibility(workspace, audience, self._draft)

    def sections(self) -> dict[str, Iterator[str]]:
        notes = [e for e in self._entries_in("notes/") if e.kind in (Kind.MEMORY, Kind.FACT)]
        notes.sort(key=_rank, reverse=True)
        own = [e for e in notes if e.project and fold(e.project) == fold(self._project)]
        own += self._entries_in(layout.page_for("projects", self._project))
        general = [entry for entry in notes if not entry.project]
        return {
            "About the user": self._about(),
            "Due": self._lines(self._due()),
            "Notes for this project": self._lines(own),
            "Notes": self._lines(general),
        }

    def _about(self) -> Iterator[str]:
        told = _WHO_I_AM.search(self._workspace.brief())
        if told and self._visible.allows_page(layout.PROFILE):
            paragraphs = re.split(r"\n\s*\n|\n\s*[-*+] ", told[1])
            yield from filter(None, map(_plain, paragraphs))
        yield from self._lines(self._entries_in(layout.PROFILE))

    def _due(self) -> list[Entry]:
        """The nearest to today first, on either side, and then what has no date."""
        horizon = self._today + timedelta(DAYS_AHEAD)
        loops = self._draft.entries(Kind.COMMITMENT)
        events = [
            e for e in self._entries_in(layout.LOGISTICS) if (_day(e) or date.min) >= self._today
        ]
        soon = [entry for entry in (*loops, *events) if (_day(entry) or horizon) <= horizon]
        return sorted(soon, key=lambda entry: abs((_day(entry) or date.max) - self._today))

    def _entries_in(self, place: str) -> list[Entry]:
        pages = (self._draft.page(path) for path in self._draft.paths if path.startswith(place))
        return [entry for page in pages for entry in page.entries.values()]

    def _lines(self, entries: Iterable[Entry]) -> Iterator[str]:
        for entry in entries:
            snoozed = entry.is_snoozed(self._today)
            hidden = entry.unconfirmed or snoozed or not entry.live or entry.is_past(self._today)
            if not hidden and self._visible.allows_entry(entry):
                yield self._line(entry)

    def _line(self, entry: Entry) -> str:
        """An agent's mark comes first, where the note's own words cannot stand in for it."""
        mark = f"[by agent {_plain(entry.agent)}] " if entry.agent else ""
        parts = [mark + _plain(entry.text)]
        if entry.kind is Kind.COMMITMENT and entry.party:
            parts.append(f"{role(entry)} {_plain(self._name(entry))}")
        if entry.due:
            parts.append(
                f"{'overdue since' if entry.is_overdue(self._today) else 'due'} {entry.due}"
            )
        elif entry.kind is Kind.LOGISTICS:
            parts.append(f"on {entry.on}")
        return " · ".join([*parts, *(["contested"] if entry.contests else []), entry.id])

    def _name(self, entry: Entry) -> str:
        """A display name is its bearer's own text, so only that of a known person is shown."""
        assert entry.party
        party = entry.party
        if (
            party.page
            or not party.address
            or self._workspace.archive.people.is_contact(party.address)
        ):
            return party.name or party.address
        return "someone"


def _day(entry: Entry) -> date | None:
    return entry.due or (entry.on if entry.kind is Kind.LOGISTICS else None)


def _rank(entry: Entry) -> tuple[bool, float, date]:
    """The owner's notes come first, whatever importance an agent gives its own."""
    importance = 0.5 if entry.importance is None else entry.importance
    return not entry.agent, importance, entry.on or date.min


def _plain(text: str) -> str:
    """One line that can neither open nor close a tag."""
    return re.sub(r"<(?=\s*[/\w])", "&lt;", shorten(redact(text), LINE_CHARACTERS))
