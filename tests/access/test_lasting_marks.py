"""What was private stays so when its mark goes with a page, or its words turn up elsewhere."""

import pytest

from tests.access.test_marked_pages import geckos, told
from tests.access.test_meetings import ref_of
from tests.access.test_no_leak import DANA, matter
from tests.rig import MAYA, TOM
from tests.sync.machines import bare, cli, loop, second_machine
from tests.views.test_projects import ATLAS, ELENA, two

__all__ = ["two"]

SECRET = "The gecko sleeps in the attic every night of the week."


def quoting(sender):
    return f"The iguana agrees.\n\nOn Mon, Mar 2, 2026 at 9:00 AM {sender} wrote:\n> {SECRET}"


@pytest.mark.parametrize("path", [ATLAS, "people/elena-marsh.md"])
def test_the_items_of_a_marked_page_stay_private_when_it_is_deleted(two, path):
    geckos(two, ELENA, "Atlas part")
    cli(two, "private", path)
    (two.wiki / path).unlink()
    assert told(two, "gecko") == []
    two.run()
    assert told(two, "gecko") == []


def test_they_do_when_a_firm_is_forgotten_on_another_machine(maya, tmp_path):
    matter(maya, DANA, "Wombat", "kumquat")
    geckos(maya, DANA, "Thing")
    cli(maya, "private", "firms/zorblat.md")
    cli(maya, "sync", host := bare(tmp_path / "host.git"))
    cli(laptop := second_machine(maya, tmp_path / "laptop"), "sync", host)
    cli(laptop, "forget", "firms/zorblat.md", "--yes")
    cli(laptop, "sync")
    cli(maya, "sync")
    assert told(maya, "gecko", "kumquat") == []


def test_a_renamed_page_can_still_be_unmarked(two):
    geckos(two, TOM, "Atlas part")
    cli(two, "private", ATLAS)
    (two.wiki / ATLAS).rename(two.wiki / "projects/titan.md")
    cli(two, "private", "projects/titan.md", "--remove")
    assert told(two, "gecko")


def test_the_item_of_a_marked_entry_stays_private_when_that_is_forgotten(maya):
    maya.mail(TOM, "Could you send me the gecko plan by Friday? The iguana waits.")
    maya.run()
    cli(maya, "private", name := loop(maya, "gecko").id)
    cli(maya, "forget", name, "--yes")
    assert told(maya, "iguana") == []
    cli(maya, "private", ref_of(maya, "iguana"), "--remove")
    assert told(maya, "iguana")


def test_a_marked_note_stays_private_when_it_is_moved_and_then_edited(maya):
    maya.note("a.md", SECRET)
    maya.run()
    cli(maya, "private", ref_of(maya, "gecko"))
    (maya.notes / "a.md").rename(maya.notes / "b.md")
    maya.run()
    maya.note("b.md", f"Still true. {SECRET}", "2026-03-02 13:00")
    maya.run()
    assert told(maya, "gecko") == []


def test_a_mark_covers_a_quotation_in_another_thread(maya):
    maya.mail(TOM, SECRET, "Thing")
    maya.mail(MAYA, quoting(TOM), "Other")
    maya.run()
    cli(maya, "private", ref_of(maya, "gecko"))
    assert told(maya, "attic") == []


def test_a_later_exclusion_covers_quotations_and_outlasts_its_source(maya):
    maya.mail(DANA, SECRET)
    maya.mail(TOM, quoting(DANA), "Other")
    maya.run()
    cli(maya, "source", "edit", "mail", "--exclude", "zorblat.example")
    maya.mail(TOM, quoting(DANA).replace("iguana", "pelican"), "Third")
    maya.run()
    assert told(maya, "attic", "pelican") == ["pelican"]
    cli(maya, "source", "remove", "mail")
    assert told(maya, "attic", "pelican") == ["pelican"]


def test_what_its_source_calls_private_is_private(maya):
    maya.note("a.md", "The gecko sleeps.", "2026-03-01 12:00")
    maya.run()
    maya.note("a.md", "---\nprivate: true\n---\nThe gecko sleeps.")
    maya.note("b.md", "The iguana sleeps. #private")
    maya.note("c.md", "---\ntags: [private]\n---\nThe pelican sleeps.")
    maya.mail(TOM, "The walrus sleeps.", Sensitivity="Private")
    maya.mail(TOM, "The private okapi sleeps.", "Other")
    maya.run()
    assert told(maya, "gecko", "iguana", "pelican", "walrus", "okapi") == ["okapi"]


def test_a_marked_block_of_the_brief_stays_out_of_the_context(maya):
    brief = "# Who I am\n\nI lead design.\n\n- I keep a gecko. #private\n  - And an iguana.\n"
    (maya.home.path / "INSTRUCTIONS.md").write_text(brief)
    assert told(maya, "gecko", "iguana", "design") == ["design"]


@pytest.mark.parametrize("by_git", [False, True])
def test_going_back_keeps_the_marks_of_what_did_not_exist_yet(maya, by_git):
    maya.mail(TOM, "The iguana sleeps.", "Other")
    maya.run()
    cli(maya, "backup")
    backup, commit = max(maya.home.backups.glob("2*")).name, maya.git("rev-parse", "HEAD").strip()
    maya.at("2026-03-03", "05:00")
    matter(maya, DANA, "Wombat", "kumquat")
    maya.mail(TOM, "Could you send me the gecko plan by Friday?")
    maya.run()
    cli(maya, "private", "people/dana-quillfeather.md")
    cli(maya, "private", loop(maya, "gecko").id)
    if by_git:
        maya.git("reset", "--hard", commit)
    else:
        cli(maya, "restore", backup, "--yes")
    maya.mail(DANA, "The pelican sleeps.", "News")
    maya.run()
    assert told(maya, "kumquat", "gecko", "pelican", "iguana") == ["iguana"]
