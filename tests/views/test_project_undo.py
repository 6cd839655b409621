"""`undo` takes back each of the owner's verbs for projects."""

import re

import pytest

from tests.sync.machines import cli
from tests.views.test_projects import ATLAS, BRIGHTLANE, listed, ref_of, two

__all__ = ["two"]

VERBS = [
    ("create", "Zorblax"),
    ("rename", "Atlas", "Big move"),
    ("merge", "Atlas", "Brightlane"),
    ("split", "Atlas", "Cluster costs", "REF"),
    ("move", "REF", "Brightlane"),
    ("dismiss", "Atlas"),
]


def state(maya):
    pages = {p: t for p, t in maya.pages().items() if p != "log.md" and "index" not in p}
    lines = {p: re.sub("revision: .*|<!--.*", "", text).splitlines() for p, text in pages.items()}
    return listed(maya), {path: sorted(filter(None, each)) for path, each in lines.items()}


def test_each_verb_is_taken_back_whole(two):
    two.write(ATLAS, two.page(ATLAS) + "\nBeware of the pelican.\n")
    two.run()
    before, ref = state(two), ref_of(two, "Atlas cluster")
    for verb in VERBS:
        cli(two, "project", *(word.replace("REF", ref) for word in verb))
        assert state(two) != before
        cli(two, "undo")
        assert state(two) == before, verb
    two.run()
    assert state(two) == before


@pytest.mark.parametrize("verb", VERBS[1:3])
def test_a_mark_and_a_line_that_came_later_stay(two, verb):
    cli(two, "project", *verb)
    path = ATLAS if verb[0] == "rename" else BRIGHTLANE
    two.edit("\n---\n", "\nprivate: true\n---\n", path)
    two.write(path, two.page(path) + "\nBeware of the pelican.\n")
    cli(two, "undo")
    assert "private: true" in two.page(path) and "pelican" in two.page(path)
    assert set(listed(two)) == {"Atlas", "Brightlane support contract"}
    assert "Atlas" not in listed(two)["Brightlane support contract"]["aliases"]


def test_a_private_project_comes_back_private(two):
    cli(two, "private", ATLAS)
    cli(two, "project", "dismiss", "Atlas")
    cli(two, "undo")
    assert "private:" in two.page(ATLAS) and "Germany" in two.page(ATLAS)
