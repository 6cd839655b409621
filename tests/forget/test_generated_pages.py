"""What was forgotten is not written again from the items that stay."""

from tests.forget.traces import on_pages
from tests.rig import TOM
from tests.sync.machines import cli
from tests.views.test_projects import ATLAS, at, two

__all__ = ["two"]


def next_night(maya):
    maya.mail(TOM, "The Atlas cluster is approved by everyone now.", "Atlas news", at(27))
    maya.run()


def test_the_sentence_of_a_forgotten_entry_is_quoted_on_no_page(two):
    two.mail(TOM, "We decided that Atlas will now use the Quokka database.", "Atlas data", at(26))
    two.run()
    assert {ATLAS, "people/tom-okafor.md"} <= set(on_pages(two, "quokka"))
    with two.open() as workspace:
        [fact] = [entry for entry in workspace.wiki.read().entries() if "Quokka" in entry.text]
    cli(two, "forget", fact.id, "--yes")
    next_night(two)
    assert on_pages(two, "quokka") == []


def test_a_forgotten_project_is_not_found_again(two):
    cli(two, "forget", ATLAS, "--yes")
    next_night(two)
    assert [each["title"] for each in two.cli("projects", "--json").json] == [
        "Brightlane support contract"
    ]
