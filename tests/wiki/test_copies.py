"""Two versions of one page: stale copies, a file syncer's copies, and pages that come back."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.wiki.page import WikiPage
from openbrain.wiki.page_merge import merge_page
from tests.rig import MAYA, TOM

NOTE = "notes/trip.md"
TRIP = "# Trip\n\nFirst.\n\n- socks\n- hat\n\nLast.\n"


def save(rig, path, text):
    with rig.open() as workspace:
        workspace.wiki.save(path, text)


def loops(rig):
    return {loop.text: str(loop.status) for loop in rig.brain.commitments(all=True)}


@pytest.fixture
def busy(maya):
    maya.mail(MAYA, "I'll send you the Q2 headcount plan by Friday.")
    maya.mail(TOM, "Could you please review the rollback checklist?", subject="Checklist")
    maya.run()
    return maya


@pytest.mark.parametrize("stamped", [True, False])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_stale_copy_after_a_browser_edit_keeps_both(maya, stamped, end):
    (save if stamped else type(maya).write)(maya, NOTE, TRIP.replace("\n", end))
    stale = maya.page(NOTE)
    save(maya, NOTE, stale.replace("First.", "First, by train.").replace("socks", "wool socks"))
    for last in ("Last of all.", "Last of all, home."):  # the editor saves twice
        maya.write(NOTE, stale.replace("Last.", last))
        maya.run()
        both = f"# Trip\n\nFirst, by train.\n\n- wool socks\n- hat\n\n{last}\n"
        assert maya.page(NOTE).endswith(both.replace("\n", end))


def test_a_stale_copy_keeps_a_private_mark_that_the_browser_set(maya):
    save(maya, NOTE, TRIP)
    stale = maya.page(NOTE)
    save(maya, NOTE, stale.replace("---\n", "---\nprivate: true\n", 1))
    maya.write(NOTE, stale + "More.\n")
    maya.run()
    assert WikiPage(NOTE, maya.page(NOTE)).private and "More." in maya.page(NOTE)


def test_going_back_in_the_browser_is_no_stale_copy(maya):
    save(maya, NOTE, TRIP)
    first = maya.page(NOTE)
    save(maya, NOTE, first + "More.\n")
    save(maya, NOTE, first)
    maya.run()
    assert maya.page(NOTE) == first


def test_a_save_commits_the_outside_edit_that_it_replaces(maya):
    maya.write(NOTE, "Typed outside.\n")
    save(maya, NOTE, TRIP)
    assert "Typed outside." in maya.git("log", "-p") and maya.page(NOTE).endswith(TRIP)


def test_a_version_that_is_put_back_takes_its_loops_out_of_the_archive(busy):
    before, page = loops(busy), busy.page()
    save(busy, "commitments.md", page[: page.index("## I owe")])
    assert set(loops(busy).values()) == {"dropped"}
    save(busy, "commitments.md", page)
    assert loops(busy) == before and "headcount" not in busy.page("archive/2026-03.md")


@pytest.mark.parametrize(
    "name",
    [
        "commitments (Maya's conflicted copy 2026-03-03).md",
        "commitments.sync-conflict-20260303-101500-ABCDEFG.md",
        "commitments 2.md",
    ],
)
def test_a_file_syncers_conflict_copy_is_merged_into_its_page(busy, name):
    copy = busy.page().replace("[ ] Review", "[x] Review")
    busy.brain.done(next(c.id for c in busy.brain.commitments() if "headcount" in c.text))
    busy.write(name, copy.replace("## I owe\n", "## I owe\n\n- [ ] Call the notary\n"))
    assert [loop.text for loop in busy.brain.commitments()] == ["Call the notary"]
    busy.run()
    assert sorted(loops(busy).values()) == ["done", "done", "open"]
    assert name not in busy.pages() and name in busy.git("log", "--name-only")


def test_the_owners_own_duplicate_of_a_note_stays(maya):
    save(maya, NOTE, TRIP)
    maya.write("notes/trip 2.md", maya.page(NOTE).replace("First.", "Other."))
    maya.run()
    assert maya.page(NOTE).endswith(TRIP) and "Other." in maya.page("notes/trip 2.md")


@pytest.mark.parametrize("width", [30, 55, 80])
@pytest.mark.parametrize("hanging", [True, False])
def test_lines_that_a_formatter_wrapped_read_the_same(busy, width, hanging):
    def wrapped(line):
        indent = " " * (len(line) - len(line.lstrip()) + 2) * hanging
        options = {"break_long_words": False, "break_on_hyphens": False}
        listed = line.lstrip().startswith("- ")
        return textwrap.fill(line, width, subsequent_indent=indent, **options) if listed else line

    before = busy.brain.commitments(all=True)
    busy.write("commitments.md", text := "\n".join(map(wrapped, busy.page().split("\n"))))
    assert (
        busy.brain.commitments(all=True) == before and WikiPage("commitments.md", text).text == text
    )
    busy.brain.done(before[0].id)
    assert sorted(loops(busy).values()) == ["done", "open"]
    assert {len(loop.evidence) for loop in busy.brain.commitments(all=True)} == {1}


def test_a_page_behind_a_link_is_reported_and_not_taken_for_deleted(busy, tmp_path):
    (busy.wiki / "commitments.md").rename(tmp_path / "elsewhere.md")
    (busy.wiki / "commitments.md").symlink_to(tmp_path / "elsewhere.md")
    refused = busy.cli("commitments")
    assert refused.code == 1 and "symbolic link" in refused.err


def test_an_obsidian_template_is_an_ordinary_page(maya):
    template = '---\ncreated: {{date}}\nday: <% tp.date.now("Y: D") %>\n---\n# {{title}}\n'
    maya.write("Templates/Daily.md", template)
    maya.run()
    assert maya.page("Templates/Daily.md") == template


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([None, 0, 1])), max_size=8))
def test_a_merge_has_the_changes_of_both_sides_in_their_places(lines):
    def page(*sides):
        return "## I owe\n\n" + "".join(
            f"- [ ] Task {n}{'!' * (by in sides)} ^c-aaaaaaaaa{n}\n"
            if is_entry
            else f"\nLine {n}{'!' * (by in sides)}\n"
            for n, (is_entry, by) in enumerate(lines)
        )

    assert merge_page("commitments.md", page(), page(0), page(1)) == (page(0, 1), [])


def test_a_wiki_that_lies_in_a_vault_of_notes_is_no_evidence(busy):
    before = loops(busy)
    busy.note("clip.md", "---\ntype: note\n---\n\n---\ntags: [clippings]\n---\n- [ ] Buy seeds\n")
    busy.wiki.symlink_to(busy.wiki.rename(busy.notes / "Brain"))
    busy.run()
    assert loops(busy) == before and busy.brain.status().sources[1].items == 1


def test_no_break_spaces_between_the_fields_change_nothing(busy):
    before = busy.brain.commitments()
    busy.write("commitments.md", busy.page().replace(" · ", "\xa0·\xa0").replace("due ", "due\xa0"))
    assert busy.brain.commitments() == before
