import json
import os
from pathlib import Path

import pytest

from openbrain.config.settings import Model, Private, Tracing, load_settings
from tests.rig import PRIYA, STRANGER
from tests.transfer.samples import bring, held

VERSION_1 = Path(__file__).with_name("version-1.json")
"""Frozen: never regenerate it. A new version of the format gets a file of its own."""


@pytest.fixture
def lived_in(maya):
    maya.note("plans.md", "- [ ] Renew the lease due 2026-03-09\n- [ ] Book the ferry")
    maya.mail(PRIYA, "The guesthouse in Alfama was lovely.")
    maya.run()
    edited = "- [ ] Renew the lease due 2026-03-09\n- [x] Book the ferry"
    maya.note("plans.md", edited, at="2026-03-02 18:00")
    maya.run()
    maya.write("notes/ideas.md", "# Ideas\n\nA  garden on the roof.\n")
    maya.edit("## Active\n", "## Active\n\n### Which ferry line?\n\nAnswer:\n", "open-questions.md")
    maya.home.brief.write_text("I run the platform team.\n")
    return maya


def exported(rig):
    file = rig.notes.parent / "brain.json"
    assert rig.cli("export", file).code == 0
    return json.loads(file.read_bytes())


def take(rig, export):
    return bring(rig, "taken.json", json.dumps(export, sort_keys=True))


def view(rig):
    commands = (("commitments", "--all"), ("questions", "--all"), ("search", "ferry"))
    outputs = (rig.cli(*command, "--json").out for command in commands)
    return [json.loads(out.replace(json.dumps(str(rig.wiki))[1:-1], "")) for out in outputs]


def loop(rig, start):
    found = rig.cli("commitments", "--all", "--json").json
    return next((each for each in found if each["text"].startswith(start)), None)


def test_an_export_imports_to_an_equal_brain(lived_in, other, on):
    with lived_in.open() as workspace:
        workspace.archive.queue.reread("mail", None)
        workspace.archive.items.trash("mail", held(lived_in)[0].key)
    export, expected = exported(lived_in), view(lived_in)
    assert all(expected)
    assert take(on(other), export).json["items"] == 2
    assert view(other) == expected
    again = exported(other)
    assert (again["items"], again["brief"]) == (export["items"], export["brief"])
    assert "A  garden on the roof." in other.page("notes/ideas.md")
    commits = other.git("rev-list", "HEAD")
    second = take(other, export).json
    assert (second["items"], second["entries"], other.git("rev-list", "HEAD")) == (0, 0, commits)


