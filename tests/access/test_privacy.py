import pytest

from openbrain.access.audience import PUBLIC
from openbrain.access.visibility import Visibility
from tests.rig import MAYA, PRIYA


def test_marks_are_listed_and_taken_off(maya):
    name = maya.brain.remember("Sees a therapist").id
    marks = ["--person", PRIYA, "--person", "Clinic.example", "--label", "HR", "--source", "MAIL"]
    maya.cli("private", name[:6], *marks)
    assert maya.cli("private", "profile", "--json").json == {
        "people": ["priya@fernway.example", "@clinic.example"],
        "labels": ["HR"],
        "sources": ["mail"],
        "pages": ["profile.md"],
        "entries": [name],
        "items": [],
    }
    maya.cli("private", name, *marks, "--remove")
    maya.cli("private", "profile.md", "--remove")
    assert maya.cli("private").out == "Nothing is marked private.\n"


def test_a_name_that_matches_nothing_gets_a_warning(maya):
    maya.mail(PRIYA, "Hello")
    maya.run()
    for right in ("priya raman", "priya@fernway.example", "fernway.example"):
        assert maya.cli("private", "--person", right).err == ""
    assert "Check the spelling" in maya.cli("private", "--person", "Priya").err


@pytest.mark.parametrize("by_its_page", [False, True])
def test_a_private_note_stays_so_when_it_is_replaced(maya, by_its_page):
    old = maya.cli("remember", "Earns 90", "--json").json["id"]
    maya.cli("private", "notes/memories.md" if by_its_page else old)
    new = maya.cli("remember", "Earns 95", "--replaces", old, "--json").json["id"]
    with maya.open() as workspace:
        visible = Visibility(workspace, PUBLIC, workspace.wiki.read())
        assert not (visible.allows(old) or visible.allows(new))


def test_setting_one_limit_keeps_the_others(maya):
    maya.cli("client", "set", "codex", "--read-only", "--source", "Mail")
    maya.cli("client", "set", "Codex", "--folder", "./notes/")
    limits = {"read_only": True, "private": False, "sources": ["mail"], "folders": ["notes"]}
    assert maya.cli("client", "list", "--json").json == [
        {"name": "codex", "write": False, **limits}
    ]
    maya.cli("client", "reset", "codex")
    assert maya.cli("client", "list", "--json").json == []


@pytest.mark.parametrize(
    "command",
    [
        "private --source nope",
        "private --remove",
        "private --remove --label nope",
        "client set codex --source nope",
        "client set codex --folder nope",
        "client set ../x",
        "client reset nope",
    ],
)
def test_a_slip_changes_nothing(maya, command):
    before = maya.home.settings.read_bytes()
    assert maya.cli(*command.split()).code == 2
    assert maya.home.settings.read_bytes() == before


def test_a_sensitive_promise_says_on_its_line_that_it_is_private(maya):
    maya.mail(MAYA, "I'll send you the biopsy results.", "Results")
    maya.mail(MAYA, "I'll send you the slides.", "Talk")
    maya.run()
    lines = [line for line in maya.page().splitlines() if line.startswith("- [ ]")]
    assert {("biopsy" in line, "· private" in line) for line in lines} == {(1, 1), (0, 0)}
