"""A week in which five sources touch the same three matters, once with each reader."""

import re
from datetime import UTC, datetime

import pytest

from tests.run.test_hosted import services  # noqa: F401
from tests.services import notion
from tests.services.gmail import PRIYA
from tests.views.furnish import broken_links, region

TOM, ELENA = "Tom Okafor <tom@fernway.example>", "Elena Marsh <elena@brightlane.example>"
MATTERS = {
    "Postgres": {
        "who": TOM,
        "subject": "Postgres migration",
        "ask": "Could you run the replication rehearsal by 20 March?",
        "news": "The replication rehearsal failed on the billing tables, so cutover is blocked.",
        "note": "We decided to move billing to Postgres last.\n\nReplication lag decides.",
        "x": "Postgres logical replication has sharp edges at cutover",
        "hackernews": "Zero-downtime Postgres migration with logical replication",
        "web": "A checklist for Postgres replication cutover",
    },
    "SOC 2": {
        "who": ELENA,
        "subject": "SOC 2 audit",
        "ask": "Could you send the evidence list by 18 March?",
        "news": "The auditors accepted the access controls, and only the evidence review remains.",
        "note": "We decided on a SOC 2 Type II window of six months.\n\nAuditors want evidence.",
        "x": "What SOC 2 auditors really want as evidence",
        "hackernews": "Our SOC 2 audit: controls, evidence and cost",
        "web": "SOC 2 controls explained by auditors",
    },
    "Lisbon": {
        "who": PRIYA,
        "subject": "Lisbon offsite",
        "ask": "Could you shortlist three venues by 17 March?",
        "news": "The Alfama venue confirmed twenty rooms at €140 a night for the offsite.",
        "note": "We decided to hold the Lisbon offsite in May.\n\nThe venue should be in Alfama.",
        "x": "Best venue in Lisbon for a team offsite is in Alfama",
        "hackernews": "Ask HN: running a team offsite in Lisbon",
        "web": "Ten Lisbon offsite venues near Alfama",
    },
}


def touch(fakes, step, matter, at):
    """Each matter reaches the sources in another order."""
    if step == 0:
        fakes.gmail.send(matter["ask"], to=matter["who"], subject=matter["subject"], at=at)
    elif step == 1:
        fakes.notion.put(matter["subject"], matter["note"], by=notion.MAYA, at=at)
    elif step == 2:
        fakes.x.add(matter["x"], "bookmarks", at=at)
    elif step == 3:
        fakes.hackernews.story(matter["hackernews"], at, url=f"https://hn.example/{at.day}")
    elif step == 4:
        fakes.web.result(matter["web"], matter["x"])
    elif step == 5:
        fakes.gmail.add(
            matter["news"],
            sender="Ines Ortiz <ines@fernway.example>",
            subject=f"Re: {matter['subject']}",
            at=at,
        )


def script(prompt):
    """A model that finds the requests and decisions, and sums a page up in its newest sentence."""
    if "sentences" in prompt.body["response_format"]["json_schema"]["schema"]["properties"]:
        newest = prompt.sentences[1].partition("wrote: ")[2].rpartition(" (")[0]
        return {"sentences": [{"cite": [1], "text": newest or prompt.sentences[1]}]}
    asks = [
        {"cite": cite, "direction": "owed_to_me", "text": m["ask"][10:-13]}
        for m in MATTERS.values()
        if (cite := prompt.cite(m["ask"]))
    ]
    facts = [
        {"cite": cite, "about": "project", "subject": m["subject"], "text": said, "decision": True}
        for m in MATTERS.values()
        if (cite := prompt.cite(said := m["note"].partition("\n")[0]))
    ]
    return {"commitments": asks, "facts": facts} if asks or facts else None


@pytest.mark.parametrize("reader", ["builtin", "model"])
def test_each_matter_is_one_page_that_draws_on_all_five(maya, services, request, reader):  # noqa: F811
    if reader == "model":
        request.getfixturevalue("model").script = script
    maya.home.brief.write_text("## What matters\nPostgres, SOC 2, the Lisbon offsite\n")
    for kind in ("notion", "gmail", "x", "hackernews", "web"):
        services.add(kind)
    for day in range(7):
        at = services.notion.now = datetime(2026, 3, 9 + day, 10, tzinfo=UTC)
        for matter, order in zip(MATTERS.values(), ("0123456", "3210645", "6401325"), strict=True):
            touch(services, int(order[day]), matter, at)
        services.hackernews.story(f"Show HN: my synthesizer, take {day}", at)
        services.gmail.add("Shall we have lunch?", subject=f"Lunch {day}", at=at)
        maya.at(f"2026-03-{10 + day}")
        maya.run()

    found = maya.brain.projects()
    assert sorted(card.title for card in found) == sorted(m["subject"] for m in MATTERS.values())
    for card in found:
        [matter] = [m for m in MATTERS.values() if m["subject"] == card.title]
        page = maya.page(card.page)
        kinds = set(re.findall(r"`([a-z]+):\w+`", page))
        assert len(kinds) == 5 and len(card.items) == 6, page
        assert matter["news"] in region(maya, card.page, "latest") and "We decided" in page
        assert matter["ask"][11:-13] in card.next_text
        assert bool(region(maya, card.page, "summary")) is (reader == "model")
    assert broken_links(maya) == []
