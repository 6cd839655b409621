"""A package adds a reader by an entry point alone."""

import pytest

from openbrain.config.settings import Model
from tests.rig import PRIYA

PLUGIN = """
from openbrain.readers.proposals import Opening, Proposals
from openbrain.readers.registry import ReaderKind

KIND = ReaderKind(title="The eager reader", factory="eager_reader:Eager")


class Eager:
    capacity, converses = 10_000, False

    def read(self, batch, turns=()):
        said = [sentence for passage in batch.passages for sentence in passage.sentences]
        found = [Opening(cite=[s.number], direction="i_owe", text=s.text) for s in said]
        return Proposals(commitments=found)
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    about = tmp_path / "site" / "eager-1.0.dist-info"
    about.mkdir(parents=True)
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: eager\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[openbrain.readers]\neager = eager_reader:KIND\n")
    (about.parent / "eager_reader.py").write_text(PLUGIN)
    monkeypatch.syspath_prepend(about.parent)


def test_an_outside_reader_is_chosen_by_name_and_its_proposals_are_checked(maya, package):
    assert maya.cli("init", "--yes", "--no-schedule", "--model", "eager").code == 0
    maya.mail(PRIYA, "The ladder, when you can")
    maya.run()
    assert [found.text for found in maya.brain.commitments()] == ["The ladder, when you can"]
    assert "Reader: eager\n" in maya.cli("status").out


@pytest.mark.parametrize("name", ["eager", "openai", "builtin:large"])
def test_a_name_that_chooses_no_reader_is_an_error_and_the_mail_waits(maya, name):
    maya.configure(model=Model(name=name))
    maya.mail(PRIYA, "Could you send me the plan by Friday?")
    result = maya.cli("run")
    assert (result.code, "is no reader" in result.err, "openai:NAME" in result.err) == (1, 1, 1)
    maya.configure(model=Model())
    assert len(maya.run().changes) == 1
