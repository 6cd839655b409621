"""Joining items into conversations, in whatever order they arrive."""

from openbrain.archive.database import Database
from openbrain.sources.item import Item
from openbrain.text.digest import digest


def linked_thread(db: Database, kind: str, link: str) -> int | None:
    """Return the thread that has this one of `Item.threads`, if any has."""
    thread = db.value("SELECT thread FROM links WHERE link = ?", digest(kind, link))
    became: int | None = db.value("SELECT became FROM joined WHERE thread = ?", thread)
    return became or thread


def thread_for(db: Database, item: Item) -> int:
    """Return the item's thread. Threads that it shows to be one are merged into the oldest."""
    links = [digest(item.kind, link) for link in item.threads or (item.key,)]
    known = {db.value("SELECT thread FROM links WHERE link = ?", link) for link in links}
    threads = {
        db.value("SELECT became FROM joined WHERE thread = ?", thread) or thread
        for thread in known - {None}
    }
    fresh = (db.value("SELECT seq FROM sqlite_sequence WHERE name = 'items'") or 0) + 1
    oldest: int = min(threads, default=fresh)
    for thread in threads - {oldest}:
        db.execute("UPDATE items SET thread = ? WHERE thread = ?", oldest, thread)
        db.execute("UPDATE joined SET became = ? WHERE became = ?", oldest, thread)
        db.execute("INSERT INTO joined VALUES (?, ?)", thread, oldest)
    for link in links:
        db.execute("INSERT OR IGNORE INTO links VALUES (?, ?)", link, oldest)
    return oldest
