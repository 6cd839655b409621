import shutil
from pathlib import Path

import keyring
import pytest
from keyring.backend import KeyringBackend

from openbrain.config.secrets import StoredSecret
from openbrain.config.settings import Schedule, load_settings
from openbrain.mcp.http import token_of
from tests.cli.wizard.machine import machine  # noqa: F401


class Ring(KeyringBackend):
    priority = 1

    def __init__(self):
        self.held = {}

    def get_password(self, service, name):
        return self.held.get((service, name))

    def set_password(self, service, name, value):
        self.held[service, name] = value

    def delete_password(self, service, name):
        del self.held[service, name]


@pytest.fixture
def ring(maya, machine, monkeypatch):  # noqa: F811
    """The keyring of a Mac on which everything is installed."""
    machine.has("launchctl", "pmset", "sudo")
    ring = Ring()
    monkeypatch.setattr(keyring, "get_keyring", lambda: ring)
    flags = ("--model", "openai:m", "--key-stdin", "--schedule", "2am", "--connect", "cursor")
    assert maya.cli("init", "--yes", *flags, stdin="key").code == 0
    assert maya.cli("schedule", "wake", "--yes").code == 0
    assert maya.cli("web", "--at-login").code == 0
    for name in ("source:mail", "source:taken-out-by-hand", "langsmith"):
        StoredSecret(maya.home, name).set("secret")
    token_of(maya.home, "Bot")
    return ring


def jobs():
    return list(Path.home().glob("Library/LaunchAgents/*"))


def connected():
    return any("openbrain" in file.read_text() for file in Path.home().glob(".cursor/mcp.json"))


def test_everything_goes_but_the_wiki(maya, ring, machine):  # noqa: F811
    pages = maya.pages()
    assert maya.cli("uninstall").code == 2 and len(jobs()) == 2 and connected()
    for _ in range(2):
        assert maya.cli("uninstall", "--yes").code == 0
    assert not (jobs() or connected() or ring.held or (machine.folder / "repeating").read_text())
    assert not [*machine.folder.glob("loaded-*"), *maya.home.path.glob("web-token")]
    assert maya.pages() == pages and load_settings(maya.home).schedule == Schedule()


@pytest.mark.parametrize(
    "damage", [lambda home: home.settings.write_text("{"), lambda home: shutil.rmtree(home.path)]
)
def test_a_damaged_or_deleted_home_leaves_nothing_behind(maya, ring, damage):
    damage(maya.home)
    assert maya.cli("uninstall", "--yes").code == 0
    assert not (jobs() or connected() or ring.held)


def test_a_refused_password_stops_nothing_else(maya, ring, machine):  # noqa: F811
    machine.put("refuse-sudo")
    done = maya.cli("uninstall", "--yes")
    assert done.code == 1 and "sudo pmset repeat cancel" in done.err
    assert not (jobs() or connected() or ring.held)
