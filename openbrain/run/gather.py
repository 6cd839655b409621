"""Fetches a source into the archive, page by page, before any reader runs."""

import json
import logging
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace

from openbrain.access.exclusions import Exclusions
from openbrain.archive.items import identity_of
from openbrain.archive.runs import Usage
from openbrain.config.settings import Source
from openbrain.config.timeout import within
from openbrain.errors import OpenBrainError, SourceError
from openbrain.run.report import SourceReport
from openbrain.sources import Connector, Item, Page, Person, Skip
from openbrain.sources.folders import ALLOW_ACCESS
from openbrain.sources.item import MEETING_NOTES, meeting_key
from openbrain.text.clean import one_line, printable, shorten
from openbrain.text.digest import digest
from openbrain.text.redact import redact
from openbrain.wiki.forgotten import content_of, item_left, replies_to
from openbrain.wiki.ledger import FORGOT, Ledger
from openbrain.wiki.recognise import meeting_names
from openbrain.workspace import Workspace

MAX_TEXT = 5_000_000
"""Characters in one item: more than a long book."""
LAST_PAGE_SECONDS = 300.0
"""How long a page may still take once its source's share of the time is up."""
BEGINNING = datetime(1970, 1, 2, tzinfo=UTC)

log = logging.getLogger(__name__)


class Intake:
    """The one door into the archive for a source's items."""

    def __init__(
        self, workspace: Workspace, source: Source, report: SourceReport, ledger: Ledger
    ) -> None:
        self._workspace, self._archive = workspace, workspace.archive
        self._source, self._report, self._ledger = source, report, ledger
        self._exclusions = Exclusions(source.exclude)
        self._meetings_left_out = set[str]()
        """The keys of the meetings that are excluded or forgotten."""

    def gather(
        self,
        connector: Connector,
        since: datetime | None,
        run: int,
        deadline: float,
        progress: Callable[[str], None],
    ) -> None:
        name, sources = self._source.name, self._archive.sources
        reach = self._reach(connector, since)
        for page in _pages(name, connector, sources.cursor(name), reach, deadline):
            items = self._prepared(page.items)
            with self._archive.transaction():
                self._add(items)
                for kind, key in page.trashed:
                    self._archive.items.trash(kind, key)
                if page.listing:
                    self._archive.items.trash_missing(name, *page.listing)
                sources.move_cursor(name, page.cursor)
                if page.cost:
                    self._archive.runs.spend(run, name, Usage(cost=page.cost))
            if page.notice and page.notice not in self._report.notices:
                self._report.notices.append(page.notice)
            progress(f"{name}: fetched {self._report.fetched:,}")
            if time.monotonic() > deadline:
                self._report.more_to_fetch = True
                self._report.notices.append(
                    "Its share of the time is up; the next run fetches the rest."
                )
                break

    def store(self, items: Iterable[Item | Skip]) -> None:
        prepared = self._prepared(items)
        with self._archive.transaction():
            self._add(prepared)

    def _reach(self, connector: Connector, since: datetime | None) -> datetime:
        """How far back to fetch. Asking for more than the cursor covers starts it afresh."""
        if connector.window_days is None:
            return BEGINNING
        reached = self._archive.sources.since(self._source.name)
        if reached and not (since and since < reached):
            return reached
        reach = since or self._workspace.settings.now() - timedelta(days=connector.window_days)
        self._archive.sources.restart(self._source.name, reach)
        return reach

    def _prepared(self, items: Iterable[Item | Skip]) -> list[Item | Skip]:
        prepared: list[Item | Skip] = []
        items = list(items)
        self._leave_out_forgotten_meetings(item for item in items if isinstance(item, Item))
        for item in items:
            if isinstance(item, Skip):
                prepared.append(item)
            elif self._exclusions.cover(item):
                self._archive.items.relabel(item)  # it may be stored from before it got that label
                self._leave_out(item)
            elif meeting_key(item) in self._meetings_left_out or self._is_forgotten(item):
                self._leave_out(item)
            else:
                left = item_left(self._exclusions.without_quotes(item), self._ledger)
                prepared.append(_fit_to_store(left))
        return prepared

    def _leave_out_forgotten_meetings(self, items: Iterable[Item]) -> None:
        """A file that was moved or corrected gives turns that have no tombstone of their own."""
        for item in items if self._ledger.all(FORGOT) else ():
            if self._ledger.forgotten(*meeting_names([item])):
                self._meetings_left_out.add(meeting_key(item))

    def _leave_out(self, item: Item) -> None:
        if item.kind in MEETING_NOTES:
            self._meetings_left_out.add(item.key)

    def _add(self, items: list[Item | Skip]) -> None:
        name, now = self._source.name, self._workspace.settings.now()
        for item in items:
            if isinstance(item, Item):
                self._report.fetched += self._archive.items.add(name, item, now)
                self._archive.sources.unskip(name, item.path or item.key)
                continue
            place, reason = one_line(item.where), redact(shorten(item.reason, 300))
            if self._archive.sources.skip(name, place, reason):
                self._report.skipped.append(f"{place}: {reason}")

    def _is_forgotten(self, item: Item) -> bool:
        # A mail that was forgotten under an earlier parser's key still has its Message-ID.
        ids = [
            replies_to(item.kind, link) for link in item.threads[:1] if item.parser and "@" in link
        ]
        ids += [content_of(item)] if self._ledger.all(FORGOT) else []
        return self._ledger.forgotten(
            identity_of(item.kind, item.key), *ids, *(p.address for p in item.people)
        )


