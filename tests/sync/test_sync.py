"""Two homes and a bare repository."""

import shutil
import subprocess
import sys
import tempfile
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.forget.request import Request, forget
from openbrain.sync import exchange as sync
from openbrain.sync import remote
from openbrain.wiki.prose import merge_lines
from tests.forget.traces import git_objects, on_pages, traces
from tests.rig import MAYA
from tests.sync.machines import NOTE, bare, cli, converge, git, loop, second_machine

PLAIN = pytest.mark.parametrize("laptop", [["--plain"]], indirect=True)
BOTH = pytest.mark.parametrize("laptop", [[], ["--plain"]], indirect=True)


def test_a_fresh_home_joins_and_blanks_nothing(maya, laptop, host):
    pages, head = maya.pages(), git(host, "rev-parse", "main")
    assert laptop.pages() == pages and "2 items" in pages["sources/mail.md"]
    assert [cli(rig, "sync").out for rig in (maya, laptop)] == ["Already in step.\n"] * 2
    assert git(host, "rev-parse", "main") == head
    assert cli(laptop, "search", "zanzibar", "--json").json


def test_a_plain_clone_of_a_bare_folder_shows_the_wiki(maya, tmp_path):
    bare, clone = tmp_path / "plain.git", tmp_path / "clone"
    maya.git("init", "--quiet", "--bare", "--initial-branch=master", bare)
    assert maya.cli("sync", bare, "--plain").code == 0
    maya.git("clone", "--quiet", bare, clone)
    assert (clone / "commitments.md").read_text() == maya.page()


def test_changes_to_different_entries_fields_and_lines_merge(maya, laptop):
    maya.edit("travel budget", "travel budget for Q2")
    maya.edit("One.", "One!", NOTE)
    maya.edit("## I owe\n", "## I owe\n\n- [ ] Buy stamps\n")
    laptop.edit("## I owe\n", "## I owe\n\n- [ ] Buy milk\n")
    laptop.edit("Two.\n", "", NOTE)
    for path in (NOTE, "commitments.md"):  # as Notepad saves them
        laptop.write(path, "\ufeff" + laptop.page(path).replace("\n", "\r\n"))
    laptop.brain.done(loop(laptop, "budget").id)
    laptop.brain.remember("Prefers aisle seats")
    converge(maya, laptop)
    assert loop(maya, "budget for Q2").status == "done"
    assert loop(maya, "stamps") and loop(maya, "milk") and on_pages(maya, "aisle")
    assert maya.page(NOTE).endswith("One!\r\nThree.\r\n")
    assert maya.brain.questions() == []
    assert maya.git("status", "--porcelain") == ""


def test_a_true_conflict_keeps_both_and_asks(maya, laptop):
    for rig, word in ((maya, "red"), (laptop, "blue")):
        rig.edit("travel budget", f"{word} budget")
        rig.edit("Two.", f"Two {word}.", NOTE)
    converge(maya, laptop)
    assert loop(maya, "red budget") and loop(maya, "blue budget")
    assert "Two red." in maya.page(NOTE) and "Two blue." in maya.page(NOTE)
    assert len(maya.brain.questions()) == 2


def test_the_owner_outranks_the_night_and_the_night_can_still_be_undone(maya, laptop):
    name = loop(maya, "zanzibar").id
    line = next(line for line in laptop.page().split("\n") if name in line)
    laptop.edit(line, line.replace("2026-03-06", "2026-03-20"))
    maya.mail(MAYA, "I need to push the dossier to Monday.", "Re: Dossier", "2026-03-02 15:00")
    maya.run()
    assert loop(maya, "zanzibar").due == date(2026, 3, 9)
    converge(laptop, maya)
    merged = loop(maya, "zanzibar")
    assert (merged.due, len(merged.evidence), maya.brain.questions()) == (date(2026, 3, 20), 2, [])
    cli(maya, "undo")
    assert len(loop(maya, "zanzibar").evidence) == 1


