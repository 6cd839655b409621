from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openbrain.errors import UsageError
from openbrain.sources import Genre, Item, Person, Skip, SourceError
from openbrain_connectors.calendar.events import Window
from openbrain_connectors.calendar.ics import IcsReader
from tests.connectors.contract import NOW, OWNER, Contract, MemorySecret, Rig, connect, sync
from tests.loopback import Reply, serve
from tests.services.calendar import TOMORROW, FakeCalendar, ics, vevent
from tests.services.oauth import TOKEN, Visitor, google_client_file
from tests.shared import DATA, needs_data

WEEKLY = "RRULE:FREQ=WEEKLY;COUNT=3"


@pytest.fixture
def read(tmp_path):
    """Saves a calendar and syncs it, keeping the cursor from call to call."""
    cursor = {}

    def run(*parts, data=None, days=0):
        (tmp_path / "Work.ICS").write_bytes(ics(*parts) if data is None else data)
        now = NOW + timedelta(days=days)
        return sync(
            connect("calendar", {"path": tmp_path}, now=now), cursor, NOW - timedelta(days=30)
        )

    return run


@pytest.fixture
def google():
    fake = FakeCalendar()
    with serve(fake) as server:
        fake.connect = lambda secret=TOKEN: connect("calendar", {"base_url": server.url}, secret)
        yield fake


def lines(items):
    return [item.events[0].text for item in items]


class TestFolder(Contract):
    @pytest.fixture
    def rig(self, tmp_path):
        folder = tmp_path / "calendars"
        folder.mkdir()

        def add(title):
            (folder / f"{title}.ics").write_bytes(ics(vevent(title, WEEKLY)))

        add("Stand-up")
        return Rig(
            lambda: connect("calendar", {"path": folder}),
            add,
            lambda: folder.rename(tmp_path / "gone"),
        )


class TestAddress(Contract):
    @pytest.fixture
    def rig(self):
        events = [vevent("Stand-up", WEEKLY)]
        with serve(lambda request: ics(*events) if events else Reply(status=404)) as server:
            options = {"url": f"{server.url}/private-1/basic.ics"}
            yield Rig(
                lambda: connect("calendar", options),
                lambda title: events.append(vevent(title)),
                events.clear,
            )


class TestGoogle(Contract):
    @pytest.fixture
    def rig(self, google):
        for title in "abc":
            google.add(title)
        return Rig(google.connect, google.add, google.revoke)


def test_an_event_gives_local_time_place_and_company(read):
    (item,) = read(
        vevent(
            "Review",
            "DURATION:PT90M",
            "LOCATION:Room 4\\nHarbour St",
            "DESCRIPTION:<p>Bring <b>figures</b></p>",
            "ORGANIZER;CN=Priya:MAILTO:Priya@fernway.example",
            "ATTENDEE:mailto:maya@fernway.example",
            "ATTENDEE;PARTSTAT=DECLINED:mailto:omar@fernway.example",
            "ATTENDEE;CUTYPE=ROOM:mailto:room4@fernway.example",
            start="DTSTART;TZID=America/Los_Angeles:20260311T170000",
        )
    )
    (event,) = item.events
    assert event.text == "Review, 2026-03-12 01:00-02:30, at Room 4 Harbour St"
    assert (event.day, item.genre, item.quoted) == (
        date(2026, 3, 12),
        Genre.RECORD,
        "Bring figures",
    )
    assert event.attendees == (Person("priya@fernway.example", "Priya"),)


@pytest.mark.parametrize(
    ("times", "when"),
    [
        ("DTSTART;VALUE=DATE:20260311", "2026-03-11, all day"),
        ("DTSTART;VALUE=DATE:20260311\r\nDTEND;VALUE=DATE:20260314", "2026-03-11 to 2026-03-13"),
        ("DTSTART:20260311T090000", "2026-03-11 09:00"),
        ("DTSTART;TZID=Eastern Standard Time:20260311T090000", "2026-03-11 14:00"),
        (
            'DTSTART;TZID="(UTC-05:00) Eastern Time (US & Canada)":20260311T090000',
            "2026-03-11 14:00",
        ),
        ('DTSTART;TZID="(GMT+10:00) Canberra, Sydney":20260311T120000', "2026-03-11 02:00"),
    ],
)
def test_spellings_of_time(read, times, when):
    assert lines(read(vevent("A", start=times))) == [f"A, {when}"]


