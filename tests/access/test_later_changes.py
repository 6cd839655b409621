"""What changes at a source after it was read: labels, tags, deletions and exclusions."""

import os

import pytest

from openbrain.access.audience import OWNER, PUBLIC
from openbrain.actions.search import search
from tests.rig import MAYA, TOM

DOCTOR = "Ilse Varga <varga@mail.clinic.example>"


def found(maya, word, audience=PUBLIC):
    with maya.open() as workspace:
        return any(word in hit.snippet for hit in search(workspace, word, audience))


@pytest.mark.parametrize("keeps_a_copy", [False, True])
@pytest.mark.parametrize("how", ["private --label health", "source edit mail --exclude health"])
def test_mail_that_is_filed_later_is_covered(maya, how, keeps_a_copy):
    maya.mail(TOM, "The zebrafish picture is ready.")
    maya.mail(TOM, "Lunch is at noon.", "Lunch")
    maya.cli(*how.split())
    maya.run()
    assert found(maya, "zebrafish")

    inbox, filed = maya.mailbox / "inbox/1.eml", maya.mailbox / "Health/Scans/1.eml"
    filed.parent.mkdir(parents=True)
    filed.write_bytes(inbox.read_bytes())
    maya.run()
    os.utime(inbox, (1, 1)) if keeps_a_copy else inbox.unlink()
    maya.run()

    assert not found(maya, "zebrafish")
    assert found(maya, "Lunch")


def test_a_tag_hides_a_note_for_as_long_as_it_stands(maya):
    maya.cli("private", "--label", "health")
    for day, (tags, shown) in enumerate([("a", True), ("a, health/mind", False), ("a", True)], 1):
        maya.note("a.md", f"---\ntags: [{tags}]\n---\nLike a narwhal.\n", f"2026-03-02 0{day}:00")
        maya.run()
        assert found(maya, "narwhal") == shown


def test_what_an_excluded_sender_wrote_is_not_stored_when_it_is_quoted(maya):
    maya.cli("source", "edit", "mail", "--exclude", "clinic.example")
    quote = f"On Mon, 2 Mar 2026 at 10:00, {DOCTOR} wrote:\n> It shows a zebrafish."
    maya.mail(DOCTOR, "It shows a zebrafish.")
    maya.mail(MAYA, f"Thank you, see you then.\n\n{quote}", to=DOCTOR)
    maya.mail(MAYA, f"Look at this.\n\n{quote}", "Fwd: Picture", to=TOM)
    maya.mail(MAYA, f"Good.\n\nOn Mon, 2 Mar 2026 at 10:00, {TOM} wrote:\n> A quokka!", to=TOM)
    maya.run()
    assert not found(maya, "zebrafish", OWNER)
    assert found(maya, "quokka", OWNER) and found(maya, "see you", OWNER)


def test_a_deleted_note_is_not_offered_until_it_is_back(maya):
    text = "- [ ] Fetch the key from behind the quokka\n"
    maya.note("key.md", text)
    maya.note("other.md", "The painting needs a frame.")
    maya.run()
    assert "quokka" in maya.cli("context").out

    (maya.notes / "key.md").unlink()
    maya.run()
    assert not found(maya, "quokka") and "quokka" not in maya.cli("context").out
    assert found(maya, "frame") and "quokka" in maya.page()

    for name in ("renamed.md", "key.md"):
        maya.note(name, text)
        maya.run()
        assert maya.brain.recall("quokka", source="notes")[0].path.endswith(name)
        assert "quokka" in maya.cli("context").out
        (maya.notes / name).unlink()
