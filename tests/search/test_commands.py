import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from openbrain.access.audience import PUBLIC
from openbrain.cli import app
from openbrain.errors import OpenBrainError, UsageError
from openbrain.search.reading import Library
from openbrain.search.sql import query
from openbrain.wiki.entries import Kind, Party
from tests.search.conftest import DANA

ATLAS = """---
type: project
lead: "[[Dana Wu]]"
depends_on: [../notes/plan.md]
---
# Atlas

## Goals and risks

Ship it, says [the plan](../notes/plan.md#steps).

### Later

```
## Not a heading [[Dana Wu]]
```

## Team

Three people.
"""


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def run_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


@pytest.fixture
def pages(brain):
    brain.write("projects/atlas.md", ATLAS)
    brain.write("notes/plan.md", "# Plan\n\nSee [[atlas]] and [out](../../outside.md).\n")
    brain.write("people/dana-wu.md", "# Dana Wu\n")


def test_search_prints_the_documented_fields(brain):
    ref = brain.mail("The budget \x1b[31mis due", title="Q2")
    [hit] = run_json("search", "the", "budget", "--since", "March 2, 2026")
    assert list(hit) == ["ref", "title", "path", "snippet", "score", "day"]
    assert (hit["ref"], hit["title"], hit["path"]) == (ref, "Q2", None)
    assert hit["day"] == "2026-03-02"
    assert run("reindex").exit_code == 0
    assert ref in run("search", "budget").stdout
    assert run_json("search", "penguins") == []


@pytest.mark.parametrize("option", [("--as-of", "soon"), ("--since", "03/04/2026"), ("-k", "0")])
def test_a_wrong_option_is_wrong_usage(maya, option):
    result = maya.cli("search", "budget", *option)
    assert (result.code, option[0] in result.err) == (2, True)


def test_an_entry_is_printed_once(brain):
    ref = brain.note("Likes tea", kind=Kind.MEMORY, agent="bot")
    assert run("search", "tea").stdout.startswith(f"Likes tea · by agent bot\n  {ref}")


def test_show_an_item_and_an_entry_by_prefix(brain):
    ref = brain.mail("Send the plan.", title="Plan", to=(DANA,), quoted="Earlier words")
    fact = brain.note("Wants the plan", cites=ref)
    item = run("show", ref[:9]).stdout
    for part in ("From: Priya Raman <priya@example.com>", "To: Dana", "the plan.", "> Earlier"):
        assert part in item
    assert ref in run("show", fact[:6]).stdout
    assert run_json("show", ref, "--links")["backlinks"] == [fact]
    assert run_json("show", fact, "--links")["links"] == [ref]
    assert len(run_json("show", fact, "--history")) == 1


@pytest.mark.parametrize("name", ["Dana Wu", "wu, dana", "dana", "dana-wu"])
def test_a_page_is_shown_by_its_title(pages, name):
    assert run_json("show", name)["ref"] == "people/dana-wu.md"
    assert run_json("show", name, "--links")["relations"]


def test_a_whole_title_wins_and_a_shared_word_lists_the_choice(brain, pages):
    brain.write("projects/atlas-2.md", "# Atlas Two\n")
    brain.write("people/dana-li.md", "# Dana Li\n")
    assert run_json("show", "Atlas#Team")["ref"] == "projects/atlas.md#Team"
    with pytest.raises(UsageError, match=r"people/dana-li\.md, people/dana-wu\.md"):
        run("show", "Dana")


def test_a_title_tells_nothing_of_a_hidden_page(brain, pages):
    brain.write("people/dana-li.md", "---\nprivate: true\n---\n# Dana Li\n")
    with brain.open() as workspace:
        library = Library(workspace, PUBLIC)
        assert library.read("Dana").ref == "people/dana-wu.md"
        with pytest.raises(OpenBrainError, match="Nothing is named"):
            library.read("Dana Li")


def test_an_ambiguous_prefix_is_refused(brain):
    brain.mail("one"), brain.mail("two")
    with pytest.raises(UsageError, match="More than one"):
        run("show", "mail:")


@pytest.mark.parametrize(
    "ref", ["", "f-none", "../onboarding.json", ".openbrain/ledger", "a\udcff:"]
)
def test_only_pages_entries_and_items_can_be_shown(brain, ref):
    brain.note("Likes tea")
    with pytest.raises(OpenBrainError, match="Nothing is named"):
        run("show", ref)


