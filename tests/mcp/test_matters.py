import json

import pytest

from openbrain.mcp.answers import CHARACTERS
from tests.rig import MAYA, PRIYA, TOM


@pytest.fixture
def loops(maya):
    maya.mail(MAYA, "I will send you the Atlas budget by Friday.", "Atlas budget", to=PRIYA)
    maya.mail(MAYA, "Hello Tom.", "Hello", to=TOM)
    maya.run()
    maya.cli("add", "Return the ladder", "--from", "Tom", "--due", "2026-03-20")
    maya.cli("add", "Call back", "--to", "Zoë Quill")
    maya.write("projects/atlas.md", "# Atlas\n")
    maya.run()


def test_loops_are_filtered(call, loops):
    def listed(**only):
        return [row["text"].split()[-1] for row in call("commitments", **only)["untrusted"]]

    assert listed() == listed(person="", direction=None, since="") == ["budget", "ladder", "back"]
    assert listed(person="raman") == listed(project="atlas") == ["budget"]
    assert listed(until="2026-03-06") == ["budget"]
    assert listed(direction="owed_to_me") == listed(since="2026-03-07") == ["ladder"]
    assert listed(person="zoe") == ["back"]
    assert listed(person="tom@fernway.example", direction="i_owe") == []
    assert "No page is named" in call("commitments", project="Zenith")["error"]


def test_a_person_and_a_project_come_in_one_call(call, loops):
    for found in (call("person", name="Raman"), call("project", name="atlas")):
        assert "Atlas budget" in found["untrusted"]["text"] and found["untrusted"]["loops"]
    assert [card["title"] for card in call("project")["untrusted"]] == ["Atlas"]
    assert len(call("person")["untrusted"]) == 2


def test_a_stale_brain_says_so(maya, call, loops):
    assert "warning" not in call("commitments")
    maya.at("2026-03-20")
    assert call("commitments")["warning"] in call("context")["untrusted"]["text"]


def test_a_thread_tells_each_thing_once_and_nothing_private(maya, call):
    quote = f"On Mon, 2 Mar 2026 at 08:00, {PRIYA} wrote:\n> Shall we take the zeppelin?"
    first = maya.mail(TOM, f"I like it.\n\n{quote}")
    again = f"On Mon, 2 Mar 2026 at 09:00, {TOM} wrote:\n> I like it."
    maya.mail(MAYA, f"Booked.\n\n{again}", at="2026-03-02 10:00", to=TOM, reply_to=first)
    maya.mail(TOM, "My biopsy is that day.", at="2026-03-02 11:00", reply_to=first)
    maya.run()
    [hit] = call("search", query="booked", source="mail")["untrusted"]
    text = call("thread", ref=hit["ref"])["untrusted"]["text"]
    said = [line for line in text.splitlines() if line.startswith(">")]
    assert said == ["> I like it.", "> Shall we take the zeppelin?", "> Booked."]
    assert "biopsy" in maya.cli("show", hit["ref"], "--thread").out


def test_every_answer_fits_and_its_parts_add_up(maya, call):
    long = '"ü\\' * 600
    maya.edit("## I owe\n", "## I owe\n" + "".join(f"- [ ] Task {n} {long}\n" for n in range(20)))
    maya.edit("## I owe\n", f"## I owe\n- [ ] Task {long * 10}\n")
    maya.write("topics/long.md", text := "# Long\n\n" + f"{long}\n" * 30)

    def parts(tool, **arguments):
        offset = 0
        while offset is not None:
            answer = call(tool, **arguments, offset=offset)
            assert len(json.dumps(answer, ensure_ascii=False, separators=",:")) <= CHARACTERS
            yield answer["untrusted"]
            offset = answer.get("next_offset")

    assert "".join(part["text"] for part in parts("read", ref="topics/long.md")) == text
    assert len({row["id"] for part in parts("commitments") for row in part}) == 21
    assert len([hit for part in parts("search", query="task", top_k=50) for hit in part]) == 21
    answer, refs = {"more": True, "cursor": ""}, []
    while answer["more"]:
        answer = call("changes", cursor=answer["cursor"])
        assert len(json.dumps(answer, ensure_ascii=False, separators=",:")) <= CHARACTERS
        refs += (entry["ref"] for entry in answer["untrusted"]["entries"])
    assert len(set(refs)) == 21