@pytest.mark.parametrize(
    "save",
    [
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\r\n", b"\n"),
        lambda data: data.replace(b"\r\n", b"\r"),
        lambda data: b"\r\n" + data.replace(b"\r\n", b"\r\n\r\n"),
        lambda data: data.replace(b"\r\n", b" \r\n"),
        lambda data: data.replace(b"WE,", b"WE, "),
        lambda data: data + data,
    ],
)
def test_ways_of_saving_give_the_same_events(read, save):
    data = ics(vevent("Café", "RRULE:FREQ=WEEKLY;COUNT=2;BYDAY=WE,FR"))
    assert lines(read(data=save(data))) == ["Café, 2026-03-11 10:00", "Café, 2026-03-13 10:00"]


def test_each_file_has_its_own_custom_zone(read):
    for offset, hour in [("+0100", "09"), ("-0500", "15")]:
        rule = f"DTSTART:19700101T000000\nTZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}"
        zone = f"BEGIN:VTIMEZONE\nTZID:Custom\nBEGIN:STANDARD\n{rule}\nEND:STANDARD\nEND:VTIMEZONE"
        event = vevent("A", start="DTSTART;TZID=Custom:20260311T090000")
        assert lines(read(zone, event)) == [f"A, 2026-03-11 {hour}:00"]


def test_an_endless_series_is_bounded_and_the_window_moves_on(read):
    daily = vevent("Walk", "RRULE:FREQ=DAILY", start="DTSTART;TZID=Europe/Berlin:20200101T080000")
    first = lines(read(daily))
    assert (len(first), first[0], first[-1]) == (
        121,
        "Walk, 2026-02-08 08:00",
        "Walk, 2026-06-08 08:00",
    )
    assert read(daily) == []
    assert lines(read(daily, days=1)) == ["Walk, 2026-06-09 08:00"]


@pytest.mark.parametrize(
    ("change", "line", "cancelled"),
    [
        ("DTSTART:20260312T140000Z", "A, 2026-03-12 15:00", False),
        ("DTSTART:20260311T090000Z\r\nSTATUS:CANCELLED", "Cancelled: A, 2026-03-11 10:00", True),
        (
            "DTSTART:20260311T090000Z\r\nATTENDEE;PARTSTAT=DECLINED:mailto:MAYA@fernway.example",
            "Declined: A, 2026-03-11 10:00",
            True,
        ),
    ],
)
@pytest.mark.parametrize("repeats", [False, True])
def test_a_changed_event_keeps_its_key(read, change, line, cancelled, repeats):
    series = [vevent("A", WEEKLY)] * repeats
    slot = ["RECURRENCE-ID;TZID=Europe/Berlin:20260311T100000"] * repeats
    before = read(*series or [vevent("A")])[0]
    (after,) = read(*series, vevent("A", *slot, start=change))
    assert (after.key, after.events[0].key) == (before.key, before.events[0].key)
    assert (after.events[0].text, after.events[0].cancelled) == (line, cancelled)


def test_only_an_upcoming_event_is_cancelled_by_its_absence(read):
    before = read(vevent("A", WEEKLY), vevent("Past", start="DTSTART:20260308T090000Z"))
    (gone,) = read(vevent("A", WEEKLY, "EXDATE:20260318T090000Z"))
    assert (gone.events[0].key, gone.events[0].cancelled) == (before[1].events[0].key, True)
    assert lines(read(vevent("A", WEEKLY))) == ["A, 2026-03-18 10:00"]


@pytest.mark.parametrize(
    "data", [b"", b"<html>", ics(vevent("A"))[:-30], ics(vevent("A", start="DTSTART:soon"))]
)
def test_a_damaged_file_is_reported_once_and_cancels_nothing(read, data, tmp_path):
    (tmp_path / "home.ics").write_bytes(ics(vevent("B")))
    read(vevent("A"))
    assert [type(each) for each in read(data=data)] == [Skip]
    assert read(data=data) == []
    assert read(vevent("A")) == []


