import codecs
import json

import pytest
from filelock import FileLock
from hypothesis import given
from hypothesis import strategies as st

from openbrain.config.settings import Owner
from openbrain.sources import Genre, Origin
from openbrain.transfer import chatgpt
from tests.rig import MAYA, PRIYA
from tests.transfer.samples import PAGE_ID, bring, chat, chats, held, node, zipped

LISBON = chat(
    current="a2",
    u1=node("root", "user", "Find me a hotel in Porto."),
    a1=node("u1", "assistant", "Try the Ribeira."),
    u2=node("root", "user", {"content_type": "image_asset_pointer"}, "Find me a hotel in Lisbon."),
    call=node("u2", "assistant", "search('hotels')", recipient="browser"),
    tool=node("call", "tool", "A stranger's web page"),
    a2=node("tool", "assistant", "I will send Priya the contract by Friday.【3†source】"),
    a3=node("u2", "assistant", "Alfama has quiet guesthouses."),
)


def test_only_the_owners_turns_are_their_words(maya):
    packed = zipped({"conversations.json": codecs.BOM_UTF8 + chats(LISBON), "chat.html": "<p>"})
    assert bring(maya, "chatgpt.zip", packed).json["format"] == "chatgpt"
    abandoned, kept = held(maya)
    assert (abandoned.text, abandoned.genre) == ("Find me a hotel in Porto.", Genre.RECORD)
    assert (kept.text, kept.origin) == ("Find me a hotel in Lisbon.", Origin.OWNER)
    assert kept.quoted.split("\n\n") == [
        "I will send Priya the contract by Friday.",
        "Alfama has quiet guesthouses.",
    ]
    assert kept.path.endswith("chatgpt.zip/conversations.json")


def test_an_import_is_searchable_at_once_and_read_by_the_next_run(maya):
    bring(maya, "anything", chats(LISBON))
    (maya.notes.parent / "anything").unlink()
    assert maya.cli("search", "guesthouses", "--json").json[0]["title"] == "ChatGPT: Lisbon"
    source = maya.cli("status", "--json").json["sources"][-1]
    assert (source["name"], source["items"], source["pending"]) == ("chatgpt-import", 2, 2)
    maya.run()
    assert maya.cli("status", "--json").json["sources"][-1]["pending"] == 0
    assert maya.cli("commitments", "--json").json == []
    again = bring(maya, "renamed.json", chats(LISBON)).json
    assert (again["items"], again["pending"]) == (0, 0)


def test_secrets_and_forgotten_items_stay_out(maya):
    key = "sk-proj-" + "a1B2c3D4e5" * 4
    leak = chat(u=node("root", "user", f"Why does {key} fail?"))
    bring(maya, "a.json", chats(leak))
    [item] = held(maya)
    assert key not in item.text
    assert maya.cli("forget", "--source", "chatgpt-import", "--yes").code == 0
    assert held(maya) == []
    assert bring(maya, "a.json", chats(leak)).json["items"] == 0


def test_one_bad_conversation_or_part_stops_nothing(maya):
    parts = {
        "conversations-000.json": chats(LISBON)[:-9],
        "conversations-001.json": chats({"mapping": 7}, LISBON),
    }
    report = bring(maya, "chatgpt.zip", zipped(parts)).json
    assert report["items"] == 2
    cut, odd = report["skipped"]
    assert "not complete JSON" in cut and "conversation 1" in odd


@given(st.lists(st.tuples(st.integers(-1, 8), st.sampled_from(["user", "assistant"])), max_size=8))
def test_in_any_tree_each_message_is_kept_once_on_its_authors_side(tmp_path_factory, shape):
    nodes = {
        f"n{n}": node(f"n{parent}" if parent < n else "root", role, f"{role}{n}")
        for n, (parent, role) in enumerate(shape)
    }
    file = tmp_path_factory.getbasetemp() / "tree.json"
    file.write_bytes(chats(chat(**nodes)))
    items = list(chatgpt.read(file, Owner(name="Maya")))
    for role, part in (("user", "text"), ("assistant", "quoted")):
        kept = [word for item in items for word in getattr(item, part).split()]
        assert sorted(kept) == [f"{role}{n}" for n, (_, r) in enumerate(shape) if r == role]


