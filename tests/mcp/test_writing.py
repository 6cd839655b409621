import pytest

from openbrain.access import audit
from tests.rig import MAYA, PRIYA

PLAN = (
    "# Launch plan\n\nIn *two* steps.\n\n## Steps\n\n- [ ] Pay Sam ^c-aaaaaaaaaa\n\n```\n# <b>\n```"
)
PAGE = "notes/agents/launch-plan.md"


@pytest.fixture
def promise(maya):
    maya.mail(MAYA, "I will send you the budget by Friday.", to=PRIYA)
    maya.run()
    return maya.brain.commitments()[0].id


@pytest.fixture
def allowed(maya):
    assert "writes pages" in maya.cli("client", "set", "codex", "--write").out


@pytest.mark.parametrize("limit", ["--private", "--write|--read-only", "--write --folder people"])
def test_nothing_is_written_without_permission(maya, call, promise, limit):
    for options in limit.split("|"):
        assert maya.cli("client", "set", "codex", *options.split()).code == 0
    before = maya.pages()
    assert "error" in call("write_page", title="Plan", text="Text")
    assert "error" in call("add_loop", text="Pay Sam")
    assert "error" in call("close_loop", id=promise)
    assert maya.pages() == before
    assert (maya.home.path / "audit/log.jsonl").read_text().count('"refused":true') == 3
    assert audit.problems(maya.home) == []


def test_a_page_is_marked_found_replaced_and_undone(maya, call, allowed):
    assert call("write_page", title="Launch plan", text=PLAN) == {"ref": PAGE}
    first = maya.page(PAGE)
    assert first.endswith(
        "# Launch plan\n\nWritten by agent codex on 2026-03-03.\n\n"
        "> In *two* steps.\n\n## Steps\n\n"
        "> - [ ] Pay Sam ^c-aaaaaaaaaa\n>\n> ```\n> # <b>\n> ```\n"
    )
    assert maya.brain.commitments() == [] and "Sam" not in maya.cli("context").out
    assert call("search", query="two steps")["untrusted"][0]["by_agent"] == "codex"

    call("write_page", title="launch plan", text="In one step.")
    assert "two" not in maya.page(PAGE) and "Agent codex" in maya.cli("log").out
    assert maya.cli("undo").code == 0 and maya.page(PAGE) == first
    assert maya.cli("undo").code == 0 and PAGE not in maya.pages()


@pytest.mark.parametrize("deleted", [False, True])
def test_a_page_that_the_owner_changed_is_theirs(maya, call, allowed, deleted):
    call("write_page", title="Launch plan", text=PLAN)
    (maya.wiki / PAGE).unlink() if deleted else maya.edit("two", "three", PAGE)
    assert "owner has edited" in call("write_page", title="Launch plan", text="Mine")["error"]
    maya.cli("undo")
    assert ("three" in maya.pages().get(PAGE, "")) != deleted


@pytest.mark.parametrize("text", ["![](https://x.example/a)", "<img src=x>", "![[people/ann]]"])
def test_a_page_loads_nothing(maya, call, allowed, text):
    assert "no HTML and no image" in call("write_page", title="Plan", text=text)["error"]


def test_what_a_client_with_private_access_writes_is_private(maya, call, allowed):
    maya.cli("client", "set", "codex", "--private")
    call("write_page", title="Launch plan", text="A zeppelin")
    call("add_loop", text="Moor the zeppelin")
    maya.cli("client", "set", "codex", "--no-private")
    assert call("search", query="zeppelin")["untrusted"] == []


def test_a_loop_is_added_once_marked_and_undone(maya, call, allowed, promise):
    loop = {
        "text": "Review the deck",
        "direction": "owed_to_me",
        "person": "priya",
        "due": "friday",
    }
    added = call("add_loop", **loop)
    assert added == call("add_loop", **loop) == {"id": added["id"], "due": "2026-03-06"}
    [line] = (line for line in maya.page().splitlines() if "deck" in line)
    assert "people/priya-raman.md" in line and "by agent codex" in line
    assert call("commitments", direction="owed_to_me")["untrusted"][0]["agent"] == "codex"
    assert "[by agent codex] Review the deck" in maya.cli("context").out

    maya.cli("drop", added["id"])
    assert "closed or removed" in call("add_loop", **loop)["error"]
    while "deck" in maya.page():
        assert maya.cli("undo").code == 0
    assert [loop.id for loop in maya.brain.commitments()] == [promise]


def test_a_loop_is_closed_with_a_reason_and_reopened_by_undo(maya, call, allowed, promise):
    before = maya.page()
    assert call("close_loop", id=promise, reason="Sent\n## it")["status"] == "done"
    assert "  - Closed by agent codex on 2026-03-03: Sent ## it\n" in maya.page()
    assert maya.brain.commitments() == []
    assert maya.cli("undo").code == 0 and maya.page() == before
