import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone
from itertools import permutations

import pytest
from msgspec.structs import fields, replace

from openbrain.archive import Archive, database
from openbrain.errors import OpenBrainError
from openbrain.sources import Event, Genre, Item, Origin, Person, Task

NOW = datetime(2026, 3, 2, tzinfo=UTC)


def item(key, text="Hello", **fields):
    return Item(kind="mail", key=key, at=NOW, text=text, **fields)


@pytest.fixture
def archive(tmp_path):
    with closing(Archive(tmp_path / "archive.db")) as opened:
        yield opened


@pytest.mark.parametrize("order", list(permutations(["a", "ab", "bc", "cd"])))
def test_a_chain_of_replies_is_one_thread_in_any_order(archive, order):
    with archive.transaction():
        for links in (*order, "d", "z"):
            archive.items.add("mail", item(links, threads=tuple(links)), NOW)
    assert len({stored.thread for stored in archive.items.all()}) == 2


def test_versions_stay_and_an_edit_is_compared_with_the_last_one_read(archive):
    archive.items.add("notes", item("a", "one"), NOW)
    archive.queue.finish([1])
    assert [archive.items.add("notes", item("a", t), NOW) for t in ("two", "two", "three")] == [
        True,
        False,
        True,
    ]
    assert [(s.item.text, s.current) for s in archive.items.all()] == [
        ("one", False),
        ("two", False),
        ("three", True),
    ]
    assert [(w.item, w.previous) for w in archive.queue.pending("notes")] == [(3, 1)]
    assert archive.sources.item_count("notes") == 1


def test_every_field_comes_back_as_it_went_in(archive):
    ann, nameless = Person("ann@a.example", 'Ann "A" Ö'), Person("bo@a.example")
    full = Item(
        kind="mail",
        key="007",
        at=datetime(1969, 3, 2, 9, 0, 0, 250, timezone(-timedelta(hours=3, minutes=30))),
        text="1e3",
        title="12",
        quoted="> Before",
        author=Person(name="Only a name"),
        origin=Origin.OWNER,
        genre=Genre.BULK,
        to=(nameless, ann, Person(), ann),
        cc=(ann,),
        threads=("b", "a"),
        url="https://a.example",
        path="/mail/1.eml",
        labels=("inbox",),
        attachments=("plan.pdf",),
        tasks=(Task(key="t", text="Call", other=ann, due=NOW.date()),),
        events=(Event(key="e", text="Meet", day=NOW.date(), attendees=(ann,)),),
        weight=2.5,
        undated=True,
        via="list@a.example",
        answers=((0, 1),),
        parser=2,
    )
    assert all(getattr(full, field.name) != field.default for field in fields(Item))
    for each in (full, item("bare")):
        archive.items.add("mail", each, NOW)
    first, second = (stored.item for stored in archive.items.all())
    assert (first, second, first.at.isoformat()) == (full, item("bare"), full.at.isoformat())
    assert [len(list(archive.items.involving(a))) for a in ("ANN@a.example", "")] == [1, 0]


def test_a_person_is_stored_once_and_goes_with_their_last_item(archive):
    ann = Person("ann@a.example", "Ann")
    for key in "ab":
        archive.items.add("mail", item(key, author=ann), NOW)
    assert archive._db.column("SELECT name FROM people") == ["Ann"]
    archive.items.rewrite(1, item("a", author=replace(ann, name="A.")))
    archive.items.delete([2])
    assert archive._db.column("SELECT name FROM people") == ["A."]
    archive.items.delete([1])
    assert archive._db.column("SELECT name FROM people") == []


def test_a_migration_follows_a_backup_and_is_all_or_nothing(archive, monkeypatch):
    archive.items.add("mail", item("a"), NOW)
    released, backups = database.MIGRATIONS, []
    monkeypatch.setattr(database, "MIGRATIONS", (*released, ("CREATE TABLE new (a)", "NOT SQL")))
    with pytest.raises(sqlite3.OperationalError):
        Archive(archive.path)
    monkeypatch.setattr(database, "MIGRATIONS", (*released, ("CREATE TABLE new (a)",)))
    with closing(
        Archive(archive.path, lambda: backups.append(archive._db.value("PRAGMA user_version")))
    ) as new:
        assert (backups, len(list(new.items.all()))) == ([len(released)], 1)
    monkeypatch.setattr(database, "MIGRATIONS", released)
    with pytest.raises(OpenBrainError, match="newer OpenBrain"):
        Archive(archive.path)
