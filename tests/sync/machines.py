"""Other machines, and a bare repository between them."""

import copy
import subprocess

import pytest
from msgspec.structs import replace

from openbrain import Brain
from openbrain.actions.create import create
from openbrain.config.home import Home
from openbrain.config.settings import load_settings
from tests.forget.traces import on_pages

NOTE = "notes/plan.md"


def git(folder, *arguments):
    command = ["git", "-C", folder, "-c", "user.name=M", "-c", "user.email=m@x", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def bare(folder):
    git(folder.parent, "init", "--bare", "--initial-branch=main", folder)
    return folder


def second_machine(maya, folder):
    rig = copy.copy(maya)
    rig.home = Home(folder)
    rig.wiki, rig.brain = rig.home.wiki, Brain(folder)
    create(rig.home, replace(load_settings(maya.home), sources=()))
    return rig


def cli(rig, *arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENBRAIN_HOME", str(rig.home.path))
        result = rig.cli(*arguments)
    assert result.code == 0, result.err
    return result


def converge(first, second):
    for rig in (first, second, first, second):
        cli(rig, "sync")
    assert first.pages() | {"today.md": ""} == second.pages() | {"today.md": ""}
    assert not on_pages(first, "<<<<<<<", ">>>>>>>")


def loop(rig, word):
    [found] = [c for c in rig.brain.commitments(all=True) if word in c.text]
    return found
