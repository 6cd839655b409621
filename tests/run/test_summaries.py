"""Summaries that a model writes."""

import pytest

from openbrain.llm.budget import Budget
from openbrain.readers.registry import chat_for
from openbrain.run import summaries
from tests.rig import PRIYA, TOM
from tests.views.furnish import fact, put, region

ATLAS = "projects/atlas.md"
GOOD = {"cite": [1, 2], "text": "Ines leads Atlas, which will use Postgres."}


@pytest.fixture
def facts(maya, model):
    model.script = lambda _: {"sentences": [GOOD]}
    return put(
        maya,
        fact("Ines leads Atlas"),
        fact("Atlas will use Postgres", heard="2026-03-01"),
        fact("Atlas is why Tom was dismissed", private=True),
    )


def write(maya):
    with maya.open() as workspace:
        settings, runs = workspace.settings, workspace.archive.runs
        chat = chat_for(workspace, Budget(settings, runs, runs.start(settings.now())))
        summaries.write(workspace, chat)
    return region(maya, ATLAS, "summary")


def test_only_sentences_that_their_facts_bear_out_are_kept(maya, model, facts):
    model.script = lambda _: {
        "sentences": [
            {"cite": [1], "text": "Ines leads Atlas with 40 engineers."},
            {"cite": [1], "text": "Atlas will use Postgres."},
            {"cite": [], "text": "Ines leads Atlas."},
            {"cite": [3], "text": "Ines leads Atlas."},
            GOOD,
        ]
    }
    refs = " ".join(f"`{each.evidence[0].ref}`" for each in facts[:2])
    assert write(maya) == f"{GOOD['text']} {refs}\n"
    assert "dismissed" not in model.prompts[0].text


def test_it_is_rewritten_only_when_its_evidence_changes(maya, model, facts):
    written = write(maya)
    maya.edit("# atlas\n", "# atlas\n\nMy own view.\n", ATLAS)
    maya.at("2026-03-09")
    maya.run()
    assert write(maya) == written and len(model.prompts) == 1
    put(maya, fact("Atlas launches in June", heard="2026-03-08"))
    write(maya)
    assert len(model.prompts) == 2 and "My own view." in maya.page(ATLAS)


def test_a_fact_that_is_made_private_leaves_the_summary_at_once(maya, facts):
    write(maya)
    maya.edit(f" ^{facts[0].id}", f" · private ^{facts[0].id}", ATLAS)
    maya.run()
    assert "Ines" not in region(maya, ATLAS, "summary")


def test_the_wiki_is_free_while_the_model_writes_and_an_edit_meanwhile_wins(maya, model, facts):
    def script(_):
        put(maya, fact("Atlas is cancelled", heard="2026-03-03"))
        return {"sentences": [GOOD]}

    model.script = script
    assert write(maya).startswith("Atlas is cancelled.")


def test_a_useless_reply_leaves_the_composed_summary_and_is_not_paid_for_again(maya, model, facts):
    model.script = lambda _: "I cannot."
    assert write(maya).startswith("Ines leads Atlas. `mail:")
    calls = len(model.prompts)
    write(maya)
    assert len(model.prompts) == calls


def test_a_summary_is_fed_no_line_that_only_happens_to_be_filed_there(maya, model):
    maya.write(ATLAS, "# Atlas\n")
    maya.mail(TOM, "The staging cluster is approved and ready now.", "Atlas cluster")
    maya.mail(PRIYA, "We decided to launch Atlas in Germany first.", "Atlas rollout")
    aside = "The canteen contract is now signed at $900 a month."
    maya.mail(TOM, f"Atlas is fine.\n\n{aside}", "Odds and ends")
    maya.run()
    ref = maya.cli("search", "canteen", "--source", "mail", "--json").json[0]["ref"]
    assert maya.cli("project", "move", ref, "Atlas").code == 0
    write(maya)
    assert aside in maya.page(ATLAS)
    fed = " ".join(prompt.text for prompt in model.prompts if "Subject: atlas" in prompt.text)
    assert [word in fed for word in ("staging", "Germany", "canteen")] == [True, True, False]
