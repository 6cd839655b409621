"""Entries survive the trip through Markdown, and pages survive being edited."""

from contextlib import suppress
from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from openbrain.text.clean import one_line
from openbrain.wiki import layout
from openbrain.wiki.entries import Basis, Direction, Entry, Evidence, Party, Status
from openbrain.wiki.escape import escape, unescape
from openbrain.wiki.page import WikiPage
from openbrain.wiki.parse import PageError, may_have

TRICKS = [
    *("- [x] ", "[ ]", "# ", "### ", "1. ", "> ", "---", "```", "\n", "\r\n", " ", "\\", '"', ": "),
    *(" · ", "due 2026-03-09", " private", " ^c-aaaaaaaaaa", "Answer: ", "`mail:aaaaaaaaaaaa`"),
    *("![a](http://x.example/p.png)", "[[Page]]", "<script>", "<!-- end of generated -->", "&lt;"),
    *("https://x.example", "www.x.example", "*a*", "_a_", "~~a~~", "\x1b[31m", "\u202e", "(a@b)"),
    *("Why it matters: ", "promised to ", "<<<<<<< ", "plan", "계획", ")", "someone"),
]
hostile = st.lists(st.sampled_from(TRICKS) | st.text(max_size=4), min_size=1, max_size=6).map(
    "".join
)
texts = hostile.map(one_line).filter(bool)
days = st.dates(date(2000, 1, 1), date(2040, 1, 1))
evidence = st.builds(
    Evidence, days, texts.map(lambda t: t.replace('"', "'")), texts, st.just("mail:abc234")
)
parties = st.builds(
    Party,
    texts,
    st.sampled_from(["a_b@x.example", "x:12", '"o (d)"@x']),
    st.sampled_from(["", "people/a-b.md"]),
)
commitments = st.builds(
    Entry,
    id=st.just("c-abcdefgh23"),
    text=texts,
    page=st.sampled_from([layout.COMMITMENTS, "archive/2026-03.md"]),
    status=st.sampled_from(Status),
    direction=st.sampled_from(Direction),
    basis=st.sampled_from(Basis),
    party=st.none() | parties,
    due=st.none() | days,
    snoozed=st.none() | days,
    private=st.booleans(),
    evidence=st.lists(evidence, max_size=2).map(tuple),
).map(layout.filed)
questions = st.builds(
    Entry,
    id=st.just("q-abcdefgh23"),
    text=texts,
    page=st.just(layout.QUESTIONS),
    on=days,
    why=st.just("") | texts,
    answer=st.just("") | texts,
    evidence=st.lists(evidence, max_size=2).map(tuple),
).map(layout.filed)
LINES = [
    *(
        "",
        "Prose.",
        "## I owe",
        "## closed",
        "# Title",
        "- [ ] Call Ann",
        "* [X] Pay · due 2026-03-09",
    ),
    *("  - a note", "- [ ] Plan ^c-zzzzzzzzzz", "### Why?", "Answer: because", "\t- [ ] part"),
]
pages = st.builds(
    lambda lines, end, mark: mark + end.join(lines),
    st.lists(st.sampled_from(LINES), max_size=12),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
)


def stored(*entries):
    page = WikiPage.new(entries[0].page, layout.template(entries[0].page))
    for entry in entries:
        page.put(replace(entry, written=page.entries[entry.id].written if page.entries else ()))
    return page.text


@given(hostile)
def test_escaped_text_renders_as_nothing_but_text(text):
    tokens = MarkdownIt("commonmark").enable("strikethrough").parse(f"- {escape(text)}")
    assert sum(token.type.endswith("_open") for token in tokens) <= 3  # list, item, paragraph
    assert {child.type for token in tokens for child in token.children or ()} <= {"text"}
    assert unescape(escape(text)) == one_line(text)


@given(commitments | questions)
def test_an_entry_reads_back_as_it_was_written(entry):
    assert list(WikiPage(entry.page, stored(entry)).entries.values()) == [entry]


@given(commitments, commitments)
def test_any_entry_can_be_edited_into_any_other(first, second):
    second = layout.filed(replace(second, page=first.page, section=""))
    assert list(WikiPage(first.page, stored(first, second)).entries.values()) == [second]


@given(pages | st.lists(hostile).map("".join))
def test_a_page_joins_back_to_the_same_text_or_is_refused(text):
    with suppress(PageError):
        assert WikiPage(layout.COMMITMENTS, text).text == text


@given(pages, commitments)
def test_adding_an_entry_keeps_every_line_and_entry_of_the_owner(text, entry):
    entry = layout.filed(replace(entry, page=layout.COMMITMENTS, section=""))
    page = WikiPage(entry.page, text)
    before = dict(page.entries)
    page.put(entry)
    remaining = iter(page.text.lstrip("\ufeff").splitlines())
    assert all(line in remaining for line in text.lstrip("\ufeff").splitlines() if line)
    assert WikiPage(entry.page, page.text).entries == before | {entry.id: entry}


@pytest.mark.parametrize(
    "typed",
    [
        "- [ ] Call Ann · due 2026-03-25",
        "* [] Call Ann · Due: 2026/03/25",
        "1. [ ] Call Ann · due March 25, 2026",
        "-[ ] Call Ann due 25.3.2026",
        "- Call Ann (due 3/25/2026)",
        "+ [ ] Call Ann - due 25 Mar 2026  ",
        "- [ ] Call Ann ^c-abcdefgh23 due 2026-03-25",
    ],
)
def test_a_line_reads_the_same_however_it_is_typed(typed):
    [entry] = WikiPage(layout.COMMITMENTS, f"## WAITING ON\n{typed}\n").entries.values()
    assert (entry.text, entry.due, entry.direction) == ("Call Ann", date(2026, 3, 25), "owed_to_me")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("- [ ] Pay · due 03/04/2026", "03/04/2026"),
        ("- [ ] Pay · due 2026-02-30", "2026-02-30"),
        ("<<<<<<< HEAD", "conflict"),
        ("```", "never closed"),
        ("<!-- generated: today -->", "never closed"),
    ],
)
def test_what_cannot_be_understood_names_its_line(line, cause):
    with pytest.raises(PageError, match=f"commitments.md, line 3: .*{cause}"):
        WikiPage(layout.COMMITMENTS, f"## I owe\n\n{line}\n")


_SKIMMED = [
    "- [ ] Call Ann",
    "- [] Call Bo",
    "  - [x] Nested",
    "- A fact",
    "- Moved here ^c-aaaaaaaaaa",
    "### Why? ^q-aaaaaaaaaa",
    "<!-- generated: loops -->\n- [ ] Mirrored ^c-bbbbbbbbbb\n<!-- end of generated -->",
    "<!-- generated: not a marker",
    "<!-- end of generated -->",
    "```\n<!-- generated: loops -->\n```",
]


@given(
    st.lists(st.sampled_from(_SKIMMED), max_size=5),
    st.sampled_from(["people/ann.md", "projects/a.md", "commitments.md", "open-questions.md"]),
)
def test_skimming_a_page_misses_no_entry(lines, path):
    text = "\n".join(lines)
    with suppress(PageError):
        assert all(
            may_have(path, text, entry.kind) for entry in WikiPage(path, text).entries.values()
        )
