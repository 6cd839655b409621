"""A meeting is stored turn by turn, and searched as one text."""

OFFSITE = """# Offsite

The venue came up again.

Maya Lind: Have you looked at a venue?
Tom Okafor: Yes, I have seen one.
Maya Lind: And do you know about the catering?
Tom Okafor: I think that it is included.
"""


def test_a_meeting_is_one_hit_and_has_the_words_of_all_its_turns(maya):
    maya.note("offsite.md", OFFSITE, at="2026-03-01 12:00")
    maya.note("venue.md", "Paint the venue.")
    maya.note("catering.md", "Cancel the catering.")
    maya.run()
    hits = maya.cli("search", "venue catering", "--source", "notes", "--json").json
    files = [hit["path"].rpartition("/")[2] for hit in hits]
    assert (files[0], len(files)) == ("offsite.md", 3)
