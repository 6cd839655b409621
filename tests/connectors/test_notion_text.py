"""Notion's Markdown, and whose to-dos it holds."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain_connectors.notion.blocks import block_markdown, rich_text
from openbrain_connectors.notion.markdown import read_body, read_line
from openbrain_connectors.notion.people import NotionPeople
from openbrain_connectors.notion.tasks import todo_tasks
from tests.connectors.contract import context
from tests.services.notion import MAYA, PRIYA, TOM, USERS, mention, user

PEOPLE = NotionPeople(context(), {}, map(user, USERS), lambda _: {})


def tasks(markdown, creator):
    todos = read_body(markdown, PEOPLE).todos
    return list(todo_tasks(todos, PEOPLE.learn({"id": creator}), PEOPLE))


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ('## **Plan** {color="blue"}', "## Plan"),
        (r"Costs \$5 \<b\> \[x\]<br>or `<div>`", "Costs $5 <b> [x] or `<div>`"),
        ('<callout icon="💡">\n\tMind <span color="red">this</span>\n</callout>', "Mind this"),
        ("<table>\n<tr>\n<td>a</td>\n<td>b</td>\n</tr>\n</table>", "| a | b"),
        ("![Chart](https://s3.example/c.png?X-Amz-Signature=1)", "Chart"),
        ("[Deck](https://s3.example/d.pdf?X-Amz-Date=1)", "[Deck](https://s3.example/d.pdf)"),
        ('<pdf src="https://s3.example/d.pdf?X-Amz-Date=1">Deck</pdf>\n<empty-block/>', "Deck"),
        ("See https://a.example/?page=2", "See https://a.example/?page=2"),
        ('<mention-date start="2026-03-12" startTime="09:30"/>', "2026-03-12 09:30"),
        (f'<mention-user url="{{{{user://{TOM}}}}}">T</mention-user>', "@Tom Okafor"),
        ("Mail <tom@fernway.example> if a < b", "Mail <tom@fernway.example> if a < b"),
        ("```html\n  <b>x</b>\n```", "```html\n  <b>x</b>\n```"),
    ],
)
def test_markup_becomes_lasting_text(markdown, text):
    assert read_body(markdown, PEOPLE).text == text


def test_a_transcript_is_not_the_authors_words():
    body = read_body("Notes\n<transcript>\n- [ ] I will pay\n</transcript>", PEOPLE)
    assert (body.text, body.transcript, body.todos) == ("Notes", "- [ ] I will pay", [])


@pytest.mark.parametrize(
    ("todo", "creator", "expected"),
    [
        ("Book the venue", MAYA, (True, None)),
        ("Book the venue", PRIYA, None),
        (f"{mention(TOM)} book the venue", PRIYA, None),
        (f"{mention(MAYA)} book the venue", PRIYA, (True, "Priya Raman")),
        ("Maya to book the venue", PRIYA, (True, "Priya Raman")),
        ("Ask Maya Angelou", PRIYA, None),
        ("Visit the Mayan ruins", PRIYA, None),
        (f"{mention(TOM)} send {mention(MAYA)} the deck", PRIYA, (False, "Tom Okafor")),
        (f"Send the deck {mention(TOM)} by Friday", MAYA, (False, "Tom Okafor")),
        ("**Tom**: send the deck", MAYA, (False, "Tom Okafor")),
        ("Priya Raman will sign", MAYA, (False, "Priya Raman")),
        (f"Send the deck to {mention(TOM)}", MAYA, (True, "Tom Okafor")),
        (f"Call {mention(TOM)}", MAYA, (True, "Tom Okafor")),
        ("Remember to call", MAYA, (True, None)),
    ],
)
def test_whose_to_do_it_is(todo, creator, expected):
    found = [(t.mine, t.other and t.other.name) for t in tasks(f"\t- [ ] {todo}", creator)]
    assert found == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("todo", "due"),
    [
        ('Pay <mention-date start="2026-03-12" end="2026-03-14"/>', date(2026, 3, 14)),
        ("Pay, due: 2026-03-12", date(2026, 3, 12)),
        ("Write up the 2026-03-02 meeting", None),
        ("Pay by 2026-13-45", None),
    ],
)
def test_due_dates(todo, due):
    assert tasks(f"- [ ] {todo}", MAYA)[0].due == due


def test_code_escapes_and_empty_boxes_are_no_to_dos():
    typed = block_markdown(
        {"type": "quote", "quote": {"rich_text": [{"plain_text": "\n- [ ] a"}]}}, 0
    )
    assert tasks(f"```\n- [ ] a\n```\n- \\[ \\] b\n- [ ] \n{typed}", MAYA) == []


PIECES = [
    "- [ ] ",
    "- [x] ",
    "\n",
    "\t",
    "```",
    "`",
    "\\",
    "<td>",
    "</td>",
    "<page ",
    ">",
    "**",
    "Pay",
]


@given(st.lists(st.sampled_from([*PIECES, mention(TOM)]) | st.text(max_size=3)).map("".join))
def test_every_task_stands_in_the_text_under_a_key_of_its_own(markdown):
    found = tasks(markdown, MAYA)
    assert all(task.text in read_body(markdown, PEOPLE).text for task in found)
    assert len({task.key for task in found}) == len(found)


@given(st.lists(st.sampled_from([*PIECES, mention(TOM), '{color="a"}'])).map("".join))
def test_typed_text_is_never_taken_for_markup(text):
    line = read_line(rich_text([{"plain_text": text}]), PEOPLE)
    assert (line.text, line.mentions) == (" ".join(text.split()), [])