@pytest.mark.parametrize("data", [b"", b"<html>", ics(vevent("A"))[:-30]])
def test_a_calendar_whose_every_file_is_damaged_fails_until_it_is_mended(read, data):
    read(vevent("A"))
    for _ in range(2):
        with pytest.raises(SourceError, match=r"now has none.*Work\.ICS"):
            read(data=data)
    assert read(vevent("A")) == []


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (vevent("Bad", "RRULE:FREQ=SECONDLY"), "48 times a day"),
        (vevent("Bad", "RRULE:FREQ=DAILY;INTERVAL=0"), "48 times a day"),
        (vevent("Bad", start="DTSTART;TZID=Mars:20260311T090000"), "'Mars' is unknown"),
        (vevent("Bad", start="LOCATION:Nowhere"), "no start"),
    ],
)
def test_a_bad_event_is_skipped_alone(read, bad, cause):
    good, skip = read(bad, vevent("Good"))
    assert good.title == "Good"
    assert cause in skip.reason


def test_a_private_address_can_be_the_secret_and_stays_out_of_errors():
    replies = [Reply(status=403), b"<html>", ics(vevent("A"))]
    with serve(lambda request: replies.pop()) as server:
        secret = MemorySecret()
        connect("calendar", {}, secret).sign_in(Visitor("webcal://calendar.example/private-1.ics"))
        calendar = connect("calendar", {"base_url": server.url}, secret)
        assert "private-1" not in str(sync(calendar, {}))
        assert server.requests[0].path == "/private-1.ics"
        for _ in range(2):
            with pytest.raises(SourceError, match="source auth mine") as failure:
                calendar.test()
            assert "private-1" not in str(failure.value)


def test_one_source_is_one_calendar_place():
    with pytest.raises(UsageError, match="only one"):
        connect("calendar", {"path": "a.ics", "url": "b"})


def test_google_events_that_move_or_end_keep_their_keys(google, tmp_path):
    cursor, secret = {}, MemorySecret()
    google.connect(secret).sign_in(Visitor("", str(google_client_file(tmp_path))))
    assert google.consent["scope"].endswith("/calendar.readonly")
    moved = google.add("Moved", originalStartTime={"dateTime": TOMORROW.isoformat()})
    declined, deleted = google.add("Party"), google.add("Deleted")
    google.add("Home", eventType="workingLocation")
    before = sync(google.connect(secret), cursor)
    moved.update(start={"date": "2026-03-13"}, end={"date": "2026-03-14"})
    declined["attendees"] = [
        {"email": "m@other.example", "self": True, "responseStatus": "declined"}
    ]
    deleted["status"] = "cancelled"
    after = sync(google.connect(secret), cursor)
    assert [item.events[0].key for item in after] == [item.events[0].key for item in before]
    assert lines(after) == [
        "Moved, 2026-03-13, all day",
        "Declined: Party, 2026-03-11 10:00-11:00",
        "The event on 2026-03-11 is no longer on the calendar",
    ]


NAMES = (
    "DTSTART DTEND DURATION RRULE RDATE EXDATE RECURRENCE-ID ATTENDEE ORGANIZER SEQUENCE UID END"
)
VALUES = [
    "20260312",
    "20260312T100000Z",
    "99991231T235959Z",
    "P1D",
    "FREQ=WEEKLY",
    "120000",
    "20260312T100000Z/PT1H",
]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(NAMES.split()),
            st.sampled_from(["", ";VALUE=DATE", ";VALUE=TEXT", ";TZID=Asia/Tokyo", ";CN=a,b"]),
            st.sampled_from(VALUES) | st.text(max_size=8),
        ),
        max_size=4,
    )
)
def test_any_event_is_read_or_skipped(properties):
    odd = vevent("Odd", *(f"{name}{given}:{value}" for name, given, value in properties))
    reader = IcsReader("a.ics", OWNER, Window(NOW, NOW + timedelta(days=9)))
    for found in reader.read(ics(odd)):
        if hasattr(found, "skip"):
            assert found.skip.reason
        else:
            item = found.item(OWNER, NOW)
            assert item.events[0].text in item.text.splitlines()