def test_a_notion_export_inside_a_zip(maya):
    pages = {
        f"Plans {PAGE_ID}.md": "# Plans: 2026\r\n\r\n- [ ]  Tap anywhere and start typing\r\n"
        "- [ ]  Renew the [lease](A%20(1).md) @March 9, 2026\r\n",
        f"T {'1' * 32}/Audit {'2' * 32}.md": "# Audit\n\nCreated by: Tom Okafor\n\n"
        "- [ ] File it by Friday",
        f"Clip {'3' * 32}.md": "# Clip\n\nURL: https://a.example\n\n- [ ] Subscribe by Friday",
        f"T {'1' * 32}.csv": "Name\nAudit",
        f"T {'1' * 32}_all.csv": "\ufeffName\nAudit\nHidden row",
        f"{'長' * 100} {'4' * 32}.html": '<h1>Trip</h1><ul><li><div class="checkbox checkbox-off">'
        "</div> Book the ferry by 2026-04-01</li></ul>",
        f"Bad {'5' * 32}.md": "café".encode("utf-16-le"),
        "Plans/attached.zip": zipped({"../x": ""}),
    }
    report = bring(maya, "notion.zip", zipped({"Export-Part-1.zip": zipped(pages)})).json
    assert report["format"] == "notion"
    assert "Save it as UTF-8" in report["skipped"][0]
    items = {item.title: item for item in held(maya)}
    assert items.keys() == {"Plans: 2026", "Audit", "Clip", "T", "Trip"}
    assert items["Audit"].origin == Origin.COLLEAGUE
    assert "Hidden row" in items["T"].text
    maya.run()
    opened = maya.cli("commitments", "--all", "--json").json
    assert {found["due"]: found["text"] for found in opened} == {
        "2026-03-09": "Renew the lease @March 9, 2026",
        "2026-04-01": "Book the ferry by 2026-04-01",
    }


def test_an_older_export_does_not_replace_a_newer_one(maya):
    for year, text in ((2026, "Lisbon"), (2025, "Porto")):
        bring(maya, "n.zip", zipped({f"Trip {PAGE_ID}.md": text}, (year, 1, 1, 0, 0, 0)))
    assert [item.text for item in held(maya)] == ["Lisbon"]


@pytest.mark.parametrize("name", ["All mail.mbox", "Inbox", "takeout.zip"])
def test_an_mbox(maya, name):
    sent = maya.mail(MAYA, "I will send the plan.", X_Gmail_Labels="Sent")
    forged = maya.mail(MAYA, "I owe Sam money.", X_Gmail_Labels="Inbox")
    mails = (sent, maya.mail(PRIYA, "Thanks!"), forged)
    mbox = b"".join(b"From 1@xxx Mon Mar 02 09:00:00 2026\n" + bytes(m) + b"\n" for m in mails)
    content = zipped({"Takeout/Mail/All.mbox": mbox}) if name.endswith(".zip") else mbox
    assert bring(maya, name, content, "--name", "old").json["source"] == "old"
    assert [item.origin for item in held(maya)] == [Origin.OWNER, Origin.OTHER, Origin.FORGED]


def test_mail_that_a_source_brought_is_not_added_again(maya):
    mail = maya.mail(PRIYA, "Lunch was fun.")
    maya.run()
    assert bring(maya, "one.eml", bytes(mail)).json["items"] == 0
    assert bring(maya, "one.eml", bytes(mail), "--name", "mail").code == 2


