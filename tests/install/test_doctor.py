import shutil
from pathlib import Path

import pytest

from openbrain.config.settings import Search, Tracing
from tests.cli.wizard.machine import machine  # noqa: F401
from tests.loopback import Reply, serve
from tests.rig import PRIYA


def failures(brain):
    done = brain.cli("doctor", "--json")
    failed = {c["check"]: c for c in done.json["checks"] if not c["ok"]}
    assert (done.code, done.json["ok"]) == (int(bool(failed)), not failed)
    assert all(c["remedy"] in done.err and "broke" not in c["detail"] for c in failed.values())
    return {name: f"{c['detail']} {c['remedy']}" for name, c in failed.items()}


def test_a_healthy_brain_passes_and_the_model_sees_nothing_of_it(maya, model):
    maya.home.brief.write_text("I am a spy.")
    maya.configure(search=Search())
    assert failures(maya) == {}
    [prompt] = model.prompts
    assert "spy" not in str(prompt.body)


def overwrite(path, at=0):
    with path.open("r+b") as file:
        file.seek(at)
        file.write(b"\xff" * 4096)


def lose_objects(maya):
    for folder in (maya.wiki / ".git" / "objects").iterdir():
        shutil.rmtree(folder)


@pytest.mark.parametrize(
    ("check", "damage", "said"),
    [
        ("settings", lambda m: m.home.settings.write_text('{"owner": {"name": 3}}'), "owner.name"),
        ("archive", lambda m: overwrite(m.home.archive), "openbrain restore"),
        ("archive", lambda m: overwrite(m.home.archive, 3 * 4096), "openbrain restore"),
        ("archive", lambda m: m.home.archive.unlink(), "is missing"),
        ("git", lose_objects, "fsck"),
        ("git", lambda m: shutil.rmtree(m.wiki), "is missing"),
        ("wiki", lambda m: (m.wiki / "profile.md").write_bytes(b"caf\xe9"), "profile.md"),
        ("permissions", lambda m: m.home.path.chmod(0o755), "chmod 700"),
        ("source mail", lambda m: shutil.rmtree(m.mailbox), "mailbox"),
        ("source slack", lambda m: m.add_source("slack"), "source auth slack"),
        ("keyring", lambda m: m.home.secrets.touch(0o600), "damaged"),
        ("tracing", lambda m: m.configure(tracing=Tracing(enabled=True)), "LANGSMITH_API_KEY"),
    ],
)
def test_each_fault_fails_its_own_check_and_no_other(maya, check, damage, said):
    maya.mail(PRIYA, "Hello")
    damage(maya)
    failed = failures(maya)
    assert list(failed) == [check] and said in failed[check]


def test_one_failure_hides_no_other(maya, model):
    model.script = lambda _: Reply({"error": {"message": "Expired"}}, 401)
    overwrite(maya.home.archive)
    with serve(lambda _: Reply({}, 401)) as embeddings:
        maya.configure(search=Search(encoder="openai:e", base_url=embeddings.url))
        assert list(failures(maya)) == ["archive", "search", "model"]


def test_with_no_brain_it_points_to_init_and_creates_nothing(maya):
    shutil.rmtree(maya.home.path)
    assert "openbrain init" in failures(maya)["settings"] and not maya.home.path.exists()


def test_a_key_that_the_job_cannot_see(maya, model, machine, monkeypatch):  # noqa: F811
    machine.has("systemctl", "loginctl")
    maya.cli("schedule", "set", "2am")
    monkeypatch.setenv("OPENAI_API_KEY", "key")
    assert "init --yes" in failures(maya)["model"]
    maya.cli("init", "--yes")
    assert failures(maya) == {}


def test_an_overdue_night(maya):
    maya.cli("schedule", "set", "2am")
    maya.at("2026-03-06")
    assert "openbrain daemon" in failures(maya)["schedule"]


def test_the_probe_finds_what_only_a_background_job_lacks(maya, machine):  # noqa: F811
    machine.has("launchctl", "pmset")
    shutil.copytree(maya.notes, Path.home() / "here")
    maya.add_source("notes", path="here")  # launchd starts a job in another folder
    maya.cli("schedule", "set", "2am")
    failed = failures(maya)
    assert list(failed) == ["launchd"] and "source notes fails" in failed["launchd"]
