"""Which of several matches comes first, and which message stands for its thread."""

import pytest

from openbrain.access.audience import PUBLIC
from openbrain.sources.item import Genre, Origin, Person
from tests.search.conftest import DANA

SAM = {"author": Person("sam@example.com", "Sam"), "origin": Origin.OWNER}


def test_a_persons_mail_is_above_bulk_mail_and_the_newer_above_the_older(brain):
    bulk = brain.mail("Hotel offer", genre=Genre.BULK, day="2026-03-09")
    old = brain.mail("The hotel offer is 90", day="2026-01-05")
    new = brain.mail("The hotel offer is 95", day="2026-03-01")
    assert brain.refs("hotel offer") == [new, old, bulk]


def test_a_period_and_a_sender_narrow_unless_nothing_is_left(brain):
    old = brain.mail("The budget is drafted", day="2026-01-05")
    hers = brain.mail("The budget is cut", day="2026-03-03")
    danas = brain.mail("Priya has the budget", day="2026-03-04", author=DANA)
    assert set(brain.refs("budget last week")) == {hers, danas}
    assert set(brain.refs("budget from Priya")) == {old, hers}
    assert brain.refs("mail from Priya last week") == [hers]
    assert brain.refs("what happened last week") == [danas, hers]
    assert len(brain.refs("budget yesterday")) == 3


@pytest.fixture
def thread(brain):
    def mail(text, day, **fields):
        return brain.mail(text, day=f"2026-03-0{day}", title="Offsite", threads=("t",), **fields)

    return [
        mail("When does the offsite bus leave?", 1),
        mail("At 8:15, by the north gate.", 2, **SAM),
        mail("Thanks!", 3),
        mail("My biopsy is then, so the bus leaves at 9:40 instead.", 4, author=DANA),
    ]


def test_a_thread_is_one_hit_and_shown_by_its_answer(brain, thread):
    assert brain.refs("When does the offsite bus leave?") == [thread[3]]
    assert brain.refs("north gate") == [thread[1]]
    assert brain.refs("What did I say about the offsite?") == [thread[1]]


def test_the_answer_is_neither_hidden_nor_filtered_out(brain, thread):
    for options in ({"audience": PUBLIC}, {"person": "sam"}):
        [hit] = brain.hits("When is the offsite?", **options)
        assert (hit.ref, hit.snippet) == (thread[1], "At 8:15, by the north gate.")


@pytest.mark.parametrize(
    ("text", "other", "word"),
    [
        ("พรุ่งนี้ไปตลาดกับแม่", "ฉันชอบดื่มกาแฟ", "ตลาด"),
        ("कल किताब लाना", "कोट का बटन तब", "किताब"),
        ("שָׁלוֹם לכולם", "בוקר טוב", "שלום"),
    ],
)
def test_a_word_is_found_in_scripts_with_marks_or_without_spaces(brain, text, other, word):
    wanted, _ = brain.mail(text), brain.mail(other)
    assert brain.refs(word) == [wanted]