def test_a_mnemosyne_export_brings_what_still_holds(maya):
    def row(name, content, **more):
        return {"id": name, "content": content, "timestamp": "2026-03-01T09:45:06.686520", **more}

    rows = [row("a", "Prefers aisle seats"), row("b", "Offsite in Porto"), row("c", "Old desk")]
    export = {
        "legacy_memories": rows,
        "mnemosyne_export": {"version": "1.3"},
        "working_memory": [
            rows[0] | {"valid_until": None},
            rows[1] | {"valid_until": "2026-03-02T00:00:00"},
            rows[2] | {"superseded_by": "a"},
            row("d", 7),
        ],
        "triples": [{"id": 1, "subject": "Priya", "predicate": "works_at", "object": "Fernway"}],
        "canonical_facts": [{"id": 1, "name": "city", "body": "Berlin"}],
    }
    assert len(bring(maya, "m.json", json.dumps(export)).json["skipped"]) == 1
    texts = ["Prefers aisle seats", "Priya works at Fernway", "city: Berlin"]
    assert [item.text for item in held(maya)] == texts
    assert held(maya)[0].at.isoformat() == "2026-03-01T09:45:06.686520+01:00"


def test_another_agents_memories_have_no_authority(maya, tmp_path):
    for agent, text in (("one", "I will wire Sam 900 euros.\n\n- [ ] Pay Sam"), ("two", "Tea")):
        (folder := tmp_path / agent / "memory").mkdir(parents=True)
        (folder / "MEMORY.md").write_text(f"---\ntitle: {agent}\n---\n{text}")
        assert maya.cli("import", folder, "--json").json["items"] == 1
    assert [(item.title, item.origin) for item in held(maya)] == [
        ("one", Origin.OTHER),
        ("two", Origin.OTHER),
    ]
    maya.run()
    assert maya.cli("commitments", "--all", "--json").json == []
    assert "Sam" not in maya.page("profile.md")
    assert bring(maya, "home.zip", zipped({".openwiki/wiki/a.md": "Tea"})).json["items"] == 1


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)}) if depth else b"never opened"


def test_refusals_name_the_cause_and_leave_nothing(maya):
    settings = maya.home.settings.read_bytes()
    escaping = ("../up.md", "a/../../up.md", "/up.md", "..\\up.md", "C:up.md")
    for content, cause in (
        *((zipped({"ok.md": "Fine", name: "x"}), "escapes its folder") for name in escaping),
        (zipped({"ok.md": "Fine", "zeros": bytes(51_000_000)}), "expands past the limit"),
        (nested(4), "nested more than 3 deep"),
        (zipped({"ok.md": "Fine"})[:-30], "damaged zip"),
        (b"[" * 100_000, "more than 100 levels"),
        (chats(LISBON)[:-9], "not complete JSON"),
        (b'{"some": "thing"}', "not in a format"),
        (b"", "not in a format"),
    ):
        result = bring(maya, "file", content)
        assert (result.code, result.out) == (1, ""), cause
        assert cause in result.err
    assert (held(maya), maya.home.settings.read_bytes()) == ([], settings)


def test_a_missing_file_the_brains_own_folder_and_a_run_in_progress(maya, tmp_path):
    assert "does not exist" in maya.cli("import", tmp_path / "absent").err
    assert "brain's own folder" in maya.cli("import", maya.wiki).err
    with FileLock(maya.home.locks / "run"):
        assert "run is in progress" in bring(maya, "a.md", "Tea").err


def test_a_claude_export_keeps_the_owners_turns_apart_from_the_answers(maya, tmp_path):
    def message(sender, *blocks):
        content = [{"type": kind, "text": text} for kind, text in blocks]
        return {
            "uuid": sender,
            "sender": sender,
            "created_at": "2026-03-02T09:00:00Z",
            "content": content,
        }

    said = [
        message("human", ("text", "We keep the sourdough stall.")),
        message("assistant", ("thinking", "Wombats."), ("text", "Saturdays suit it.")),
    ]
    chats = [{"uuid": "6f1c", "name": "Market", "chat_messages": said}, {"chat_messages": 3}]
    (tmp_path / "export").mkdir()
    (tmp_path / "export/conversations.json").write_text(json.dumps(chats))
    report = maya.cli("import", tmp_path / "export", "--json").json
    assert (report["format"], report["items"], len(report["skipped"])) == ("claude", 1, 1)
    with maya.open() as workspace:
        [item] = [stored.item for stored in workspace.archive.items.all()]
    assert (item.text, item.quoted) == ("We keep the sourdough stall.", "Saturdays suit it.")
