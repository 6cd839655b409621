"""An undo takes back what its user meant, or nothing."""

import pytest

from openbrain.actions.undo import undo, undo_target
from openbrain.config.locks import locked
from openbrain.errors import OpenBrainError
from tests.rig import PRIYA, TOM


@pytest.fixture
def night(maya):
    maya.mail(PRIYA, "Could you send me the headcount plan by Friday?")
    maya.run()
    return maya.brain.log()[0].id


def test_a_target_is_refused_once_another_night_came(maya, night):
    maya.mail(TOM, "Could you send me the travel budget by Friday?", subject="Budget")
    maya.run()
    refused = maya.cli("undo", night)
    assert refused.code == 1 and "no longer the last" in refused.err
    assert len(maya.brain.commitments()) == 2


def test_a_target_outlasts_a_quiet_night_and_is_undone_once(maya, night):
    maya.run()
    with maya.open() as workspace:
        assert undo_target(workspace) == night == undo(workspace, night).id
        with pytest.raises(OpenBrainError, match="no longer the last"):
            undo(workspace, night)
    assert maya.brain.commitments() == []


def test_no_night_is_undone_during_a_run(maya, night):
    with locked(maya.home, "run"):
        assert "in progress" in maya.cli("undo").err
    assert len(maya.brain.commitments()) == 1


def test_an_undo_after_a_command_that_changed_nothing_stops_there(maya, night):
    [loop] = maya.brain.commitments()
    maya.brain.done(loop.id)
    maya.brain.done(loop.id)
    assert "changed no entry" in maya.cli("undo").err
    assert maya.brain.commitments() == []
    maya.brain.undo()
    assert maya.brain.commitments() == [loop]
