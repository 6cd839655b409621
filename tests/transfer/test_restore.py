"""What a restore, or a reset with git, must not take back."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from openbrain import backup
from openbrain.config.settings import Client, load_settings
from openbrain.purge import rewrite
from openbrain.transfer import restore
from tests.forget.traces import on_pages, traces
from tests.rig import MAYA, PRIYA, TOM
from tests.sync.machines import bare


@pytest.fixture
def read(maya):
    maya.mail(MAYA, "I'll send you the headcount plan by Friday.", to=PRIYA)
    maya.mail(MAYA, "I'll send you the zebra memo by Friday.", to=TOM, subject="Memo")
    maya.mail(MAYA, "I'll send you the quokka photos by Friday.", to=TOM, subject="Photos")
    maya.write("notes/diary.md", "# Diary\n\nWombats again.\n")
    maya.run()
    return {word: c for c in maya.brain.commitments() for word in c.text.split()}


def ok(maya, *arguments):
    result = maya.cli(*arguments)
    assert result.code == 0, result.err
    return result


def go_back_with_git(maya, commit):
    maya.git("reset", "--hard", commit)


@pytest.mark.parametrize("go_back", [go_back_with_git, lambda maya, _: ok(maya, "restore")])
def test_marks_on_entries_items_and_pages_outlast_going_back(maya, read, go_back):
    commit = maya.git("rev-parse", "HEAD").strip()
    for ref in (read["zebra"].id, read["quokka"].evidence[0].item, "notes/diary.md"):
        ok(maya, "private", ref)
    marked = ok(maya, "private").out
    go_back(maya, commit)
    for _ in range(2):
        context = ok(maya, "context").out
        assert "headcount" in context and "zebra" not in context and "quokka" not in context
        assert ok(maya, "private").out == marked
        maya.run()


def test_marked_people_exclusions_and_limits_outlast_a_restore(maya, read):
    ok(maya, "client", "set", "trusted", "--private")
    backup.make(maya.home)
    maya.configure(clients=(Client(name="cursor", read_only=True),))
    ok(maya, "private", "--person", "priya@fernway.example")
    ok(maya, "source", "edit", "mail", "--exclude", "clinic.example")
    ok(maya, "restore")
    settings = load_settings(maya.home)
    assert settings.clients == (Client(name="cursor", read_only=True),)
    assert settings.source("mail").exclude == ("clinic.example",)
    assert "Priya" not in ok(maya, "context").out


def test_a_reset_revives_nothing_forgotten_and_tells_of_a_lost_night(maya, read, caplog):
    ok(maya, "forget", read["zebra"].evidence[0].item, "--yes")
    go_back_with_git(maya, "HEAD~1")
    assert "zebra" not in ok(maya, "commitments", "--all").out
    maya.run()
    assert not on_pages(maya, "zebra") and not maya.brain.questions()

    go_back_with_git(maya, maya.git("rev-list", "--max-parents=0", "HEAD").strip())
    maya.run()
    assert "reset" in maya.brain.questions()[0].text
    maya.run(reread=True)
    assert caplog.text.count("--reread") == 1
    assert len(maya.brain.commitments()) == 2


@pytest.mark.parametrize("linked", [False, True])
def test_a_restore_that_is_killed_twice_at_any_move_loses_nothing(maya, read, tmp_path, linked):
    host, vault = bare(tmp_path / "host.git"), tmp_path / "vault"
    ok(maya, "sync", host)
    ok(maya, "private", "--person", "priya@fernway.example")
    maya.write(".obsidian/app.json", "{}")
    maya.write("notes/later.md", "Written after the backup.\n")
    vault.mkdir()
    if linked:
        maya.wiki.symlink_to(maya.wiki.rename(vault / "Brain"))
    for folder in (maya.home.path, vault):
        shutil.copytree(folder, folder.with_suffix(".start"), symlinks=True)

    def killed_at(step):
        moves, rename = iter(range(step)), os.rename

        def counted(self, target):
            if next(moves, None) is None:
                raise KeyboardInterrupt
            rename(self, target)
            return Path(target)

        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Path, "rename", counted)
            with pytest.raises(KeyboardInterrupt):
                restore.restore(maya.home, restore.find(maya.home, ""))

    for step in range(1, 7):
        for folder in (maya.home.path, vault):
            shutil.rmtree(folder)
            shutil.copytree(folder.with_suffix(".start"), folder, symlinks=True)
        killed_at(step)
        killed_at(2)
        ok(maya, "restore")
        assert maya.page(".obsidian/app.json") == "{}" and maya.wiki.is_symlink() == linked
        assert maya.git("remote", "get-url", "sync").strip() == str(host)
        assert load_settings(maya.home).private.people and len(maya.brain.commitments()) == 3
        assert list(maya.home.backups.glob("replaced.*/wiki/notes/later.md"))
        assert [path.name for path in vault.iterdir()] == ["Brain"] * linked


def test_a_restore_in_the_middle_of_a_purge_keeps_the_later_pages(maya, read):
    maya.write("notes/later.md", "Written after the backup.\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rewrite, "rewrite", lambda *_: sys.exit(137))
        assert maya.cli("forget", read["zebra"].evidence[0].item, "--purge", "--yes").code == 137
    ok(maya, "restore")
    assert traces(maya.home, "zebra") == []
    assert list(maya.home.backups.glob("replaced.*/wiki/notes/later.md"))


def test_an_emptied_archive_is_reported_and_restored(maya, read):
    maya.home.archive.write_bytes(b"")
    for command in ("status", "run", "doctor"):
        result = maya.cli(command)
        assert result.code == 1 and "openbrain restore" in result.out + result.err, command
    ok(maya, "restore")
    assert maya.brain.status().sources[0].items == 3


@pytest.mark.parametrize("command", ["revert --no-edit HEAD", "checkout HEAD~1 -- ."])
def test_no_git_command_withdraws_a_tombstone(maya, read, command):
    ok(maya, "forget", read["zebra"].evidence[0].item, "--yes")
    maya.git("-c", "user.name=M", "-c", "user.email=m@x", *command.split())
    assert "zebra" not in ok(maya, "commitments", "--all").out
    maya.run()
    assert not on_pages(maya, "zebra") and maya.brain.status().sources[0].items == 2
