from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.search.question import understand

TUESDAY = date(2026, 3, 10)


def asked(query):
    return understand(query, TUESDAY, lambda name: name.lower() in ("priya", "priya raman"))


@pytest.mark.parametrize(
    ("wording", "first", "last"),
    [
        ("yesterday", "03-09", "03-09"),
        ("last week", "03-02", "03-08"),
        ("from last week", "03-02", "03-08"),
        ("since last week", "03-02", "03-10"),
        ("this month", "03-01", "03-10"),
        ("Last Month", "02-01", "02-28"),
        ("in the last three days", "03-07", "03-10"),
        ("last Friday", "03-06", "03-06"),
        ("since Monday", "03-09", "03-10"),
    ],
)
def test_a_period_leaves_the_topic(wording, first, last):
    found = asked(f"budget {wording}")
    assert found.topic.split() == ["budget"]
    assert [f"{day:%m-%d}" for day in found.period] == [first, last]


def test_a_named_month_only_favours_and_a_place_is_no_sender():
    found = asked("flight from Denver in December")
    assert (found.period, found.sender) == (None, "")
    assert found.around == (date(2025, 12, 1), date(2025, 12, 31))
    assert asked("mail from Priya Raman about it").sender == "Priya Raman"


_PIECES = (
    "since last past in on from 999 0 31 Feb 9999-99-99 0000-01-01 years week ago İ ſince Prİya"
)


@given(st.lists(st.sampled_from(_PIECES.split()) | st.text(max_size=4), max_size=6))
def test_any_query_is_understood(pieces):
    found = asked(" ".join(pieces))
    assert found.period is None or found.period.first <= found.period.last
