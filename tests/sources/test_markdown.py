from datetime import date

import pytest

from openbrain.sources.markdown import day_in, read_note

NINTH = date(2026, 3, 9)


def tasks(text):
    return read_note(text, "Maya Lind").tasks


@pytest.mark.parametrize(
    "line",
    [
        "- [ ] Oil the gate 📅{2026-03-09}",
        "- [ ] Oil the gate @{2026-03-09} @@{10:00}",
        "- [ ] Oil the gate @[[2026-03-09]]",
        "- [ ] Oil the gate (@2026-03-09 10:00)",
        "- [ ] Oil the gate ⏳ 2026-03-01 📅 2026-03-09 ⏫",
        "- [ ] Oil the gate 📅 2026/3/9",
        "- [ ] Oil the gate 📅 9 March 2026",
        "- [ ] Oil the gate (due:: [[2026-03-09]])",
        "- [ ] Oil the gate [deadline:: 2026-03-09] %% not yet %%",
        "- [ ] ⏫ Oil the gate 📅 2026-03-09",
        "- [ ] 📅 2026-03-09 Oil the gate",
        "- [ ] [due:: 2026-03-09] Oil the gate",
        "- - [ ] Oil the gate 📅 2026-03-09",
        "```ad-todo\n- [ ] Oil the gate 📅 2026-03-09\n```\n```\n- [ ] Code\n```",
        "- ## TODO Oil the gate\n  DEADLINE: <2026-03-09 Mon>",
        "- Week\n  template:: week\n\t- TODO Plan\n- TODO Oil the gate\n  DEADLINE: <2026-03-09>",
        "- [!] Oil the gate 📅 2026-03-09",
        "- [>] Oil the gate 📅 2026-03-09",
        "- TODO Oil the gate\n  DEADLINE: <2026-03-09 Mon>",
        "- LATER [#A] Oil the gate\n  SCHEDULED: <2026-03-02>\n  DEADLINE: <2026-03-09 Mon .+1w>",
        "- Day\n\t- DOING Oil the gate\n\t  id:: 65f0\n\t  DEADLINE: <2026-03-09 Mon 10:00>",
    ],
)
def test_each_plugins_to_do_is_open_and_due(line):
    assert [(t.text, t.due, t.done, t.mine) for t in tasks(line)] == [
        ("Oil the gate", NINTH, False, True)
    ]


@pytest.mark.parametrize("mark", ["[x]", "[-]", "[✓]", "DONE", "CANCELED"])
def test_closed_marks(mark):
    assert [task.done for task in tasks(f"- {mark} Oil the gate")] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "%%\n- [ ] Oil the gate\n%%",
        "Hello %% later\n\n- [ ] Oil the gate\n\nmaybe %% there",
        "<!--\n- [ ] Oil the gate\n-->",
        "%% - [ ] Oil the gate %%",
        "#+BEGIN_COMMENT\n- TODO Oil the gate\n#+END_COMMENT",
        "- [i] Oil the gate",
        "- [1] Oil the gate",
    ],
)
def test_comments_and_icons_are_no_to_dos(text):
    note = read_note(f"{text}\n\n`%%` opens one.\n- [ ] Sweep", "Maya Lind")
    assert [task.text for task in note.tasks] == ["Sweep"]
    assert "Oil the gate" in note.text + note.quoted


@pytest.mark.parametrize(
    ("line", "other"),
    [
        ("- [ ] Tom to price the gate", "Tom Okafor"),
        ("- [ ] Ana to send the keys", "Ana"),
        ("- [ ] Ana Duarte will mend it", "Ana Duarte"),
        ("- [ ] **Tom**: price the gate", "Tom Okafor"),
        ("- [ ] [[Ana Duarte]] to send the keys", "Ana Duarte"),
        ("- [ ] @tom price the gate", "Tom Okafor"),
        ("- [ ] [Tom Okafor] Price the gate", "Tom Okafor"),
        ("- [ ] Price the gate (Tom)", "Tom Okafor"),
        ("- [ ] Price the gate — Tom", "Tom Okafor"),
        ("- [ ] Price the gate @Tom", "Tom Okafor"),
        ("- [ ] Price the gate [owner:: [[Ana Duarte]]]", "Ana Duarte"),
        ("### Tom\n- [ ] Price the gate", "Tom Okafor"),
        ("- [ ] Maya to price the gate", None),
        ("- [ ] Price the gate [assignee:: me]", None),
        ("- [ ] Talk to Tom", None),
        ("- [ ] Call @Tom", None),
        ("- [ ] Meet with @Tom", None),
        ("- [ ] Remember to send the keys", None),
        ("- [ ] Flight to Rome", None),
        ("- [ ] Update will and insurance", None),
        ("- [ ] Garden: sweep @home", None),
        ("- [ ] Tom's birthday present", None),
        ("- [ ] Ask the owner: is it sold?", None),
    ],
)
def test_a_to_do_is_its_assignees(line, other):
    [task] = tasks(f"Present: Maya Lind, Tom Okafor\n\n{line}")
    assert (task.mine, task.other and task.other.name) == (other is None, other)


@pytest.mark.parametrize(
    "path",
    [
        "Days/2026/03-March/09-Monday.md",
        "2026/March/9.md",
        "2026/Q1/03 Mar/Mon 09.md",
        "2026/2026-03/09.md",
        "2026/03/Monday, 9th.md",
        "2026-Mar-09.md",
        "Mar 9th, 2026.md",
        "Monday 9 March 2026.md",
        "09.03.2026.md",
        "2026年3月9日.md",
        "2026년/3월/9일.md",
        "202603091415 Idea.md",
    ],
)
def test_a_daily_notes_path_gives_its_day(path):
    assert day_in(path) == NINTH


@pytest.mark.parametrize("path", ["2026/03/Plans.md", "03-09-2026.md", "Plan 2026.md"])
def test_a_path_without_one_clear_day_gives_none(path):
    assert day_in(path) is None


def test_a_to_do_that_is_struck_out_or_archived_is_closed():
    text = "- [ ] ~~Oil it~~\n- [ ] ~~Wax~~ Paint it\n\n***\n\n## Archive\n\n- [ ] Sand it"
    assert [task.done for task in tasks(text)] == [True, False, True]


@pytest.mark.parametrize(
    "text",
    [
        "tags:: [[health]], #garden\ndate:: [[Mar 9th, 2026]]\n\n- Rest",
        "---\ntags: [health, garden]\ncreated: 2026-03-09\n---\nRest",
        "---\ndate created: Monday, March 9th 2026, 9:30 am\n---\n# Rest\n#health #[[garden]]",
        "---\ncreation date: 2026-03-09\n---\n#health, not #12, a#b or ` #code`, #garden #health",
    ],
)
def test_tags_and_dates_wherever_a_program_puts_them(text):
    note = read_note(text, "Maya Lind")
    assert (note.tags, note.day) == (("health", "garden"), NINTH)


def test_a_quoted_block_in_logseq_is_not_the_writers():
    assert read_note("- > I will pay you.\n- Said Tom", "Maya Lind").text == "- Said Tom"


@pytest.mark.parametrize(
    "blank",
    ["<% tp.file.cursor() %>", "![[Garden#^a1]]", "((65f1c2aa-1111-2222-3333-444455556666))"],
)
def test_a_placeholder_is_no_to_do(blank):
    assert not tasks(f"- [ ] {blank}")
