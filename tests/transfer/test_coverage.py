"""Whatever is stored has a known fate in backup, export, sync and forget.

A new table, setting or file fails here until it is put in one of these lists, and handled so.
A backup has the whole archive. Sync carries no table.
"""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from msgspec.structs import fields

from openbrain import backup
from openbrain.backup import blocks
from openbrain.config.settings import Settings
from openbrain.sources import Item
from openbrain.transfer import merge_settings
from openbrain.wiki.forgotten import item_left
from openbrain.wiki.ledger import Ledger
from tests.forget.traces import traces
from tests.rig import MAYA, PRIYA, TOM

EXPORTED = {"items", "sightings", "people", "roles", "queue"}
DERIVED = {"links", "joined", "contacts", "changes", "sketches", "members", "traits"}
"""Worked out again from the items and the wiki."""
OF_THIS_MACHINE = {"sources", "cursors", "skips", "runs", "usage", "refusals", "notes"}

BACKED_UP = {"onboarding.json", "INSTRUCTIONS.md", "archive.db", "wiki", "audit"}
NOT_BACKED_UP = {
    "index",
    "logs",
    "locks",
    "backups",
    "queue",
    "schedule.json",
    "secrets",
    "web-token",
}

IMPORTED = {"version", "owner", "language", "limits", "sources", "private", "clients"}


def counts(rig):
    with closing(sqlite3.connect(rig.home.archive)) as db:
        sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        names = [name for (name,) in db.execute(sql)]
        return {name: db.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in names}


@pytest.fixture
def busy(maya):
    signed = "\n\nPriya Raman\nHead of Zanzibar Sales, Fernway\n+49 30 555 0100"
    for day, subject in enumerate(("budget", "venue", "schedule", "contract"), start=23):
        at = f"2026-02-{day} 09:00"
        text = f"Could you send me the Zanzibar Launch {subject} by March 20?{signed}"
        asked = maya.mail(PRIYA, text, f"Zanzibar Launch {subject}", at)
        maya.mail(MAYA, "Yes, I will.", at=at.replace("09:", "10:"), reply_to=asked)
    maya.mail(TOM, "Could you send me the travel budget by Friday?", subject="Travel")
    maya.run()
    return maya


def test_every_table_is_classified(maya):
    assert counts(maya).keys() == EXPORTED | DERIVED | OF_THIS_MACHINE


def test_every_setting_is_imported_or_named_as_left_alone():
    assert set(Settings.__struct_fields__) == IMPORTED | set(merge_settings.LEFT_ALONE)


def test_every_file_of_the_home_is_classified(busy):
    for command in ("search budget", "context", "today", "remember Tea", "doctor"):
        busy.cli(*command.split())
    names = {path.name for path in busy.home.path.iterdir()}
    assert names <= BACKED_UP | NOT_BACKED_UP
    blocks.unpack(backup.make(busy.home), busy.notes)
    assert {path.name for path in busy.notes.iterdir()} >= names & BACKED_UP


def test_an_import_has_every_exported_row_and_derives_the_rest(busy, tmp_path):
    def listed():
        return [busy.cli(name, "--json").json for name in ("projects", "people", "commitments")]

    rows, lists = counts(busy), listed()
    assert all(lists) and all(rows[name] for name in DERIVED - {"joined"})
    busy.cli("export", tmp_path / "brain.json")
    shutil.rmtree(busy.home.path)
    assert busy.cli("import", tmp_path / "brain.json").code == 0
    busy.run()
    assert listed() == lists
    assert {name: counts(busy)[name] for name in EXPORTED | DERIVED} == {
        name: rows[name] for name in EXPORTED | DERIVED
    }


def test_a_purge_reaches_every_table_page_and_file(busy):
    assert busy.cli("search", "zanzibar").out
    assert busy.cli("forget", "--person", "priya@fernway.example", "--purge", "--yes").code == 0
    assert traces(busy.home, "zanzibar", "priya", "555 0100") == []
    assert [loop.text for loop in busy.brain.commitments()] == ["Send the travel budget"]


def test_every_text_field_of_an_item_loses_a_forgotten_address():
    address, ledger = "sam@elsewhere.example", Ledger()
    ledger.forget(address)
    named = {"kind": "mail", "key": "1", "path": "/mail/1.eml"}
    texts = {field.name: address for field in fields(Item) if field.type is str}
    item = Item(**texts | named, at=datetime.now(UTC))
    assert address not in repr(item_left(item, ledger))
