"""The page of a private person or project cites a few items, and stands for all of them."""

import pytest

from openbrain.access.audience import client_named
from openbrain.actions.agent_writes import Writer, write_page
from tests.access.test_no_leak import DANA, matter, told_through_mcp
from tests.rig import TOM
from tests.sync.machines import cli
from tests.views.test_projects import ATLAS, ELENA, at, two

__all__ = ["two"]

WOMBAT = "projects/wombat-zorblat.md"


def told(maya, *words):
    everything = " ".join([*told_through_mcp(maya, words), maya.cli("context").out]).lower()
    return [word for word in words if word in everything]


def geckos(maya, sender, subject):
    for letter in "abcdefghijklmn":
        maya.mail(sender, "A gecko sat there.", f"{subject} {letter * 3}", at(26))
    maya.run()


def test_a_marked_project_hides_all_its_items_even_once_dismissed(two):
    geckos(two, TOM, "Atlas part")
    assert told(two, "gecko")
    cli(two, "private", ATLAS)
    assert told(two, "atlas", "gecko", "brightlane") == ["brightlane"]
    cli(two, "project", "dismiss", "Atlas")
    assert told(two, "atlas", "gecko") == []


def test_a_marked_person_page_hides_all_their_mail_until_the_mark_goes(two):
    geckos(two, ELENA, "Thing")
    cli(two, "private", "people/elena-marsh.md")
    assert told(two, "elena", "gecko", "atlas") == ["atlas"]
    cli(two, "private", "people/elena-marsh.md", "--remove")
    assert told(two, "gecko")


@pytest.fixture
def hidden(two):
    """Wombat is hidden for its items alone, and has a line of the owner's."""
    matter(two, DANA, "Wombat", "kumquat")
    two.run()
    two.write(WOMBAT, two.page(WOMBAT) + "\nBeware of the pelican.\n")
    cli(two, "private", "--person", "zorblat.example")
    return two


def test_dismissing_a_hidden_project_shows_neither_its_name_nor_its_notes(hidden):
    cli(hidden, "project", "dismiss", "Wombat")
    assert "pelican" in hidden.page("notes/wombat-zorblat.md")
    assert told(hidden, "wombat", "pelican") == []


def test_notes_on_a_hidden_project_are_not_merged_into_view(hidden):
    for names in (("Wombat", "Atlas"), ("Atlas", "Wombat")):
        assert "Only one of the two is private" in hidden.cli("project", "merge", *names).err
    hidden.edit("Beware of the pelican.\n", "", WOMBAT)
    cli(hidden, "project", "merge", "Wombat", "Atlas")
    assert told(hidden, "wombat", "zorblat") == []


def test_an_alias_stays_hidden_when_the_page_no_longer_cites_its_item(two):
    two.mail(TOM, "Quokka, for my biopsy.", "Atlas", at(15))
    two.run()
    geckos(two, TOM, "Atlas part")
    two.edit("aliases: [", "aliases: [Quokka, ", ATLAS)
    assert told(two, "quokka", "gecko") == ["gecko"]


def test_a_marked_firm_hides_its_people_and_what_agents_wrote_about_them(two):
    matter(two, DANA, "Wombat", "kumquat")
    two.run()
    cli(two, "client", "set", "codex", "--write")
    cli(two, "remember", "Dana Quillfeather keeps a gecko", "--agent", "codex")
    with two.open() as workspace:
        writer = Writer(client_named(workspace.settings, "codex"), "codex")
        write_page(workspace, writer, "Call", "Dana Quillfeather wants an iguana.")
    words = ("quillfeather", "kumquat", "gecko", "iguana", "atlas")
    assert told(two, *words) == list(words)
    cli(two, "private", "firms/zorblat.md")
    assert told(two, *words) == ["atlas"]


def test_a_marked_project_stays_hidden_when_its_file_is_renamed(two):
    geckos(two, TOM, "Atlas part")
    cli(two, "private", ATLAS)
    (two.wiki / ATLAS).rename(two.wiki / "projects/titan.md")
    assert told(two, "gecko") == []
