"""Facts that hold for a time, and the plans that real mail holds."""

import pytest

from openbrain.text.changes import replaces
from tests.rig import MAYA, PRIYA, TOM

ITINERARY = """\
Here you go.

-----Original Message-----
From: Desk <desk@agency.example>
Subject: Itinerary

                                          AGENT AB/CD BOOKING REF Q7XK2P
                                          {traveller}
SERVICE               DATE  FROM           TO             DEPART  ARRIVE
NORTHERN AIR          09MAR BERLIN         OSLO           220P    405P
HOTEL                 09MAR FJORD INN
"""


@pytest.mark.parametrize(
    ("new", "old", "replaced"),
    [
        ("The rent is now $1,985", "The rent is $1,900", True),
        ("The Atlas launch moved from 4 May to 8 June", "The Atlas launch is on 4 May", True),
        ("The Atlas launch is on May 4th", "The Atlas launch is on 4 May", False),
        ("The Borealis launch is on 8 June", "The Atlas launch is on 4 May", False),
        ("The Atlas launch party is on 8 June in the hall", "Atlas launches on 4 May", False),
        ("The rent is not $1,985", "The rent is $1,900", False),
        ("The price is $5", "The price is $7", False),
    ],
)
def test_what_replaces_what(new, old, replaced):
    assert replaces(new, old) is replaced


def facts(maya):
    rows = maya.cli("sql", "SELECT text, until FROM facts ORDER BY day", "--json").json
    return [tuple(row.values()) for row in rows]


def test_a_new_date_ends_the_old_fact_and_as_of_finds_it(maya):
    maya.mail(TOM, "The Atlas launch is on 4 May.", "Atlas dates")
    maya.run()
    maya.at("2026-03-06")
    maya.mail(PRIYA, "The Atlas launch has moved to 8 June.", "Calendar", "2026-03-05 09:00")
    maya.run()
    assert facts(maya) == [
        ("The Atlas launch is on 4 May", "2026-03-05"),
        ("The Atlas launch has moved to 8 June", None),
    ]
    then = maya.cli("search", "Atlas launch", "--as-of", "2026-03-04").out
    assert "4 May" in then and "8 June" not in then


def test_nobody_else_ends_what_the_owner_said(maya):
    maya.mail(MAYA, "The Atlas launch is on 4 May.", "Atlas dates", "2026-03-01 09:00")
    maya.mail(PRIYA, "The Atlas launch has moved to 8 June.", "Atlas dates")
    maya.run()
    assert [until for _, until in facts(maya)] == [None, None]


def test_logistics_come_from_itineraries_dues_and_the_owners_own_plans(maya):
    maya.mail(PRIYA, ITINERARY.format(traveller="LIND/MAYA MS"), "Fwd: Itinerary")
    maya.mail(PRIYA, ITINERARY.format(traveller="OKAFOR/TOM").replace("OSLO", "ROME"), "Fwd: Tom's")
    maya.mail(TOM, "Gym payment due Friday, March 13\n\nAmount due: $48.00", "Gym dues")
    maya.mail(MAYA, "I have a dentist appointment on Thursday, so start without me.", "Standup")
    maya.mail(MAYA, "If it snows, I'll be out of the office on Friday.", "Weather")
    maya.mail(MAYA, "I'll be out of ideas by Wednesday.", "Ideas")
    maya.run()
    lines = [line for line in maya.page("personal-logistics.md").splitlines() if line[:2] == "- "]
    assert [line.split(" · ")[0] for line in lines if "Fjord" not in line] == [
        "- I have a dentist appointment on Thursday",
        "- Flight Berlin to Oslo, Northern Air, 2026-03-09 14:20, reference Q7XK2P",
        "- Tom Okafor: Gym dues, $48.00",
    ]
    assert len(lines) == 4
