import pytest

from tests.rig import Rig


@pytest.fixture
def other(maya, tmp_path, monkeypatch):
    """A second brain of Maya's, with no sources. Use `on` to turn the command line to one."""
    rig = Rig(tmp_path / "other", monkeypatch)
    rig.configure(sources=())
    monkeypatch.setenv("OPENBRAIN_HOME", str(maya.home.path))
    return rig


@pytest.fixture
def on(monkeypatch):
    def turn_to(rig):
        monkeypatch.setenv("OPENBRAIN_HOME", str(rig.home.path))
        return rig

    return turn_to
