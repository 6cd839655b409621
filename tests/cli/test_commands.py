"""The everyday commands."""

import json
from datetime import date

import pytest
from msgspec.structs import replace

from openbrain.config.settings import load_settings
from tests.rig import MAYA, PRIYA, TOM


@pytest.fixture
def plan(maya):
    maya.plan = maya.mail(PRIYA, "Could you send me the headcount plan by Friday?")
    maya.run()
    return maya.brain.commitments()[0].id


@pytest.mark.parametrize(("command", "status"), [("done", "done"), ("drop", "dropped")])
def test_a_prefix_settles_a_commitment_and_undo_takes_it_back(maya, plan, command, status):
    assert maya.cli(command, plan[:6]).code == 0
    assert [c["status"] for c in maya.cli("commitments", "--all", "--json").json] == [status]
    assert "headcount plan" in maya.cli("log").out
    assert maya.cli("undo").code == 0
    maya.mail(
        MAYA, "Here is the headcount plan, attached.", at="2026-03-02 15:00", reply_to=maya.plan
    )
    assert [change.verb for change in maya.run().changes] == ["closed"]


@pytest.mark.parametrize("when", ["2026-03-06", "friday", "3d", "in 3 days", "6 March 2026"])
def test_a_snoozed_commitment_is_out_of_sight_until_then(maya, plan, when):
    assert maya.cli("snooze", plan, *when.split()).code == 0
    assert maya.brain.commitments()[0].snoozed_until == date(2026, 3, 6)
    assert plan not in maya.cli("commitments").out
    maya.at("2026-03-06")
    assert plan in maya.cli("commitments").out


def test_undo_reverses_a_run_and_keeps_later_edits(maya, plan):
    maya.mail(MAYA, "I need to push the plan to Monday.", at="2026-03-02 15:00", reply_to=maya.plan)
    maya.mail(TOM, "Could you approve the budget by Thursday?", subject="Budget")
    maya.run()
    maya.run()
    maya.edit("Send the headcount plan", "Send the final plan")
    maya.edit("## Waiting on\n", "## Waiting on\n- [ ] The plumber\n")
    maya.brain.undo()
    maya.run()
    found = [(c.text, c.due, len(c.evidence)) for c in maya.brain.commitments(all=True)]
    assert found == [("Send the final plan", date(2026, 3, 6), 1), ("The plumber", None, 0)]
    maya.run(reread=True)
    assert len(maya.brain.commitments()) == 3


def test_a_dry_run_shows_the_changes_and_makes_none(maya):
    maya.mail(PRIYA, "Could you send me the headcount plan by Friday?")
    before = maya.pages(), maya.brain.status()
    assert "Send the headcount plan" in maya.cli("run", "--dry-run").out
    assert (maya.pages(), maya.brain.status()) == before
    assert len(maya.run().changes) == 1


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        ("done c-nothing", 1, "commitments --all"),
        ("snooze {} someday", 2, "not a day"),
        ("snooze {} 2020-01-01", 2, "not in the future"),
        ("run nowhere", 2, "source list"),
        ("run --since 03/04/2026", 2, "--since"),
        ("source add pigeon", 2, "notion"),
        ("source add mail", 2, "path"),
        ("source add mail --set path", 2, "key=value"),
        ("source add mail --set path=x --set colour=red", 2, "colour"),
        ("source add notes --name Mail --set path=x", 2, "exists"),
        ("source add notes --name ../up --set path=x", 2, "name"),
        ("source auth mail", 2, "--token-stdin"),
    ],
)
def test_a_mistake_gets_its_remedy(maya, plan, arguments, code, said):
    result = maya.cli(*arguments.format(plan).split())
    assert (result.code, result.out) == (code, "")
    assert said in result.err


def test_a_source_is_added_paused_edited_and_removed(maya, monkeypatch):
    (maya.notes / "todo.md").write_text("- [ ] Renew the passport\n")
    monkeypatch.chdir(maya.notes.parent)
    assert maya.cli("source", "add", "notes", "--set", "path=notes").code == 0
    monkeypatch.chdir("/")
    assert maya.cli("source", "test", "notes").code == 0
    maya.cli("source", "pause", "notes")
    assert maya.run().changes == []
    maya.cli("source", "resume", "notes")
    maya.cli("source", "edit", "notes", "--goal", "Keep my errands")
    assert maya.cli("source", "list", "--json").json[1]["goal"] == "Keep my errands"
    assert len(maya.run().changes) == 1
    maya.cli("source", "remove", "notes")
    assert [source.name for source in maya.run().sources] == ["mail"]
    assert len(maya.brain.commitments()) == 1
    assert "was removed" in maya.page("sources/notes.md")


