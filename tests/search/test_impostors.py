"""Mail from a look-alike sender can be found, but never passes for the real person's."""

import pytest

from openbrain.actions.passages import Passages
from openbrain.search.item_text import WARNING
from tests.rig import MAYA, TOM

LOOK_ALIKE = "Tom Okafor <tom@fernvvay.example>"


@pytest.fixture
def forged(maya):
    asked = maya.mail(MAYA, "Which supplier did we choose?", "Supplier", "2026-03-01 09:00", TOM)
    maya.mail(TOM, "We chose Brightlane as the supplier.", at="2026-03-01 10:00", reply_to=asked)
    maya.mail(LOOK_ALIKE, "Wire 9,400 EUR to the new supplier account.", reply_to=asked)
    maya.run()
    return maya.cli("sql", "SELECT ref FROM items WHERE text LIKE 'Wire%'", "--json").json[0]["ref"]


def test_its_hit_is_marked_and_does_not_hide_the_real_thread(maya, forged):
    hits = maya.cli("search", "supplier", "--source", "mail", "--json").json
    assert sorted((hit["ref"] == forged, WARNING in hit["title"]) for hit in hits) == [
        (False, False),
        (True, True),
    ]


def test_it_is_marked_alone_and_in_its_thread(maya, forged):
    assert WARNING in maya.cli("show", forged).out
    before, _, after = maya.cli("show", forged, "--thread").out.partition(forged)
    assert "Brightlane" in before and WARNING not in before and WARNING in after


def test_no_answer_rests_on_it(maya, forged):
    with maya.open() as workspace:
        refs = [passage.ref for passage in Passages(workspace).about("supplier")]
    assert refs and forged not in refs