@needs_data
def test_outside_files_are_read_or_skipped_with_a_cause():
    folder = DATA / "formats/ical"
    now = NOW.replace(year=2020, month=10)
    found = sync(connect("calendar", {"path": folder}, now=now), {}, now - timedelta(days=60))
    assert sorted(
        each.where.split("/")[-1].split(".ics")[0] for each in found if isinstance(each, Skip)
    ) == [
        "bad_rrule_missing_until_event",
        "issue_97_simple_journal",
        "issue_97_simple_todo",
        "issue_97_todo_nodtstart",
        "ms_timezones",
    ]
    outlook = [each for each in found if isinstance(each, Item) and "Office-2012" in each.path]
    assert "2020-10-28 03:30-05:00" in outlook[0].text


EVENING = "DTSTART;TZID=Europe/Berlin:20260311T190000"


@pytest.mark.parametrize(
    ("start", "rule", "last"),
    [
        (EVENING, "RRULE:FREQ=WEEKLY;UNTIL=20260318", "2026-03-18 19:00"),
        (EVENING, "RRULE:FREQ=WEEKLY;UNTIL=20260317", "2026-03-11 19:00"),
        (EVENING, "RDATE;VALUE=DATE:20260318", "2026-03-18 19:00"),
        (
            "DTSTART;TZID=America/Denver:20260311T090000",
            "RRULE:FREQ=WEEKLY;UNTIL=20260318T090000",
            "2026-03-18 16:00",
        ),
        (
            "DTSTART;VALUE=DATE:20260311",
            "RRULE:FREQ=WEEKLY;UNTIL=20260317T230000Z",
            "2026-03-18, all day",
        ),
        (
            "DTSTART;TZID=Asia/Tokyo:20260311T000000",
            "DTEND;TZID=Asia/Tokyo:20260312T000000\r\nX-MICROSOFT-CDO-ALLDAYEVENT:TRUE",
            "2026-03-11, all day",
        ),
    ],
)
def test_a_day_that_stands_for_a_time_is_on_the_events_clock(read, start, rule, last):
    assert max(lines(read(vevent("Choir", rule, start=start)))) == f"Choir, {last}"


def test_an_occurrence_that_is_named_by_its_day_moves(read):
    series = vevent("Choir", "RRULE:FREQ=WEEKLY;COUNT=2", start=EVENING)
    moved = vevent("Choir", "RECURRENCE-ID;VALUE=DATE:20260318", start="DTSTART:20260319T090000Z")
    found = sorted(lines(read(series, moved)))
    assert found == ["Choir, 2026-03-11 19:00", "Choir, 2026-03-19 10:00"]


@pytest.mark.parametrize(
    ("title", "cancelled"),
    [
        ("Canceled: Choir", True),
        ("Abgesagt: Choir", True),
        ("Annulé : Choir", True),
        ("취소됨: Choir", True),
        ("[CANCELLED] Choir", True),
        ("Declined: Choir", True),
        ("Cancelled orders review", False),
    ],
)
def test_outlook_cancels_in_the_title(read, title, cancelled):
    [item] = read(vevent(title, "STATUS:CONFIRMED"))
    assert (item.events[0].cancelled, item.title) == (cancelled, "Choir" if cancelled else title)


@pytest.mark.parametrize(
    ("zone", "time"),
    [
        ("GMT+0900", "01:00"),
        ('"UTC-05:00"', "15:00"),
        ('"tzone://Microsoft/Utc"', "10:00"),
        ("Eastern Time", "14:00"),
    ],
)
def test_a_zone_that_is_only_an_offset_or_a_common_name(read, zone, time):
    event = vevent("Choir", "EXDATE:", "SEQUENCE:", start=f"DTSTART;TZID={zone}:20260311T090000")
    assert lines(read(event)) == [f"Choir, 2026-03-11 {time}"]


@pytest.mark.parametrize(("title", "codec"), [("Müllabfuhr", "cp1252"), ("주간 회의", "cp949")])
def test_a_calendar_that_windows_saved_in_its_own_charset(read, title, codec):
    [item] = read(data=ics(vevent(title)).decode().encode(codec))
    assert item.title == title