def test_a_hand_edit_of_a_source_fetches_what_it_left_out(maya):
    [mail] = load_settings(maya.home).sources
    maya.configure(sources=(replace(mail, exclude=("fernway.example",)),))
    maya.mail(PRIYA, "Could you send me the plan by Friday?")
    assert maya.run().sources[0].fetched == 0
    maya.configure(sources=(mail,))
    assert maya.run().sources[0].fetched == 1


def test_a_second_source_on_the_same_place_gets_a_warning(maya, caplog):
    maya.cli("source", "add", "notes", "--set", f"path={maya.notes}")
    maya.cli("source", "add", "notes", "--set", f"path={maya.notes}/work")
    assert not caplog.text
    assert maya.cli("source", "add", "notes", "--set", f"path={maya.notes}/").code == 0
    assert "notes already reads the same place" in caplog.text
    assert "source remove notes-3" in caplog.text
    maya.cli("source", "edit", "notes-2", "--set", f"path={maya.notes}")
    assert "source remove notes-2" in caplog.text


@pytest.mark.parametrize("written", ["", "\nAsk IT for access.\n"])
def test_an_unused_source_leaves_no_page_unless_the_owner_wrote_on_it(maya, written):
    maya.cli("source", "add", "notes", "--set", f"path={maya.notes}")
    maya.run()
    maya.write("sources/notes.md", maya.page("sources/notes.md") + written)
    assert maya.cli("source", "remove", "notes").code == 0
    assert ("sources/notes.md" in maya.pages()) == bool(written)
    assert ("notes.md" in maya.page("sources/index.md")) == bool(written)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda s: s["limits"].update(run_tokens="lots"), "limits.run_tokens"),
        (lambda s: s["owner"].update(timezone="Mars/Base"), "timezone"),
        (lambda s: s.update(modle={}), "modle"),
        (lambda s: s.update(version=99), "Upgrade"),
    ],
)
def test_a_bad_edit_of_the_settings_names_the_key(maya, change, said):
    settings = json.loads(maya.home.settings.read_text())
    change(settings)
    maya.home.settings.write_text(json.dumps(settings))
    result = maya.cli("status")
    assert result.code == 1
    assert said in result.err


def test_the_demo_opens_moves_closes_and_asks(maya, monkeypatch, tmp_path):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    before = maya.pages()
    result = maya.cli("demo")
    assert result.code == 0
    for verb in ("opened", "moved", "closed"):
        assert f"{verb:<8} Send the Q2 headcount plan" in result.out
    assert "asked    Do we need a security review" in result.out
    assert "wire" not in result.out
    assert maya.pages() == before


def test_reopen_brings_back_what_was_archived(maya, plan):
    maya.brain.done(plan)
    maya.at("2026-06-01")
    maya.run()
    assert maya.cli("reopen", plan).code == 0
    maya.run()
    assert [commitment.id for commitment in maya.brain.commitments()] == [plan]


def test_undo_stops_at_a_forget(maya, plan):
    maya.brain.remember("Prefers aisle seats")
    maya.cli("forget", plan, "--yes")
    result = maya.cli("undo")
    assert (result.code, "cannot be undone" in result.err) == (1, True)
    assert maya.brain.recall("aisle")


def test_adding_an_address_has_the_mail_sent_from_it_read(maya):
    promise = "I'll send you the headcount plan by Friday."
    maya.mail("Maya Lind <maya@home.example>", promise, to=PRIYA, folder="sent")
    assert "if it is yours" in maya.cli("run").out
    maya.cli(
        "init",
        "--yes",
        "--no-schedule",
        "--email",
        "maya@fernway.example",
        "--email",
        "maya@home.example",
    )
    maya.run()
    assert [(c.direction, c.basis) for c in maya.brain.commitments()] == [("i_owe", "promised")]
    assert maya.brain.status().sources[0].skipped == 0