def test_a_deleted_line_or_page_stays_deleted(maya, laptop):
    name = loop(maya, "budget").id
    laptop.edit(next(line for line in laptop.page().split("\n") if name in line) + "\n", "")
    (laptop.wiki / NOTE).unlink()
    maya.brain.snooze(name, "3d")
    converge(maya, laptop)
    assert "budget" not in maya.page() and NOTE not in maya.pages()
    assert loop(maya, "budget").status == "dropped"


def test_a_copy_opened_before_a_sync_does_not_erase_what_came(maya, laptop):
    opened = laptop.page()
    maya.edit("## I owe\n", "## I owe\n\n- [ ] Buy stamps\n")
    converge(maya, laptop)
    laptop.write("commitments.md", opened.replace("travel budget", "red budget"))
    assert loop(laptop, "stamps").status == loop(laptop, "red budget").status == "open"


def test_edits_that_add_up_to_a_broken_page_are_both_kept(maya, laptop):
    maya.write("notes/new.md", "---\ntags:\n- a\n---\nRed.\n")
    laptop.write("notes/new.md", "---\ntags: [b]\n---\nBlue.\n")
    converge(maya, laptop)
    assert on_pages(maya, "red.") and on_pages(maya, "blue.") and maya.run()


@BOTH
def test_a_push_that_loses_a_race_tries_again(maya, laptop, monkeypatch):
    maya.brain.done(loop(maya, "budget").id)
    laptop.brain.done(loop(laptop, "zanzibar").id)
    push = remote.push

    def overtaken(*arguments, **options):
        monkeypatch.setattr(remote, "push", push)
        cli(laptop, "sync")
        push(*arguments, **options)

    monkeypatch.setattr(remote, "push", overtaken)
    cli(maya, "sync")
    cli(laptop, "sync")
    assert maya.brain.commitments() == laptop.brain.commitments() == []


@PLAIN
def test_only_pages_at_safe_paths_come_in(maya, laptop, host, tmp_path):
    clone, outside = tmp_path / "clone", tmp_path / "outside"
    git(tmp_path, "clone", host, clone)
    outside.mkdir()
    (maya.wiki / "linked").symlink_to(outside)
    (clone / "link.md").symlink_to(outside)
    for path in ("linked/a.md", ".hidden/a.md", "..\\a.md", "tool.sh", "x" * 240 + ".md", "ok.md"):
        (clone / path).parent.mkdir(exist_ok=True)
        (clone / path).write_text("Planted.\n")
    git(clone, "add", "-A")
    git(clone, "commit", "-m", "On the host")
    git(clone, "push")
    assert cli(maya, "sync").err.count("Left out") == 6
    assert on_pages(maya, "planted") == ["ok.md"] and not list(outside.iterdir())


def test_forgetting_on_one_machine_reaches_the_archive_of_the_other(maya, laptop):
    maya.edit("zanzibar dossier", "big zanzibar dossier")
    cli(laptop, "forget", loop(laptop, "zanzibar").evidence[0].item, "--yes")
    converge(laptop, maya)
    assert not on_pages(maya, "zanzibar") and maya.brain.status().sources[0].items == 1


@PLAIN
@pytest.mark.parametrize("purging", ["desktop", "laptop", "both"])
def test_a_purge_reaches_every_machine_and_loses_no_edit(maya, laptop, host, purging):
    laptop.edit("Two.\n", "", NOTE)
    cli(laptop, "sync")
    laptop.brain.done(loop(laptop, "budget").id)
    maya.edit("Three.", "Three!", NOTE)
    rigs = {"desktop": [maya], "laptop": [laptop], "both": [maya, laptop]}[purging]
    for rig in rigs:
        with rig.open() as workspace:
            forget(workspace, Request(person="priya@fernway.example", purge=True))
    cli(rigs[0], "sync")
    converge(maya, laptop)
    assert traces(maya.home, "zanzibar", "priya") == traces(laptop.home, "zanzibar", "priya") == []
    assert b"zanzibar" not in git_objects(host)
    assert maya.page(NOTE).endswith("One.\nThree!\n") and loop(maya, "budget").status == "done"
    assert maya.brain.questions() == []


