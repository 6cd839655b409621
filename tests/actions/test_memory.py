import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import openbrain
from openbrain import OpenBrainError
from openbrain.access import audit
from openbrain.actions.editing import editing
from openbrain.errors import UsageError
from openbrain.wiki.entries import Kind
from tests.rig import PRIYA

NOTES = "notes/memories.md"


def memories(maya):
    with maya.open() as workspace:
        return {e.id: e for e in workspace.wiki.read().entries(Kind.MEMORY, archived=True)}


def recalled(maya, query, **options):
    return [hit.ref for hit in maya.brain.recall(query, **options)]


def owner_remembers(maya, *arguments):
    return maya.cli("remember", *arguments, "--json").json["id"]


def test_a_memory_is_a_line_with_its_author(maya):
    kept = openbrain.remember("Prefers aisle seats", importance=0.9)
    own = owner_remembers(maya, "Lives in Berlin")
    codex = owner_remembers(maya, "Uses tabs", "--agent", "codex")

    line = f"- Prefers aisle seats · on 2026-03-03 · by agent python · importance 0.90 ^{kept.id}"
    assert line in maya.page(NOTES)
    assert (memories(maya)[own].agent, memories(maya)[codex].agent) == ("", "codex")
    assert [hit.ref for hit in openbrain.recall("aisle seat", top_k=3)] == [kept.id]


def test_duplicates_merge_but_near_misses_do_not(maya):
    first = maya.brain.remember("Likes tea, not coffee.", until="3d")
    again = maya.brain.remember("likes  TEA not coffee", 0.8, agent="codex")
    assert (again.id, again.new) == (first.id, False)
    assert (memories(maya)[first.id].importance, memories(maya)[first.id].until) == (0.8, None)

    for text in ("Likes coffee, not tea.", "Uses C++", "Uses C#", "Pays 1.5", "Pays 15"):
        assert maya.brain.remember(text).new


def test_what_the_owner_repeats_becomes_theirs_and_never_the_reverse(maya):
    name = maya.brain.remember("Flies from Tegel").id
    assert owner_remembers(maya, "Flies from Tegel") == name
    before = maya.page(NOTES)

    maya.brain.remember("Flies from Tegel", 0.0, until="today", private=True)

    assert maya.page(NOTES) == before
    assert memories(maya)[name].agent == ""


def test_a_replaced_memory_stays_as_history_and_can_hold_again(maya):
    old = maya.brain.remember("Deploys on Mondays", project="atlas").id
    maya.at("2026-04-10")
    new = maya.brain.remember("Deploys on Fridays", replaces=old[:7]).id

    was = memories(maya)[old]
    assert (was.archived, was.on, was.until) == (True, date(2026, 3, 3), date(2026, 4, 10))
    assert (memories(maya)[new].replaces, memories(maya)[new].project) == (old, "atlas")
    assert recalled(maya, "deploys") == [new]

    third = maya.brain.remember("Deploys on Mondays", replaces=new).id
    assert recalled(maya, "deploys") == [third]
    assert memories(maya)[old] == was


@pytest.mark.parametrize("how", ["remembered", "reworded", "typed"])
def test_an_agent_cannot_replace_what_the_owner_wrote(maya, how):
    if how == "remembered":
        owner_remembers(maya, "Lives in Berlin")
    else:
        maya.brain.remember("Lives in Bonn")
        maya.edit(
            *(("Bonn", "Berlin") if how == "reworded" else ("\n- ", "\n- In Berlin\n- ")), NOTES
        )
    [name] = recalled(maya, "Berlin")

    with pytest.raises(OpenBrainError, match="Only the owner"):
        maya.brain.remember("Lives in Paris", replaces=name)

    assert recalled(maya, "Berlin Paris") == [name]
    last = json.loads((maya.home.path / "audit/log.jsonl").read_text().splitlines()[-1])
    assert (last["id"], last["refused"]) == (name, True)


