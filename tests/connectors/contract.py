"""What every connector must do. A connector's tests subclass `Contract` and supply `rig`."""

import re
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec
import pytest

from openbrain.config.settings import Owner
from openbrain.sources import Context, Item, SourceError
from openbrain.sources.registry import build

OWNER = Owner(name="Maya Lind", emails=("maya@fernway.example",), timezone="Europe/Berlin")
NOW = datetime(2026, 3, 10, 2, tzinfo=OWNER.zone)
LONG_AGO = datetime(1990, 1, 1, tzinfo=UTC)


class MemorySecret:
    def __init__(self, value=None):
        self.value = value

    def get(self):
        return self.value

    def set(self, value):
        self.value = value

    def delete(self):
        self.value = None

    def lock(self):
        return nullcontext()


def context(
    secret=None, *, now=NOW, seconds=60, home=Path("/nonexistent/brain"), owner=OWNER, **more
):
    secret = secret if isinstance(secret, MemorySecret) else MemorySecret(secret)
    deadline = time.monotonic() + seconds
    return Context(
        name="mine", owner=owner, now=now, secret=secret, home=home, deadline=deadline, **more
    )


def connect(kind, options, secret=None, **settings):
    """A connector as a run would build it: by entry point, from options given as strings."""
    return build(kind, {k: str(v) for k, v in options.items()}, context(secret, **settings))


def sync(connector, cursor, since=LONG_AGO, pages=None):
    """Fetch as a run does, moving `cursor` in place. Returns the items and the skips."""
    fetched = []
    for number, page in enumerate(connector.fetch(dict(cursor), since), start=1):
        fetched += page.items
        cursor.update(page.cursor)
        for key in [key for key, value in page.cursor.items() if value is None]:
            del cursor[key]
        if number == pages:
            break
    return fetched


@dataclass
class Rig:
    connect: Callable
    """Builds a fresh connector to a source that already holds at least three items."""
    add: Callable
    """Puts a new item with the given text into the source."""
    lose: Callable
    """Makes the source unreadable for good: removes the folder, or revokes the token."""


def versions(items):
    return {(item.kind, item.key, item.title, item.text) for item in items}


class Contract:
    def test_items_are_well_formed(self, rig):
        items = sync(rig.connect(), {})
        assert len(items) >= 3
        for item in items:
            assert isinstance(item, Item)
            assert re.fullmatch("[a-z]+", item.kind)
            assert item.key
            assert item.at.utcoffset() is not None
            assert all(part.text in item.text for part in (*item.tasks, *item.events))
            assert msgspec.json.decode(msgspec.json.encode(item), type=Item) == item

    def test_a_fresh_cursor_gives_the_same_versions(self, rig):
        assert versions(sync(rig.connect(), {})) == versions(sync(rig.connect(), {}))

    def test_a_quiet_source_gives_nothing_new(self, rig):
        cursor = {}
        first = versions(sync(rig.connect(), cursor))
        assert all(isinstance(value, str) for value in cursor.values())
        assert versions(sync(rig.connect(), cursor)) <= first

    def test_a_new_item_arrives(self, rig):
        cursor = {}
        sync(rig.connect(), cursor)
        rig.add("The heron has landed")
        items = sync(rig.connect(), cursor)
        assert any("The heron has landed" in item.title + item.text for item in items)

    def test_an_interrupted_fetch_loses_nothing(self, rig):
        cursor = {}
        fetched = sync(rig.connect(), cursor, pages=1) + sync(rig.connect(), cursor)
        assert versions(fetched) == versions(sync(rig.connect(), {}))

    def test_a_working_source_passes_its_test(self, rig):
        assert rig.connect().test().strip()

    def test_a_lost_source_is_an_error_with_a_remedy(self, rig):
        cursor = {}
        sync(rig.connect(), cursor)
        rig.lose()
        for attempt in (lambda: sync(rig.connect(), cursor), lambda: rig.connect().test()):
            with pytest.raises(SourceError) as failure:
                attempt()
            assert failure.value.remedy
