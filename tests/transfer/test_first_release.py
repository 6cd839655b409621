"""A home, a backup and an export that release 0.1.0 wrote open whole. Never regenerate them.

The brain read `mail/` and `notes/`, was edited by hand, and purged Sam. The two lists beside them
are what that release printed.
"""

import json
import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace

from openbrain.config.settings import Client, load_settings
from tests.forget.traces import on_pages


def as_home(rig, sample):
    shutil.copytree(sample / "home", rig.home.path)


def as_backup(rig, sample):
    assert rig.cli("restore", sample / "home/backups/2026-03-03.1").code == 0


def as_export(rig, sample):
    assert rig.cli("import", sample / "export.json").code == 0


@pytest.mark.parametrize("opened", [as_home, as_backup, as_export])
def test_it_opens_whole_and_the_next_night_loses_nothing(maya, tmp_path, opened):
    sample = tmp_path / "sample"
    shutil.unpack_archive(Path(__file__).with_name("release-0.1.0.zip"), sample)
    shutil.rmtree(maya.home.path)
    opened(maya, sample)

    def lists_are_as_they_were():
        for command in ("commitments", "questions"):
            now = {row["id"]: row for row in maya.cli(command, "--all", "--json").json}
            then = {row["id"]: row for row in json.loads((sample / f"{command}.json").read_text())}
            assert now.keys() == then.keys()
            assert all(row.items() <= now[name].items() for name, row in then.items())

    lists_are_as_they_were()
    settings = load_settings(maya.home)
    assert settings.private.labels == ("health",)
    assert settings.clients == (Client(name="cursor", read_only=True),)
    here = (
        replace(source, paused=False, options={"path": str(sample / source.name)})
        for source in settings.sources
    )
    maya.configure(sources=tuple(here))
    maya.at("2026-03-04")
    maya.run()

    lists_are_as_they_were()
    assert maya.brain.status().sources[0].items == 4 and not on_pages(maya, "zanzibar")
    assert maya.brain.recall("zebra lamp") and maya.brain.recall("locker")
    context = maya.cli("context").out
    assert "headcount" in context and "biopsy" not in context
