"""On each source's page: where its latest news went, in counts that quote nothing."""

from collections import Counter, defaultdict
from datetime import date, timedelta

from openbrain.text.digest import digest
from openbrain.text.plural import count
from openbrain.views.index import title_of
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.escape import link
from openbrain.wiki.kinds import KINDS
from openbrain.workspace import Workspace

REGION = "news"
LATELY = timedelta(days=14)
MOST_PAGES = 8

News = dict[Entry, date]
"""Each entry with the last day on which the source bore on it, newest first."""


def refresh(workspace: Workspace, draft: Draft, private: list[Entry]) -> None:
    """It reads items, so it waits until more are read, or the pages or what is private change."""
    archive, settings = workspace.archive, workspace.settings
    names = {layout.source_page(source.name): source.name for source in settings.sources}
    paths = [p for p in draft.paths if p.startswith("sources/") and p not in draft.problems]

    def state() -> str:
        read = archive.items.revision(), [archive.queue.count(name) for name in names.values()]
        shown = [draft.page(path).regions.get(REGION) for path in paths]
        inputs = read, names, shown, settings.private, sorted(draft.ledger.all("undone"))
        return digest(repr(inputs), *filter(_is_linked, draft.paths), *(e.id for e in private))

    if archive.items.never_held_any() or archive.note(REGION) == state():
        return
    news = _by_source(workspace, draft)
    for path in paths:
        lines = _lines(draft, news.get(names.get(path, ""), {}), path)
        if lines or REGION in draft.page(path).regions:
            draft.page(path).set_region(REGION, lines)
    archive.set_note(REGION, state())


def _is_linked(path: str) -> bool:
    return path in layout.CORE or path.startswith(("people/", "projects/", "topics/"))


def _by_source(workspace: Workspace, draft: Draft) -> dict[str, News]:
    """The period ends with a source's newest evidence, so an old mailbox has one too."""
    from openbrain.access.audience import PUBLIC
    from openbrain.access.visibility import Visibility

    citing = defaultdict[str, list[tuple[date, Entry]]](list)
    for entry in draft.entries():
        for cited in entry.evidence if KINDS[entry.kind].noun and _is_linked(entry.page) else ():
            citing[cited.ref].append((min(cited.day, draft.today), entry))
    brought = defaultdict[str, list[tuple[date, Entry]]](list)
    for ref, source in workspace.archive.find.sightings(citing):
        brought[source] += citing[ref]
    visible, news = Visibility(workspace, PUBLIC, draft), defaultdict[str, News](dict)
    for source, heard in brought.items():
        found = news[source]
        for day, entry in sorted(heard, key=lambda pair: pair[0], reverse=True):
            if next(iter(found.values()), day) - day >= LATELY:
                break
            if entry not in found and visible.allows_entry(entry):
                found[entry] = day
    return news


def _lines(draft: Draft, news: News, here: str) -> list[str]:
    if not news:
        return []
    pages = defaultdict[str, Counter[Kind]](Counter)
    for entry in news:
        pages[entry.page][entry.kind] += 1
    first, last = min(news.values()), max(news.values())
    days = f"on {last}" if first == last else f"from {first} to {last}"
    lines = [f"Its latest news, {days}, went to:", ""]
    for path in sorted(pages, key=lambda path: (-pages[path].total(), path))[:MOST_PAGES]:
        counts = (count(number, KINDS[kind].noun) for kind, number in sorted(pages[path].items()))
        lines.append(f"- {link(title_of(draft, path), path, here)}: {', '.join(counts)}")
    more = len(pages) - MOST_PAGES
    return [*lines, f"- and {count(more, 'other page')}"] if more > 0 else lines