def test_version_1_imports_even_where_there_is_no_brain(maya, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENBRAIN_HOME", str(tmp_path / "new"))
    assert maya.cli("import", VERSION_1).code == 0
    lease, ferry = maya.cli("commitments", "--all", "--json").json
    assert (lease["text"], lease["due"], lease["status"]) == (
        "Renew the lease",
        "2026-03-09",
        "open",
    )
    assert lease["evidence"][0]["at"] == "2026-03-02T12:00:00+01:00"
    assert (ferry["text"], ferry["status"]) == ("Book the ferry", "done")
    assert maya.cli("questions", "--json").json[0]["text"] == "Which ferry line?"
    assert maya.cli("search", "guesthouse", "--json").json[0]["title"] == "Plan"
    sources = maya.cli("status", "--json").json["sources"]
    assert [(s["name"], s["items"], s["pending"]) for s in sources] == [
        ("mail", 1, 1),
        ("notes", 1, 0),
    ]


def test_a_merge_keeps_what_each_side_did(lived_in, other, on):
    first = exported(lived_in)
    take(on(other), first)
    other.cli("done", loop(other, "Renew")["id"])
    other.edit("## I owe\n", "## I owe\n\n- [ ] Call the bank\n")
    other.edit("roof.\n", "roof.\n\nBees.\n", "notes/ideas.md")
    other.home.brief.write_text("Mine.")
    on(lived_in).edit("due 2026-03-09", "due 2026-04-01")
    lived_in.edit("roof.\n", "roof.\n\nA sauna.\n", "notes/ideas.md")
    lived_in.mail(PRIYA, "Lunch was fun.")
    lived_in.run()
    second = exported(lived_in)

    assert take(on(other), second).json["items"] == 1
    lease = loop(other, "Renew")
    assert (lease["status"], lease["due"]) == ("done", "2026-04-01")
    assert loop(other, "Call the bank")
    assert other.home.brief.read_text() == "Mine."
    pages = other.pages()
    assert "Bees." in pages["notes/ideas.md"] and "A sauna." in pages["notes/ideas.md"]
    for export in (second, first):
        take(other, export)
        assert other.pages() == pages


def test_an_old_export_leaves_the_current_version_current(maya):
    maya.note("plans.md", "Porto")
    maya.run()
    old = exported(maya)
    maya.note("plans.md", "Lisbon", at="2026-03-02 18:00")
    maya.run()
    old["items"][0]["versions"][0]["sources"] = ["elsewhere"]
    assert take(maya, old).json["pending"] == 0
    assert [item.text for item in held(maya)] == ["Lisbon"]


@pytest.mark.parametrize("forgetful", ["the export", "this brain"])
def test_either_brains_tombstones_hold(lived_in, other, on, forgetful):
    full = exported(lived_in)
    take(on(other), full)
    assert other.cli("forget", "--person", "priya@fernway.example", "--yes").code == 0
    assert other.cli("forget", "--source", "notes", "--yes").code == 0
    brain, export = (lived_in, exported(on(other))) if forgetful == "the export" else (other, full)
    assert take(on(brain), export).code == 0
    assert held(brain) == []
    assert not any("lease" in page for page in brain.pages().values())
    assert brain.cli("search", "guesthouse", "--json").json == []
    assert brain.cli("questions", "--json").json


def test_evidence_keeps_its_item_when_words_in_it_were_forgotten(maya, other, on):
    maya.note("plans.md", "- [ ] Renew the lease\n\nThe agent is sam@elsewhere.example")
    maya.run()
    maya.mail(STRANGER, "Hello")
    maya.run()
    assert maya.cli("forget", "--person", "sam@elsewhere.example", "--yes").code == 0
    export, lease = exported(maya), loop(maya, "Renew")
    take(on(other), export)
    assert "sam@" not in held(other)[0].text
    assert loop(other, "Renew") == lease


def test_an_import_turns_nothing_on_and_an_export_holds_no_secret(maya, other, on):
    key = "sk-proj-" + "a1B2c3D4e5" * 4
    maya.add_source("mcp", command=f"some-server --key {key}")
    maya.add_source("feed", url="https://maya:hunter2@feeds.example/private")
    maya.cli("source", "auth", "mcp", "--token-stdin", stdin="pasted-token\n")
    maya.configure(
        model=Model(name="openai:x", base_url="https://models.example/v1"),
        tracing=Tracing(enabled=True),
        private=Private(labels=("health",)),
    )
    export = exported(maya)
    assert not any(secret in str(export) for secret in (key, "hunter2", "pasted-token"))
    notices = " ".join(take(on(other), export).json["notices"])
    settings = load_settings(other.home)
    assert [source.paused for source in settings.sources] == [True] * 3
    assert (settings.model, settings.tracing) == (Model(), Tracing())
    assert settings.private.labels == ("health",)
    assert "command=some-server" in notices and "model, tracing" in notices


def test_a_bad_export_changes_nothing(maya):
    export = json.loads(VERSION_1.read_bytes())
    before = maya.pages(), maya.home.settings.read_bytes()
    unsafe = ("../INSTRUCTIONS.md", "/a.md", "a\\b.md", ".git/config", "a//b.md", "x.sh")
    for damage, cause in (
        ({"openbrain_export": 2, "settings": "changed"}, "Upgrade OpenBrain"),
        ({"settings": {"version": 2, "new": True}}, "Upgrade OpenBrain"),
        ({"wiki": {".openbrain/ledger": "format 2\n"}}, "Upgrade OpenBrain"),
        ({"items": [*export["items"], {"versions": []}]}, "item 3 is not valid"),
        ({"wiki": {"a.md": "---\n: [\n---\n"}}, "not YAML"),
        ({"wiki": {"a.md": "", "a.md/b.md": ""}}, "no place for one"),
        *(({"wiki": {path: "x"}}, "no place for one") for path in unsafe),
    ):
        result = take(maya, export | damage)
        assert result.code == 1 and cause in result.err, damage
    assert (held(maya), maya.pages(), maya.home.settings.read_bytes()) == ([], *before)


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_page_is_not_written_through_a_link(maya):
    (maya.wiki / "linked").symlink_to(maya.notes)
    export = json.loads(VERSION_1.read_bytes()) | {"wiki": {"linked/a.md": "x"}}
    assert take(maya, export).code == 1
    assert list(maya.notes.iterdir()) == []
