import json
from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.text.deadlines import due, find, parse_date, resolve
from tests.shared import DATA, needs_data

WEDNESDAY = datetime.fromisoformat("2026-03-04T10:00:00-08:00")

MEANINGS = {
    "03-04": "today|by EOD|tonight|by close of business|this Wednesday|heute",
    "03-05": "by EOD tomorrow|tommorow|tmrw|Thursday at noon|"
    "within 24 hours|bis morgen|demain|明天",
    "03-06": "by Friday|COB Fri|end of week|EOW|this week|bis Freitag"
    "|d'ici vendredi|para el viernes",
    "03-08": "this weekend",
    "03-09": "March 9|9 March|Mon, Mar. 9th|before Monday's review|2026-03-09|9.3.|bis zum 9. März"
    "|le 9 mars|el 9 de marzo|3月9日|2026년 3월 9일|in three business days|Monday 3/9|3/9",
    "03-11": "Wednesday|in a week|next Wednesday",
    "03-13": "end of next week|next Friday|Friday next week|Ende nächster Woche",
    "03-14": "in the next 10 days",
    "03-20": "the 20th|by Friday the 20th|EOD on the 20th|3/20|20/3",
    "03-31": "end of month|by the end of March|Monatsende|fin du mois",
    "04-02": "the 2nd",
    "04-30": "end of next month",
    "02-27": "February 27",
}


@pytest.mark.parametrize(
    ("wording", "day"), [(w, day) for day, ways in MEANINGS.items() for w in ways.split("|")]
)
def test_wording_resolves_from_the_time_it_was_written(wording, day):
    assert resolve(wording, WEDNESDAY) == date.fromisoformat(f"2026-{day}")


@pytest.mark.parametrize(
    "wording",
    [
        *("", "soon", "asap", "in March", "early next week", "after the launch", "03/04/2026"),
        *("February 30", "Tuesday, March 9", "Monday or Tuesday", "last Friday", "every Monday"),
        *("the Friday after next", "two days before Monday", "the 3rd floor", "Good Friday"),
        *("within 30 days of signing", "first Monday of the month", "in 5 hours", "4/5"),
        *("March 12-9", "March 0-9", "February 27-30"),
    ],
)
def test_what_is_unknown_or_ambiguous_is_declined(wording):
    assert resolve(wording, WEDNESDAY) is None


@pytest.mark.parametrize(
    "wording",
    ["March 9-12", "March 9 - 12, 2026", "Mar. 9th through 12th", "9–12 March", "9.-12. März 2026"],
)
def test_a_span_of_days_has_a_start_and_an_end(wording):
    assert find(f"We are in Hamburg {wording} for the fair.") == wording
    assert resolve(wording, WEDNESDAY) == date(2026, 3, 12)
    assert resolve(wording, WEDNESDAY, start=True) == date(2026, 3, 9)


@pytest.mark.parametrize("after", ["10am", "10:30", "15 people", "12.30", "10 am"])
def test_a_time_or_a_count_after_a_dash_makes_no_span(after):
    assert resolve(f"March 9 - {after}", WEDNESDAY) == date(2026, 3, 9)


def test_a_span_is_not_a_typed_date():
    with pytest.raises(ValueError, match="several days"):
        parse_date("March 9-12, 2026")


@pytest.mark.parametrize(
    ("wording", "hour", "day"),
    [
        ("By Wednesday", 9, 4),
        ("by Wednesday", 14, None),
        ("by EOD Wednesday", 14, 4),
        ("by Wednesday", 19, 11),
        ("by next Wednesday", 9, 11),
        ("until Wednesday", 9, 11),
        ("on Wednesday", 9, 11),
    ],
)
def test_todays_weekday_goes_by_the_hour_and_the_wording(wording, hour, day):
    assert resolve(wording, WEDNESDAY.replace(hour=hour)) == (day and date(2026, 3, day))


