"""A wrong address at `init` is noticed."""

from openbrain.config.settings import Owner
from tests.rig import MAYA, PRIYA, TOM


def test_the_address_that_the_mail_is_to_and_from_is_offered_and_mends_the_wiki(maya):
    maya.configure(owner=Owner(name="M L", emails=("m@typo.example",), timezone="Europe/Berlin"))
    maya.mail(MAYA, "I will send you the headcount plan by Friday.")
    for number in range(5):
        maya.mail(TOM if number % 2 else PRIYA, f"Note {number}.", f"Note {number}")
    offer = "`openbrain address maya@fernway.example`"
    assert offer in maya.cli("run").out and maya.brain.commitments() == []
    assert offer in maya.cli("today").out and offer in maya.page("today.md")
    assert maya.cli("status").code == 1
    assert maya.cli("address", "nonsense").code == 2
    assert maya.cli("address", "Maya@fernway.example").code == 0
    assert [c.direction for c in maya.brain.commitments()] == ["i_owe"]
    assert maya.brain.status().health.lines == ()


def test_a_busy_list_is_not_taken_for_the_owner(maya):
    maya.mail(PRIYA, "Hello.")
    for number in range(30):
        maya.mail(f"p{number}@x.example", f"Post {number}.", f"Post {number}", to="dev@x.example")
    maya.run()
    assert maya.brain.status().ok