def test_a_repository_that_was_made_afresh_deletes_nothing(maya, laptop, host, tmp_path):
    cli(maya, "forget", NOTE, "--purge", "--yes")
    shutil.rmtree(host)
    cli(second_machine(maya, tmp_path / "third"), "sync", bare(host))
    cli(maya, "sync")
    assert len(maya.brain.commitments()) == 2


def test_a_remote_that_does_not_work_is_not_remembered(maya, tmp_path):
    code = tmp_path / "code"
    git(tmp_path, "init", "--initial-branch=main", code)
    (code / "main.c").write_text("")
    git(code, "add", "-A")
    git(code, "commit", "-m", "Code")
    remotes = (tmp_path / "nowhere", code, "https://maya:hunter2@host.invalid/wiki")
    assert [maya.cli("sync", url).code for url in remotes] == [1, 1, 2]
    assert maya.cli("sync").code == 2


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for ssh is a shell command")
def test_the_owners_ssh_is_used_and_a_silent_remote_fails_no_night(maya, host, monkeypatch):
    git(host, "config", "--global", "core.sshCommand", """sh -c 'eval "$2"' --""")
    git(host, "config", "--global", "ssh.variant", "simple")
    cli(maya, "sync", f"host.invalid:{host}")
    git(host, "config", "--global", "core.sshCommand", "sleep 60 #")
    monkeypatch.setattr(remote, "SECONDS", 0.2)
    with maya.open() as workspace:
        [notice] = sync.if_configured(workspace)
        assert "did not answer" in notice
        cli(maya, "sync", "--off")
        assert sync.if_configured(workspace) == []


@pytest.mark.skipif(not shutil.which("git-remote-gcrypt"), reason="git-remote-gcrypt is absent")
def test_an_encrypted_remote_hides_the_text_from_the_host(maya, host, tmp_path, monkeypatch):
    maya.write(NOTE, "About the zanzibar dossier.\n")
    laptop = second_machine(maya, tmp_path / "laptop")
    with tempfile.TemporaryDirectory() as keys:  # short enough for the path of gpg's socket
        monkeypatch.setenv("GNUPGHOME", keys)
        make_key = ["--passphrase=", "--quick-generate-key", "maya@x", "future-default"]
        subprocess.run(["gpg", "--batch", *make_key], check=True, capture_output=True)
        try:
            for rig in (maya, laptop):
                cli(rig, "sync", f"gcrypt::{host}")
            assert "zanzibar" in laptop.page(NOTE)
            held = git_objects(host)
            assert held and not any(w in held for w in (b"zanzibar", b"plan.md", b"pack\0\0\0\2"))
            cli(laptop, "forget", NOTE, "--purge", "--yes")
            converge(laptop, maya)
            assert traces(maya.home, "zanzibar") == traces(laptop.home, "zanzibar") == []
            git(tmp_path, "clone", f"gcrypt::{host}", "fresh")
            assert b"zanzibar" not in git_objects(tmp_path / "fresh")
        finally:
            subprocess.run(["gpgconf", "--kill", "gpg-agent"], check=True)


@given(st.lists(st.tuples(*[st.sampled_from(["keep", "drop", "reword", "add"])] * 2), max_size=6))
def test_prose_keeps_every_new_line_and_no_deleted_one(edits):
    base, sides = [f"line {n}" for n in range(len(edits))], ([], [])
    for line, pair in zip(base, edits, strict=True):
        for number, edit in enumerate(pair):
            new = f"<<<<<<< {line} of {number}"
            sides[number].extend(
                {"keep": [line], "reword": [new], "add": [line, new]}.get(edit, [])
            )
    merged, rivals = merge_lines(base, *sides)
    ours, theirs = map(set, sides)
    assert sorted(merged) == sorted((ours & theirs) | ((ours | theirs) - set(base)))
    assert rivals or ("reword", "reword") not in edits


@given(st.lists(st.sampled_from([None, 0, 1]), max_size=7))
def test_lines_ticked_on_either_side_keep_their_order(ticked_by):
    def ticked(*sides):
        return [f"- [{'x' if by in sides else ' '}] {n}" for n, by in enumerate(ticked_by)]

    assert merge_lines(ticked(), ticked(0), ticked(1)) == (ticked(0, 1), [])