@pytest.mark.parametrize(
    ("sentence", "day"),
    [
        ("The ferry leaves on 14-Jun-27 at 06:10.", "2027-06-14"),
        ("It renews on 02 Feb 28 unless you cancel.", "2028-02-02"),
        ("Valid until Feb 2, '28", "2028-02-02"),
        ("Depart 14JUN/27", "2027-06-14"),
        ("On 14 June 25 people are coming.", "2026-06-14"),
        ("Doors open on 14 June 20:30.", "2026-06-14"),
        ("견적서 발송 (2026. 6. 14.)", "2026-06-14"),
        ("견적서를2026-06-14까지 발송", "2026-06-14"),
        ("6/14까지 발송", "2026-06-14"),
        ("모레까지 발송", "2026-03-06"),
    ],
)
def test_short_years_and_korean_forms(sentence, day):
    assert resolve(find(sentence), WEDNESDAY) == date.fromisoformat(day)


@pytest.mark.parametrize(
    ("wording", "day"),
    [
        ("for October 20", None),
        ("due December 1", None),
        ("by October 20", date(2026, 10, 20)),
        ("by December 1, 2026", date(2026, 12, 1)),
        ("by year end", date(2026, 12, 31)),
    ],
)
def test_a_date_that_has_passed_is_not_due_next_time_round(wording, day):
    assert due(wording, WEDNESDAY) == day


def test_the_authors_offset_decides_what_today_is():
    late = datetime.fromisoformat("2026-12-31T23:30:00-08:00")
    assert resolve("tomorrow", late) == date(2027, 1, 1)
    assert resolve("January 5", late) == date(2027, 1, 5)


@pytest.mark.parametrize(
    ("sentence", "wording"),
    [
        ("Please send it by EOD tomorrow, thanks.", "by EOD tomorrow"),
        ("I'll write up the February 28 outage by Friday.", "by Friday"),
        ("It moves from Monday to Thursday.", "to Thursday"),
        ("Not today, it will be on Tuesday.", "on Tuesday"),
        ("Expect it early next week.", "early next week"),
        ("Kannst du das bis Freitag schicken?", "bis Freitag"),
        ("Please send the notes from Monday.", ""),
        ("Send me Tuesday's slides.", ""),
        ("Draft a lease effective March 9.", ""),
        ("We sat in the sun with 1/2 a cake, and option 3 may win.", ""),
        ("Forward it to the 3rd party.", ""),
        ("Guten Morgen, happy Friday!", ""),
    ],
)
def test_the_deadline_in_a_sentence_is_found(sentence, wording):
    assert find(sentence) == wording


@pytest.mark.parametrize(
    "typed",
    [
        *("2026-03-25", " 2026/3/25 ", "25 March 2026", "march 25, 2026", "Mar 25th 2026"),
        *("25.3.2026", "3/25/2026", "25/03/26", "25-Mar-2026", "Wednesday, 25 MARCH 2026"),
        *("25. März 2026", "2026年3月25日"),
    ],
)
def test_a_typed_date_is_read(typed):
    assert parse_date(typed) == date(2026, 3, 25)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("03/04/2026", "either way round"),
        ("2026-02-30", "day"),
        ("2026-13-01", "month"),
        ("Monday 25 March 2026", "not a Monday"),
        ("March 25", "not a full date"),
        ("", "not a full date"),
    ],
)
def test_a_bad_date_is_refused_with_its_cause(typed, cause):
    with pytest.raises(ValueError, match=cause):
        parse_date(typed)


@given(
    st.dates(date(1970, 1, 1), date(2099, 1, 1)), st.sampled_from(["%F", "%d %B %Y", "%d.%m.%Y"])
)
def test_any_date_survives_being_typed(day, form):
    assert parse_date(day.strftime(form.replace("%F", "%Y-%m-%d"))) == day


PIECES = (
    "by the next last end of week month Friday May 0 9 31st 99/99 2/29 9999-12-31 in days . ſat"
)


@given(st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3)), st.datetimes())
def test_any_text_gives_verbatim_wording_and_no_error(pieces, at):
    sentence = " ".join(pieces)
    assert find(sentence) in sentence
    assert isinstance(resolve(sentence, at), date | None)


@needs_data
def test_few_answers_differ_from_those_of_recognizers_text():
    agreed = []
    for line in (DATA / "sentences" / "dates.jsonl").read_text(encoding="utf-8").splitlines():
        case = json.loads(line)
        for span in case["results"]:
            day = resolve(span["text"], datetime.fromisoformat(case["reference"][:19]))
            if day and span["type"].endswith((".date", ".datetime")):
                agreed.append(str(day) in {value["value"][:10] for value in span["values"]})
    assert sum(agreed) >= 140
    assert sum(agreed) / len(agreed) >= 0.92