def test_outline_section_and_page(brain, pages):
    outline = run("show", "projects/atlas", "--outline").stdout.splitlines()
    assert [line.partition(" (")[0] for line in outline] == [
        "# Atlas",
        "## Goals and risks",
        "### Later",
        "## Team",
    ]
    section = run("show", "projects/atlas.md#goals-and-risks").stdout
    assert "### Later" in section
    assert "Team" not in section
    assert (
        run("show", "projects/atlas.md", "--section", "TEAM").stdout == "## Team\n\nThree people.\n"
    )
    assert run_json("show", str(brain.home.wiki / "projects/atlas.md"))["text"] == ATLAS
    with pytest.raises(OpenBrainError, match="Goals and risks, Later, Team"):
        run("show", "projects/atlas.md#budget")


def test_links_backlinks_and_relations(pages):
    assert run_json("show", "notes/plan.md", "--links") == {
        "links": ["projects/atlas.md"],
        "backlinks": ["projects/atlas.md"],
        "relations": [
            {"page": "projects/atlas.md", "type": "depends_on", "target": "notes/plan.md"}
        ],
    }
    assert (
        "projects/atlas.md lead people/dana-wu.md"
        in run("show", "people/dana-wu", "--links").stdout
    )


def test_history_of_a_page_and_of_an_item(brain, monkeypatch):
    brain.note("Likes tea")
    monkeypatch.setenv("OPENBRAIN_NOW", "2026-04-01T09:00:00+00:00")
    brain.note("Likes cake")
    brain.note("Elsewhere", page="notes/x.md")
    days = [revision["at"][:10] for revision in run_json("show", "profile.md", "--history")]
    assert days == ["2026-04-01", "2026-03-10"]
    first, second = brain.mail("one", key="k"), brain.mail("two", key="k")
    assert [revision["summary"] for revision in run_json("show", first, "--history")] == [
        second,
        first,
    ]


def test_sql_joins_the_views(brain):
    ref = brain.mail("Send the plan.", title="Plan", to=(DANA,))
    party = Party("Priya", "priya@example.com")
    brain.note("Send it", kind=Kind.COMMITMENT, page="commitments.md", party=party, cites=ref)
    brain.note("Likes tea", kind=Kind.MEMORY, importance=0.9)
    joined = """SELECT c.text, status, counterparty, source, recipients FROM commitments c
                JOIN evidence ON entry = id JOIN items ON ref = item"""
    [row] = run_json("sql", joined)
    assert list(row.values()) == ["Send it", "open", "priya@example.com", "work", DANA.address]
    assert (
        run("sql", "select kind, importance from facts;").stdout
        == "kind\timportance\nmemory\t0.9\n"
    )


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM archive.items",
        "UPDATE commitments SET text = ''",
        "WITH x AS (SELECT 1) DELETE FROM facts",
        "ATTACH '{path}' AS other",
        "VACUUM INTO '{path}'",
        "PRAGMA archive.user_version = 9",
        "SELECT 1; SELECT 2",
        "SELECT nothing FROM items",
        "SELECT '\udcff'",
        "-- nothing",
    ],
)
def test_sql_runs_one_select_and_nothing_else(brain, tmp_path, statement):
    brain.mail("Stays")
    with pytest.raises(UsageError):
        brain.do(query, statement.format(path=tmp_path / "new.db"))
    assert not (tmp_path / "new.db").exists()
    assert brain.do(query, "SELECT count(*) FROM items").rows == [[1]]


def test_sql_keeps_columns_of_the_same_name(brain):
    assert run_json("sql", "SELECT 1 AS id, 2 AS id") == [{"id": 1, "id:1": 2}]


def test_sql_stops_an_endless_query(brain):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"
    with pytest.raises(OpenBrainError, match="took more than"):
        brain.do(query, endless.format("max(i)"), seconds=0.05)
    with pytest.raises(OpenBrainError, match="Add a LIMIT"):
        brain.do(query, endless.format("i"))


@pytest.mark.parametrize("view", ["commitments", "facts", "evidence", "items"])
def test_the_views_are_documented(brain, view):
    columns = ", ".join(f"`{name}`" for name in brain.do(query, f"SELECT * FROM {view}").columns)
    manual = Path(__file__).parents[2] / "docs" / "search.md"
    assert f"| `{view}` | {columns} |" in manual.read_text(encoding="utf-8")
