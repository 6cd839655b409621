"""Themes: what the owner reads, where it meets what they work on."""

import numpy as np
import pytest

from openbrain.access.audience import PUBLIC
from openbrain.config.settings import Private, Search
from openbrain.search.reading import Library
from tests.rig import MAYA, PRIYA, TOM
from tests.views.furnish import region


def newsletter(maya, sender, subject, text):
    maya.mail(f"news@{sender}.example", text, subject, List_Unsubscribe="<mailto:u@x.example>")


@pytest.fixture
def reader(maya):
    newsletter(maya, "one", "Vector databases compared", "Embeddings, recall and HNSW indexes.")
    newsletter(maya, "two", "Why vector databases stall", "HNSW indexes of embeddings need memory.")
    for sender in ("three", "four"):
        newsletter(maya, sender, f"Sourdough starters, part {sender}", "Flour, rye and patience.")
    for number in range(3):
        newsletter(maya, "five", f"Parking permit {number}", "Garage level and permit sticker.")
    maya.mail(MAYA, "Which garage level is my permit sticker for?", "Parking permit", to=PRIYA)
    return maya


def themes(maya):
    lines = region(maya, "themes.md", "themes").splitlines()
    return {line.split("**")[1]: line for line in lines if line.startswith("- ")}


def test_a_theme_needs_several_writers_and_something_of_the_owners(reader):
    reader.run()
    assert themes(reader) == {}
    reader.mail(MAYA, "Our embeddings outgrew the HNSW indexes.", "Search memory", to=TOM)
    reader.run()
    [(name, line)] = themes(reader).items()
    assert name == "Vector databases" and 'bears on your conversation "Search memory"' in line
    assert region(reader, "themes.md", "themes").count("  - 2026-03-02, mail: ") == 2


def test_vectors_join_texts_that_share_no_word(reader, monkeypatch):
    def openings(workspace, refs):
        titles = {ref: workspace.archive.items.get(ref).item.title for ref in refs}
        axes = {
            ref: 0 if "ector" in t or "Similar" in t else n
            for n, (ref, t) in enumerate(titles.items(), 1)
        }
        return {ref: np.eye(len(refs) + 1)[axis] for ref, axis in axes.items()}

    monkeypatch.setattr("openbrain.search.meanings.openings", openings)
    reader.configure(search=Search())
    reader.mail(MAYA, "Finding look-alike tickets is slow.", "Similar tickets", to=TOM)
    reader.run()
    assert list(themes(reader)) == ["Vector databases"]


def test_one_that_rests_on_private_work_is_hidden_and_a_deleted_one_stays_away(reader):
    reader.mail(MAYA, "Our embeddings outgrew the HNSW indexes.", "Search memory", to=TOM)
    reader.run()
    reader.configure(private=Private(people=("tom@fernway.example",)))
    with reader.open() as workspace:
        assert "ector" not in Library(workspace, PUBLIC).read("themes.md").text
    reader.edit(themes(reader)["Vector databases"] + "\n", "", "themes.md")
    newsletter(reader, "six", "Vector databases again", "HNSW indexes and embeddings.")
    reader.run()
    assert "ector" not in reader.page("themes.md")
