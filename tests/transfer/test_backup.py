"""Backups, and going back to one."""

import json
import shutil
import sys
from datetime import date, timedelta

import pytest

from openbrain import backup
from openbrain.backup import blocks
from openbrain.config.secrets import StoredSecret
from tests.forget.traces import on_pages, traces
from tests.rig import PRIYA, TOM

LATER = date(2026, 3, 20)


@pytest.fixture
def made(maya):
    maya.mail(PRIYA, "Could you send me the zanzibar dossier by Friday?")
    maya.run()
    return backup.make(maya.home)


def items(maya):
    return maya.brain.status().sources[0].items


def own_parts(folder):
    return [part for part in folder.iterdir() if part.stat().st_nlink == 1]


def test_a_night_leaves_the_history_packed_for_the_backup(maya, made):
    assert maya.git("count-objects").startswith("0 objects")


def test_a_night_backs_up_once_a_day_and_only_after_a_change(maya, made):
    assert backup.nightly(maya.home, LATER) is None
    maya.write("notes/new.md", "New.\n")
    assert backup.nightly(maya.home, backup.day_of(made)) is None
    newer = backup.nightly(maya.home, LATER)
    assert len(own_parts(newer)) == 2  # the manifest and the new page


def test_a_new_item_adds_few_blocks(maya):
    for number in range(20):
        maya.note(f"{number}.md", "".join(f"word{number}x{n}\n" for n in range(3)))
    with maya.open() as workspace:
        workspace.archive.set_note("ballast", "".join(map(str, range(900_000))))
    first = backup.make(maya.home)
    maya.run()
    second = backup.make(maya.home)
    before, after = (
        json.loads((b / blocks.MANIFEST).read_text())["files"] for b in (first, second)
    )
    assert (
        0 < len(set(after["archive.db"]) - set(before["archive.db"])) < 6 < len(after["archive.db"])
    )


def test_old_backups_are_thinned_to_one_a_week(maya):
    for day in range(0, 60, 3):
        maya.write("notes/new.md", "x" * day)
        backup.nightly(maya.home, LATER + timedelta(day))
    days = [backup.day_of(kept) for kept in backup.listed(maya.home)]
    assert len(days) == 11 and days[0] == LATER + timedelta(57)
    assert len({day.isocalendar().week for day in days[7:]}) == 4


def test_a_backup_holds_no_secret_and_no_index(maya, made, tmp_path):
    StoredSecret(maya.home, "model").set("hunter2")
    maya.write(".obsidian/plugin.json", "hunter2")
    maya.git("config", "http.extraHeader", "hunter2")
    assert maya.cli("backup").code == 0
    assert sorted(traces(maya.home, "hunter2")) == [
        "secrets",
        "wiki/.git/config",
        "wiki/.obsidian/plugin.json",
    ]
    blocks.unpack(made, tmp_path / "out")
    assert not (tmp_path / "out" / "index").exists()


def test_restore_goes_back_and_keeps_what_it_replaces(maya, made):
    pages, head = maya.pages(), maya.git("rev-parse", "HEAD")
    maya.mail(TOM, "Could you send me the travel budget by Friday?", subject="Budget")
    maya.run()
    maya.write(".obsidian/app.json", "{}")
    assert maya.cli("restore", made.name).code == 0
    assert (maya.pages(), maya.git("rev-parse", "HEAD"), items(maya)) == (pages, head, 1)
    assert maya.page(".obsidian/app.json") == "{}"
    assert "budget" in (maya.home.backups / "replaced.1/wiki/commitments.md").read_text()
    assert maya.cli("search", "budget", "--json").json == []
    maya.run()
    assert len(maya.brain.commitments()) == 2


def test_restore_asks_a_terminal_unless_told_not_to(maya, made, monkeypatch):
    monkeypatch.setattr(sys.modules["openbrain.cli.commands.backup"], "interactive", lambda: True)
    maya.brain.remember("Prefers aisle seats")
    assert made.name in maya.cli("restore", stdin="n\n").out
    assert on_pages(maya, "aisle")
    assert maya.cli("restore", "--yes").code == 0
    assert not on_pages(maya, "aisle")


@pytest.mark.parametrize("loss", ["archive", "wiki", "history", "settings", "everything"])
def test_restore_works_whatever_was_lost(maya, made, tmp_path, loss):
    pages, copy = maya.pages(), shutil.copytree(made, tmp_path / "copy")
    if loss in ("archive", "settings"):
        getattr(maya.home, loss).write_bytes(b"damaged" * 1000)
    else:
        lost = {"wiki": maya.wiki, "history": maya.wiki / ".git/objects"}
        shutil.rmtree(lost.get(loss, maya.home.path))
    assert maya.cli("restore", copy).code == 0
    assert (maya.pages(), items(maya)) == (pages, 1)


@pytest.mark.parametrize("damage", ["part", "missing", "manifest", "version", "path"])
def test_a_damaged_backup_is_refused_and_not_built_upon(maya, made, damage):
    file = made / blocks.MANIFEST
    manifest = json.loads(file.read_text())
    part = made / manifest["files"]["archive.db"][0]
    if damage == "part":
        part.write_bytes(part.read_bytes()[:-50])
    elif damage == "missing":
        part.unlink()
    else:
        wrong = {"version": {"version": 99}, "path": {"files": {"../../escaped": []}}}
        file.write_text(json.dumps(manifest | wrong[damage]) if damage in wrong else "{")
    maya.write("notes/new.md", "New.\n")
    result = maya.cli("restore")
    assert (result.code, str(made) in result.err, maya.page("notes/new.md")) == (1, True, "New.\n")
    assert not (maya.home.path / "escaped").exists()
    backup.nightly(maya.home, LATER)
    assert maya.cli("restore").code == 0


def test_a_damaged_archive_is_not_backed_up(maya, made):
    content, before = bytearray(maya.home.archive.read_bytes()), backup.listed(maya.home)
    content[4096:12288] = b"\xff" * 8192
    maya.home.archive.write_bytes(content)
    result = maya.cli("backup")
    assert (result.code, "damaged" in result.err, backup.listed(maya.home)) == (1, True, before)


def test_restore_applies_tombstones_even_if_the_wiki_is_lost(maya, made):
    maya.cli("forget", "--person", "priya@fernway.example", "--yes")
    shutil.rmtree(maya.wiki)
    assert maya.cli("restore").code == 0
    maya.run(reread=True)
    assert items(maya) == 0 and not on_pages(maya, "zanzibar")


def test_a_copy_from_before_a_purge_comes_back_without_its_history(maya, made, tmp_path):
    copy = shutil.copytree(made, tmp_path / "copy")
    maya.cli("forget", "--person", "priya@fernway.example", "--purge", "--yes")
    assert "afresh" in maya.cli("restore", copy).out
    assert traces(maya.home, "zanzibar", "priya") == []
    assert maya.git("status", "--porcelain") == ""
    maya.run()
