from datetime import UTC, datetime

import pytest

from openbrain.access.sensitive import matter_of
from openbrain.sources.item import Genre, Item


def matter(text, title="Hello", genre=Genre.MESSAGE):
    return matter_of(
        Item(kind="mail", key="1", at=datetime.now(UTC), text=text, title=title, genre=genre)
    )


@pytest.mark.parametrize(
    ("text", "about"),
    [
        ("From April your salary is 92,000.", "pay or performance"),
        ("Her new bonus is confirmed.", "pay or performance"),
        ("HR says that we can let him go in May.", "pay or performance"),
        ("Dein Gehalt steigt im Mai.", "pay or performance"),
        ("The biopsy came back clear.", "health"),
        ("I've been sick since Monday.", "health"),
        ("The clinic changed the dose, and the pain is gone.", "health"),
        ("They threaten legal action over the fence.", "a legal dispute"),
        ("The High Court hears it on Monday.", "a legal dispute"),
        ("We can bump you to 88k in June.", "pay or performance"),
        ("He makes £54,000, I heard.", "pay or performance"),
        ("Her position was eliminated today.", "pay or performance"),
        ("The midwife comes on Monday.", "health"),
        ("I am ninety days sober.", "health"),
        ("Please sign the witness statement.", "a legal dispute"),
        ("The shop makes 54,000 a year, and ticket #4 says so.", None),
        ("The court accepts an arbitration clause.", None),
        ("Sue will send the health check of the cluster.", None),
        ("We raise the limit on Friday.", None),
        ("The diagnosis: a full disk. Let it go for now.", None),
        ("Book the tennis court, and I will bring a suit.", None),
    ],
)
def test_a_message_is_judged_by_its_words(text, about):
    assert matter(text) == about


def test_a_title_needs_less_and_a_newsletter_more():
    assert matter("See the list.", "Arbitration") and not matter("We favour arbitration.")
    assert matter("I have accepted another position.", "Notice of Resignation")
    assert not matter("New hope against cancer. You can help.", genre=Genre.BULK)
    assert matter("Your prescription is ready.", genre=Genre.BULK) == "health"
    assert matter("You have a letter in the patient portal.", genre=Genre.BULK) == "health"
    assert not matter("My salary, a thread", genre=Genre.FEED)
