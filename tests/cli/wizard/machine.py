"""A machine with git and stand-ins alone on its PATH, so that no test reaches a real scheduler."""

import shutil
from pathlib import Path

import pytest

from tests.schedule.conftest import Machine


@pytest.fixture(autouse=True)
def machine(isolated, tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("bin")
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("TZ", "Europe/Berlin")
    for name in ("CODEX_HOME", "CLAUDE_CONFIG_DIR", "OPENROUTER_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(Path.home())
    (Path.home() / ".gitconfig").write_text(
        "[user]\nname = Maya Lind\nemail = maya@fernway.example"
    )
    return Machine(folder)


@pytest.fixture
def fresh(maya):
    """Maya with her mail and notes, before `init`."""
    shutil.rmtree(maya.home.path)
    return maya
