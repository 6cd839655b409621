"""What the first release stored, every later one opens. Exports have a sample of their own."""

import base64
import json
import shutil
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
from msgspec.structs import replace

from openbrain import backup
from openbrain.archive import Archive
from openbrain.backup import blocks
from openbrain.config.settings import load_settings
from openbrain.wiki.entries import Direction, Party, Status
from openbrain.wiki.ledger import Ledger
from tests.forget.traces import on_pages
from tests.rig import STRANGER

VERSION_1 = Path(__file__).with_name("version-1")
"""Frozen: never regenerate it. A new version of a format gets a sample of its own.

The brain read `mailbox/` and two versions of a note, and then purged Sam, who wrote `3.eml`.
"""


def execute(database, script):
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(script)


def from_files(rig):
    shutil.rmtree(rig.wiki)
    shutil.copytree(VERSION_1 / "wiki", rig.wiki)
    shutil.copy(VERSION_1 / "onboarding.json", rig.home.settings)
    rig.home.archive.unlink()
    execute(rig.home.archive, (VERSION_1 / "archive.sql").read_text(encoding="utf-8"))


def from_backup(rig):
    """`backup.json` has the files of a backup's folder, in base64."""
    folder = rig.home.path.with_name("2026-03-03.1")
    folder.mkdir()
    for name, content in json.loads((VERSION_1 / "backup.json").read_bytes()).items():
        (folder / name).write_bytes(base64.b64decode(content))
    shutil.rmtree(rig.home.path)
    assert rig.cli("restore", folder).code == 0
    assert "Maya Lind: Edit by hand" in rig.git("log", "--format=%an: %s")


@pytest.fixture(params=[from_files, from_backup])
def old(request, maya):
    request.param(maya)
    return maya


def test_the_settings_load(old):
    settings = load_settings(old.home)
    assert (settings.owner.timezone, settings.schedule.cron) == ("Europe/Berlin", "0 2 * * *")
    assert settings.source("mail").exclude == ("clinic.example",)
    assert (settings.private.labels, settings.clients[0].folders) == (("health",), ("projects",))


def test_the_items_keep_their_people_versions_and_places_in_the_queue(old):
    with old.open() as workspace:
        items = workspace.archive.items
        mail, note = items.get("mail:ppsys5sydsjt").item, items.get("note:6jyeldkjzby5").item
        ticks = [(s.current, s.item.tasks[1].done) for s in items.versions(note)]
    assert [person.name for person in mail.people] == ["Priya Raman", "Maya Lind", "Tom Okafor"]
    assert (mail.at.isoformat(), mail.labels) == ("2026-03-02T09:00:00+01:00", ("inbox",))
    assert ticks == [(False, False), (True, True)]
    assert [(s.items, s.pending) for s in old.brain.status().sources] == [(2, 1), (1, 0)]
    assert old.cli("search", "headcount", "--source", "mail", "--json").json


def test_every_field_of_an_entry_reads_the_same(old):
    priya = Party("Priya Raman", "priya@fernway.example", "people/priya-raman.md")
    expected = {
        "c-3m2v2qngbt": {"party": priya, "due": date(2026, 3, 20), "status": Status.OPEN},
        "c-rj7bfvmisi": {"text": "Book the ferry", "status": Status.DONE},
        "c-droppedone": {"status": Status.DROPPED, "archived": True},
        "c-waitingfor": {
            "text": "Return <the> *keys*",
            "direction": Direction.OWED_TO_ME,
            "party": Party("Tom Okafor", "tom@fernway.example"),
            "wording": "after Easter",
            "snoozed": date(2026, 3, 10),
            "unconfirmed": True,
            "private": True,
        },
        "q-whichferry": {"why": "It sets the port.", "answer": "The night one"},
        "l-ferrytripa": {"on": date(2026, 4, 2), "url": "https://ferry.example/1"},
        "f-livesinber": {"replaces": "f-livesinbon"},
        "f-ownsonecat": {"contests": "f-ownstwocat"},
        "f-livesinbon": {"until": date(2026, 1, 31)},
        "m-aisleseats": {"agent": "codex", "project": "travel", "importance": 0.9},
    }
    with old.open() as workspace:
        draft = workspace.wiki.read()
    for name, values in expected.items():
        assert {key: getattr(draft.get(name), key) for key in values} == values
    assert [cited.author for cited in draft.get("c-3m2v2qngbt").evidence] == ["Priya Raman", "You"]


def test_a_night_knows_the_same_mail_the_owners_edit_and_the_tombstones(old):
    shutil.copytree(VERSION_1 / "mailbox", old.mailbox, dirs_exist_ok=True)
    old.mail(STRANGER, "Could you book the wombat room by Friday?", folder=".")
    mail = load_settings(old.home).source("mail")
    old.configure(sources=(replace(mail, options={"path": str(old.mailbox)}),))
    before = [(loop.id, loop.due) for loop in old.brain.commitments(all=True)]

    [report] = old.run(reread=True).sources

    assert (report.fetched, report.read) == (0, 2)
    assert [(loop.id, loop.due) for loop in old.brain.commitments(all=True)] == before
    assert not on_pages(old, "zanzibar", "wombat")


def test_the_spare_tombstones_hold():
    spare = Ledger((VERSION_1 / "tombstones").read_text(encoding="utf-8"))
    assert spare.forgotten("sam@elsewhere.example") and not spare.forgotten("tom@fernway.example")


def test_a_migrated_archive_has_the_schema_of_a_new_one(old, tmp_path):
    """Fails if a released step of the migrations is edited."""
    sql = "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL ORDER BY name"
    with closing(Archive(tmp_path / "new.db")) as new, old.open() as workspace:
        fresh, migrated = (
            [s.split() for s in db._db.column(sql)] for db in (new, workspace.archive)
        )
    assert migrated == fresh


NEWER = {
    "settings": lambda rig: rig.home.settings.write_text('{"version": 99, "owner": []}'),
    "archive": lambda rig: execute(rig.home.archive, "PRAGMA user_version = 99"),
    "wiki": lambda rig: rig.edit("format 1", "format 99", ".openbrain/ledger"),
}


@pytest.mark.parametrize("part", NEWER)
def test_a_newer_version_is_refused_and_left_alone(maya, part):
    NEWER[part](maya)
    files = maya.home.settings, maya.home.archive, maya.wiki / ".openbrain/ledger"
    files = files[::2] if part == "wiki" else files  # the archive records the run that failed
    before = maya.pages(), [file.read_bytes() for file in files]
    for command in ("run", "commitments", "search plan", "remember Tea", "forget --purge --yes"):
        result = maya.cli(*command.split())
        assert (result.code, "Upgrade OpenBrain" in result.err) == (1, True), command
    assert (maya.pages(), [file.read_bytes() for file in files]) == before


def test_a_newer_backup_is_refused_whatever_its_shape(maya):
    (backup.make(maya.home) / blocks.MANIFEST).write_text('{"version": 99, "files": []}')
    result = maya.cli("restore")
    assert (result.code, "Upgrade OpenBrain" in result.err) == (1, True)
