"""A new remote is encrypted, and marks travel with the wiki."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.config.settings import Client, load_settings
from openbrain.sync.keys import SyncKey
from tests.forget.traces import git_objects, traces
from tests.sync.machines import NOTE, bare, cli, converge, git, loop, second_machine

PRIYA = "priya@fernway.example"


@pytest.fixture
def elsewhere(maya, laptop, tmp_path, monkeypatch):
    """Switch to a new machine, whose user has no key."""

    def switch():
        monkeypatch.setenv("HOME", str(tmp_path / "other-user"))
        rig = second_machine(maya, tmp_path / "third")
        monkeypatch.setenv("OPENBRAIN_HOME", str(rig.home.path))
        return rig

    return switch


def test_the_key_is_shown_once_and_the_host_sees_no_word(maya, host):
    maya.write(NOTE, "About the zanzibar dossier.\n")
    cli(maya, "private", "--person", PRIYA)
    [key] = re.findall(r"OB1-\S+", cli(maya, "sync", host).out)
    maya.edit("dossier", "folder", NOTE)
    assert "OB1" not in cli(maya, "sync").out
    assert cli(maya, "sync", "--show-key").out == f"{key}\n"
    held = git_objects(host)
    assert b"encrypted" in held
    assert not [
        w for w in (b"zanzibar", b"plan.md", b"priya", b"maya", b"pack\0\0\0\2") if w in held
    ]
    assert traces(maya.home, key.lower()) == []


def test_another_machine_needs_the_key_once(maya, host, elsewhere):
    key, third = cli(maya, "sync", "--show-key").out, elsewhere()
    for typed, cause in ((SyncKey().text, "wrong key"), (key[:30], "not a sync key")):
        refused = third.cli("sync", host, "--key-stdin", stdin=typed)
        assert refused.code == 1 and cause in refused.err
    refused = third.cli("sync", host)
    assert refused.code == 1 and "does not have its key" in refused.err and "lost" in refused.err
    assert third.cli("sync").code == 2 and third.brain.commitments() == []
    assert third.cli("sync", host, "--key-stdin", stdin=key.lower()).code == 0
    assert len(third.brain.commitments()) == 2 and cli(third, "sync").out == "Already in step.\n"


@given(st.binary(min_size=32, max_size=32))
def test_a_key_reads_back_however_it_is_typed(secret):
    text = SyncKey(secret).text
    for typed in (text, f" {text.lower()}\r\n", text.replace("-", " "), text.replace("-", "")):
        assert SyncKey.parse(typed).secret == secret


@pytest.mark.parametrize("laptop", [["--plain"]], indirect=True)
def test_one_command_encrypts_a_plain_remote_and_loses_no_edit(maya, laptop, host):
    assert "--encrypt" in cli(laptop, "sync").err
    cli(maya, "private", "--person", PRIYA)
    cli(maya, "sync")
    laptop.brain.done(loop(laptop, "budget").id)
    assert b"zanzibar" in git_objects(host) and "OB1-" in cli(maya, "sync", "--encrypt").out
    converge(laptop, maya)
    assert b"zanzibar" not in git_objects(host) and b"priya" not in git_objects(host)
    assert loop(maya, "budget").status == "done"


def test_a_repository_that_the_host_began_with_a_readme_is_new(maya, host, tmp_path):
    git(tmp_path, "clone", host, "clone")
    (tmp_path / "clone/README.md").write_text("# brain\n")
    for step in (("add", "-A"), ("commit", "-m", "First"), ("push", "origin", "HEAD:main")):
        git(tmp_path / "clone", *step)
    assert "OB1-" in cli(maya, "sync", host).out


def test_a_purge_leaves_the_remote_at_once_even_for_who_has_the_key(maya, laptop, host, tmp_path):
    cli(maya, "private", "--person", PRIYA)
    converge(maya, laptop)
    carriers = git(host, "rev-list", "main").split()
    laptop.brain.done(loop(laptop, "budget").id)
    cli(maya, "forget", "--person", PRIYA, "--purge", "--yes")
    assert not [old for old in carriers if old.encode() in git_objects(host)]
    converge(laptop, maya)
    third = second_machine(maya, tmp_path / "third")
    cli(third, "sync", host)
    assert [traces(rig.home, "zanzibar", "priya") for rig in (maya, laptop, third)] == [[]] * 3
    assert loop(third, "budget").status == "done"


def test_a_remote_that_was_altered_or_turned_plain_changes_nothing(maya, laptop, host, tmp_path):
    git(tmp_path, "clone", host, "clone")
    (tmp_path / "clone/state").write_bytes(b"x" * 99)
    git(tmp_path / "clone", "commit", "-am", "Altered")
    git(tmp_path / "clone", "push")
    assert "damaged or was altered" in maya.cli("sync").err
    plain = bare(tmp_path / "plain.git")
    cli(second_machine(maya, tmp_path / "third"), "sync", plain, "--plain")
    git(plain, "push", "--force", host, "main")
    assert "now is not" in maya.cli("sync").err
    assert git(host, "rev-parse", "main") == git(plain, "rev-parse", "main")


@pytest.mark.parametrize("laptop", [[], ["--plain"]], indirect=True)
def test_marks_and_limits_travel_and_so_does_their_removal(maya, laptop):
    cli(maya, "private", "--person", PRIYA)
    cli(maya, "client", "set", "cursor", "--read-only")
    cli(maya, "client", "set", "trusted", "--private")
    cli(laptop, "private", "--label", "Health")
    cli(laptop, "client", "set", "cursor", "--folder", "notes")
    converge(maya, laptop)
    ours, theirs = load_settings(maya.home), load_settings(laptop.home)
    assert ours.private == theirs.private
    assert (theirs.private.people, theirs.private.labels) == ((PRIYA,), ("Health",))
    assert theirs.clients == (Client(name="cursor", read_only=True, folders=("notes",)),)
    assert set(ours.clients) == {*theirs.clients, Client(name="trusted", private=True)}
    assert "Priya" not in cli(laptop, "context").out

    cli(laptop, "private", "--remove", "--person", PRIYA)
    converge(laptop, maya)
    assert load_settings(maya.home).private.people == ()
