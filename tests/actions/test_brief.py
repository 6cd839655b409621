"""The brief that the wizard proposes."""

import pytest

from openbrain.actions.brief import proposed_brief
from tests.rig import MAYA, PRIYA, STRANGER, TOM


@pytest.fixture
def read(maya):
    for day, subject in enumerate(("load test", "cluster", "rollout"), 20):
        at = f"2026-02-{day} 09:00"
        sent = maya.mail(MAYA, f"The Atlas {subject} looks fine.", f"Atlas {subject}", at, TOM)
        maya.mail(TOM, "Good news for Atlas.", at=f"2026-02-{day} 10:00", reply_to=sent)
    maya.mail(MAYA, "I will send you the budget by Friday.", "Budget", to=PRIYA)
    maya.mail(STRANGER, "Could you send me your price list by Friday?", "Prices")
    maya.run()
    return maya


def matters(maya):
    with maya.open() as workspace:
        return [line[2:] for line in proposed_brief(workspace).splitlines() if line[:1] == "-"]


def test_it_names_the_projects_and_then_the_main_people(read):
    assert matters(read) == ["Atlas", "Anything from Tom Okafor", "Anything from Priya Raman"]


def test_it_names_nothing_private(read):
    read.cli("private", "--person", "tom@fernway.example")
    assert matters(read) == ["Anything from Priya Raman"]


def test_a_brief_that_the_owner_wrote_is_left_alone(read):
    read.home.brief.write_text("# Brief\n\nHiring.\n")
    assert matters(read) == []
