"""The lines of an agent's context. It is sent unasked, so no stranger's word is in it.

Lines are made only as they are needed, and few pages are parsed, since a session waits for it.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import chain, islice

from openbrain.access.audience import Audience
from openbrain.access.excerpts import without_marked
from openbrain.access.traces import ENTRY_ID
from openbrain.access.visibility import Visibility
from openbrain.sources.item import Origin
from openbrain.text.clean import shorten
from openbrain.text.redact import redact
from openbrain.text.words import fold, words
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Direction, Entry, Kind
from openbrain.wiki.fields import role
from openbrain.wiki.front_matter import texts, title_of
from openbrain.wiki.regions import lines_in, links_in, plain, read_line
from openbrain.workspace import Workspace

DAYS_AHEAD = 14
LINE_CHARACTERS = 400
MOST_PROJECTS = MOST_PEOPLE = MOST_UNDATED = 6
MORE = "More is in the wiki than fits here."

_WHO_I_AM = re.compile(r"(?ims)^#+ *who i am\W*?$(.*?)(?=^#|\Z)")
_STATUS = re.compile(r"(?m)^(Active|Dormant), last news (\d{4}-\d\d-\d\d).*")
_NAMES = re.compile(r"(?m)^(?:#|title:|aliases:) ?.*(?:\n *- .*)*")
_ABOUT_A_PERSON = re.compile(r"- (?:Role|Works at|Reports to):")


class Briefing:
    def __init__(self, workspace: Workspace, draft: Draft, audience: Audience) -> None:
        self._workspace, self._draft, self._today = workspace, draft, draft.today
        self._visible = Visibility(workspace, audience, draft)
        self._loops = {entry.id: entry for entry in draft.entries(Kind.COMMITMENT)}

    def sections(self, project: str) -> dict[str, Iterator[str]]:
        """By heading. `project` is the matter at hand, such as the name of a repository."""
        notes = [e for e in self._entries_in("notes/") if e.kind in (Kind.MEMORY, Kind.FACT)]
        notes.sort(key=_rank, reverse=True)
        own = [e for e in notes if e.project and fold(e.project) == fold(project)]
        matter = self._page_of(project)
        facts = self._entries_in(matter or layout.page_for("projects", project))
        own += (entry for entry in facts if entry.kind is not Kind.COMMITMENT)
        its_loops = {entry.id for entry in self._loops_of(matter)} if matter else set()
        due, undated = (
            [entry for entry in part if entry.id not in its_loops]
            for part in (self._due(), self._undated())
        )
        return {
            "About the user": self._about(),
            "This project": self._matter(matter) if matter else iter(()),
            "Active projects": islice(self._projects(but=matter), MOST_PROJECTS),
            "People": islice(self._people(matter, due + undated), MOST_PEOPLE),
            "Due": self._lines(due),
            "Other open loops": self._lines(undated, MOST_UNDATED),
            f"Notes for this project, {as_text(project)}": self._lines(own),
            "Notes": self._lines(entry for entry in notes if not entry.project),
        }

    def _about(self) -> Iterator[str]:
        brief = self._workspace.brief()
        told = _WHO_I_AM.search(brief if self._visible.audience.private else without_marked(brief))
        if told and self._visible.allows_page(layout.PROFILE):
            paragraphs = re.split(r"\n\s*\n|\n\s*[-*+] ", told[1])
            yield from filter(None, map(as_text, paragraphs))
        yield from self._lines(self._entries_in(layout.PROFILE))

    def _due(self) -> list[Entry]:
        """The nearest to today first, on either side."""
        today, horizon = self._today, self._today + timedelta(DAYS_AHEAD)
        events = [e for e in self._entries_in(layout.LOGISTICS) if (_day(e) or date.min) >= today]
        soon = [e for e in (*self._loops.values(), *events) if (_day(e) or date.max) <= horizon]
        return sorted(soon, key=lambda entry: abs((_day(entry) or today) - today))

    def _undated(self) -> list[Entry]:
        """What the owner owes first, and the latest heard of."""

        def rank(entry: Entry) -> tuple[bool, date]:
            heard = max((cited.day for cited in entry.evidence), default=self._today)
            return entry.direction is Direction.I_OWE, heard

        return sorted((e for e in self._loops.values() if not e.due), key=rank, reverse=True)

    def _page_of(self, project: str) -> str:
        """The project's page, by its file name, its title or an alias."""
        wanted, path = words(project), layout.page_for("projects", project)
        if not wanted or (self._draft.has_page(path) and self._visible.allows_page(path)):
            return path if wanted else ""
        for path, text in self._project_texts():
            named = set(wanted) <= set(words(" ".join(_NAMES.findall(text))))
            if named and self._visible.allows_page(path):
                aliases = texts(self._visible.front_matter(path).get("aliases"))
                if wanted in map(words, (title_of(self._draft.page(path)), *aliases)):
                    return path
        return ""

    def _matter(self, path: str) -> Iterator[str]:
        yield self._heading(path)
        page = self._draft.page(path)
        said = lines_in(page, "summary") or lines_in(page, "latest")
        lines = (read_line(line) for line in said if self._may_show(line, path))
        known = (line for line in lines if self._is_by_somebody_known(line.ref))
        for line in islice(known, 3):
            lead = ", ".join(str(part) for part in (line.day, line.author) if part)
            yield as_text(f'{lead}: "{line.text}"' if line.author else line.text)
        yield from self._lines(self._loops_of(path))

    def _projects(self, *, but: str) -> Iterator[str]:
        """The latest news first. One that the owner has just begun has none, and leads."""
        found = ((path, _STATUS.search(text)) for path, text in self._project_texts())
        active = {p: s[2] if s else "9" for p, s in found if not s or s[1] == "Active"}
        for path in sorted(active.keys() - {but}, key=lambda p: (active[p], p), reverse=True):
            if self._visible.allows_page(path):
                step = next(filter(self._is_current, self._loops_of(path)), None)
                yield self._heading(path) + (f" · next: {self._line(step)}" if step else "")

    def _heading(self, path: str) -> str:
        page = self._draft.page(path)
        status = _STATUS.search(page.text)
        news = [f"last news {status[2]}"] if status and self._may_show(status[0], path) else []
        return as_text(" · ".join([title_of(page), *news, path]))

    def _loops_of(self, path: str) -> Iterator[Entry]:
        names = ENTRY_ID.findall(self._draft.page(path).text)
        return filter(None, map(self._loops.get, names))

    def _people(self, matter: str, due: list[Entry]) -> Iterator[str]:
        """Those of the matter at hand, or else of what is due first."""
        if matter:
            page = self._draft.page(matter)
            listed = lines_in(page, "details", "People")
            paths = links_in(page, [line for line in listed if self._may_show(line, matter)])
            due = list(self._loops_of(matter))
        loops = islice(filter(self._is_current, due), 2 * MOST_PEOPLE)
        parties = (entry.party.page for entry in loops if entry.party)
        for path in dict.fromkeys(chain(paths if matter else (), parties)):
            if self._draft.has_page(path) and self._visible.allows_page(path):
                page = self._draft.page(path)
                about = filter(_ABOUT_A_PERSON.match, lines_in(page, "profile"))
                facts = [plain(line) for line in about if self._may_show(line, path)]
                if facts or matter:
                    yield as_text(" · ".join([title_of(page), *facts]))

    def _may_show(self, line: str, path: str) -> bool:
        return "unconfirmed" not in line and self._visible.allows_line(line, path)

    def _is_by_somebody_known(self, ref: str) -> bool:
        archive = self._workspace.archive
        if not (stored := archive.items.get(ref)) or stored.item.origin is Origin.FORGED:
            return False
        vouched = stored.item.origin in (Origin.OWNER, Origin.COLLEAGUE)
        return vouched or archive.people.is_contact(stored.item.author.address)

    def _project_texts(self) -> Iterator[tuple[str, str]]:
        for path, text in self._draft.texts.items():
            if path.startswith("projects/") and not layout.is_listing(path):
                yield path, text

    def _entries_in(self, place: str) -> list[Entry]:
        pages = (self._draft.page(path) for path in self._draft.paths if path.startswith(place))
        return [entry for page in pages for entry in page.entries.values()]

    def _is_current(self, entry: Entry) -> bool:
        waits = entry.unconfirmed or entry.is_snoozed(self._today)
        over = not entry.live or entry.probably_done or entry.is_past(self._today)
        return not (waits or over) and self._visible.allows_entry(entry)

    def _lines(self, entries: Iterable[Entry], most: int | None = None) -> Iterator[str]:
        current = filter(self._is_current, entries)
        yield from map(self._line, islice(current, most))
        if next(current, None):
            yield MORE

    def _line(self, entry: Entry) -> str:
        parts = [_worded(entry)]
        if entry.kind is Kind.COMMITMENT and entry.party:
            parts.append(f"{role(entry)} {as_text(self._name(entry))}")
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
        known = party.page or not party.address
        if known or self._workspace.archive.people.is_contact(party.address):
            return party.name or party.address
        return "someone"


def as_text(text: str) -> str:
    """One line that can neither open nor close a tag."""
    return re.sub(r"<(?=\s*[/\w])", "&lt;", shorten(redact(text), LINE_CHARACTERS))


def _worded(entry: Entry) -> str:
    """An agent's mark comes first, where the note's own words cannot stand in for it."""
    return (f"[by agent {as_text(entry.agent)}] " if entry.agent else "") + as_text(entry.text)


def _day(entry: Entry) -> date | None:
    return entry.due or (entry.on if entry.kind is Kind.LOGISTICS else None)


def _rank(entry: Entry) -> tuple[bool, float, date]:
    """The owner's notes come first, whatever importance an agent gives its own."""
    importance = 0.5 if entry.importance is None else entry.importance
    return not entry.agent, importance, entry.on or date.min