@contextmanager
def connector_errors(source: str) -> Iterator[None]:
    """A fault in a connector, which may be anyone's, fails its source and nothing else."""
    try:
        yield
    except OpenBrainError:
        raise
    except Exception as error:
        log.exception("The connector of %s failed", source)
        raise SourceError(
            f"The connector raised {type(error).__name__}: {redact(shorten(str(error), 200))}.",
            f"Run `openbrain source test {source}`. The details are in logs/openbrain.log.",
        ) from error


def _pages(
    source: str, connector: Connector, cursor: dict[str, str], since: datetime, deadline: float
) -> Iterator[Page]:
    """Yield the connector's pages. One that hangs fails its source, and the night goes on.

    Only the connector's own faults are caught, not those of storing what it gave.
    """
    with connector_errors(source):
        pages = iter(connector.fetch(cursor, since))
        while True:
            seconds = max(0, deadline - time.monotonic()) + LAST_PAGE_SECONDS
            try:
                page = within(seconds, lambda: next(pages, None))
            except TimeoutError:
                raise SourceError(f"{source} stopped answering.", ALLOW_ACCESS) from None
            if page is None:
                return
            yield page


def _fit_to_store(item: Item) -> Item | Skip:
    """Without secrets or control characters, so that nothing downstream can leak them."""
    where = item.path or item.key
    if not re.fullmatch("[a-z]+", item.kind) or item.at.utcoffset() is None:
        return Skip(where, "the connector gave it an invalid kind, or a time with no offset")
    if not 1900 < item.at.year < 9000:
        return Skip(where, f"it is dated in the year {item.at.year}")
    if len(item.text) > MAX_TEXT:
        return Skip(where, f"its text is longer than {MAX_TEXT:,} characters")
    return replace(
        item,
        key=printable(item.key),
        title=redact(one_line(item.title[:2000])),
        text=_safe(item.text),
        quoted=_safe(item.quoted[:MAX_TEXT]),
        author=_person(item.author),
        to=tuple(map(_person, item.to)),
        cc=tuple(map(_person, item.cc)),
        threads=tuple(map(printable, item.threads)),
        via=one_line(item.via[:320]).lower(),
        url=redact(one_line(item.url)),
        path=printable(item.path),
        labels=tuple(map(one_line, item.labels)),
        attachments=tuple(map(one_line, item.attachments)),
        tasks=tuple(
            replace(t, text=_safe(t.text), other=t.other and _person(t.other)) for t in item.tasks
        ),
        events=tuple(replace(event, text=_safe(event.text)) for event in item.events),
    )


def _safe(text: str) -> str:
    return redact(printable(text))


def _person(person: Person) -> Person:
    return Person(one_line(person.address[:320]).lower(), shorten(person.name[:1000], 100))


def follow_settings(workspace: Workspace) -> None:
    """Fetch a source afresh if what it selects has changed.

    Only a source can vouch for mail, so all are fetched again when the owner adds an address.
    """
    archive, settings = workspace.archive, workspace.settings
    addresses = [digest(address.lower()) for address in settings.owner.emails]
    known = archive.note("addresses")
    added = known is None or not set(addresses) <= set(known.split())
    with archive.transaction():
        if added:
            archive.set_note("addresses", " ".join(addresses))
        for source in settings.sources:
            key = f"selection {source.name}"
            before = archive.note(key)
            now = digest(json.dumps([source.kind, source.options, source.exclude], sort_keys=True))
            if before != now:
                archive.set_note(key, now)
            if (added and known is not None) or before not in (None, now):
                archive.sources.restart(source.name, archive.sources.since(source.name))