@pytest.mark.parametrize("how", ["deleted", "forgotten", "reworded", "replaced"])
def test_an_agent_cannot_put_back_what_the_owner_removed(maya, how):
    name = maya.brain.remember("Hates cats").id
    if how == "deleted":
        maya.edit(memories(maya)[name].written[0], "", NOTES)
    elif how == "reworded":
        maya.edit("Hates cats", "Loves dogs", NOTES)
    elif how == "replaced":
        owner_remembers(maya, "Loves dogs", "--replaces", name)
    else:
        with maya.open() as workspace, editing(workspace, "Forget") as draft:
            draft.remove(name)
            draft.ledger.forget(name)

    for project in ("", "atlas"):
        with pytest.raises(OpenBrainError, match="owner removed"):
            maya.brain.remember("hates cats!", project=project)
    assert recalled(maya, "cats") == []

    own = owner_remembers(maya, "Hates cats")
    assert recalled(maya, "cats") == [own]


def test_an_expired_note_is_not_recalled_and_hides_no_other(maya):
    lasting = maya.brain.remember("The staging database is slow", 0.0).id
    for number in range(3):
        maya.brain.remember(f"Staging {number}", 1.0, until=date(2026, 3, 4))
    maya.at("2026-03-04", "23:00")
    assert len(recalled(maya, "staging")) == 4
    maya.at("2026-03-05")
    assert recalled(maya, "staging", top_k=1) == [lasting]


def test_a_project_hides_other_projects_notes(maya):
    ids = [maya.brain.remember("Uses pytest", project=name).id for name in ("", "Atlas", "../b")]
    assert sorted(recalled(maya, "pytest", project="atlas")) == sorted(ids[:2])
    assert memories(maya)[ids[2]].page == "notes/b.md"


def test_a_secret_reaches_neither_the_wiki_nor_its_history(maya):
    kept = maya.brain.remember("The wifi password is Tr0ub4dor&3x")
    assert "wifi" in maya.page(NOTES)
    assert "Tr0ub4dor" not in kept.text + maya.git("log", "-p")


@pytest.mark.parametrize(
    "arguments",
    [
        [" \u200b"],
        ["x" * 2001],
        ["a", "--importance", "1.5"],
        ["a", "--importance", "nan"],
        ["a", "--until", "2026-03-02"],
        ["a", "--until", "whenever"],
        ["a", "--agent", ""],
        ["a", "--agent", "\u200b"],
    ],
)
def test_bad_input_is_a_usage_error(maya, arguments):
    assert maya.cli("remember", *arguments).code == 2
    assert memories(maya) == {}


PIECES = st.sampled_from([*"a·^[]<>`#\\\n\r ", "by agent x", "private", "due 2026-03-09", "- [x]"])
HOSTILE = st.lists(PIECES, min_size=1, max_size=8).map("".join)


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(text=HOSTILE, agent=HOSTILE, project=HOSTILE)
@example(text="", agent="a", project="due 2026-03-09")
def test_no_text_forges_a_field_or_sheds_its_author(maya, text, agent, project):
    try:
        kept = maya.brain.remember(f"x{text}", agent=agent, project=project)
    except UsageError:
        assert not (agent.strip() and project.strip())
        return
    entry = memories(maya)[kept.id]
    assert (entry.text, entry.project) == (kept.text, " ".join(project.split()))
    assert entry.agent and entry.live and not (entry.private or entry.due or entry.notes)


def test_eight_writers_at_once_lose_nothing(maya):
    script = "import sys, openbrain\nfor n in 'ab': openbrain.remember(f'Note {sys.argv[1]}{n}')"
    writers = [subprocess.Popen([sys.executable, "-c", script, str(n)]) for n in range(8)]
    assert [writer.wait() for writer in writers] == [0] * 8

    texts = {entry.text for entry in memories(maya).values()}
    assert texts == {f"Note {writer}{n}" for writer in range(8) for n in "ab"}
    assert len((maya.home.path / "audit/log.jsonl").read_text().splitlines()) == 16
    assert audit.problems(maya.home) == []
    assert maya.git("status", "--porcelain") == ""


def test_a_memory_is_written_while_the_model_is_thinking(maya, model):
    written = []

    def script(prompt):
        with ThreadPoolExecutor() as pool:
            written.append(pool.submit(maya.brain.remember, "Written at night").result(30))

    model.script = script
    maya.mail(PRIYA, "Could you send me the plan?")
    maya.run()
    assert recalled(maya, "written at night") == [written[0].id]
