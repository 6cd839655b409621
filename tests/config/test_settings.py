"""Settings that several commands write at once."""

from concurrent.futures import ThreadPoolExecutor

from msgspec.structs import replace

from openbrain.actions import sources
from openbrain.config.settings import Private, load_settings, update_settings


def test_changes_made_at_the_same_time_all_stay(maya):
    def mark(label):
        update_settings(
            maya.home, lambda s: replace(s, private=Private(labels=(*s.private.labels, label)))
        )

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(mark, "abcdefgh"))
    assert sorted(load_settings(maya.home).private.labels) == list("abcdefgh")


def test_a_command_that_began_before_a_mark_does_not_undo_it(maya):
    with maya.open() as earlier:
        assert maya.cli("private", "--label", "Health").code == 0
        sources.add(earlier, "notes", {"path": str(maya.notes)})
        sources.edit(earlier, "mail", {}, paused=True)
    settings = load_settings(maya.home)
    assert settings.private.labels == ("Health",)
    assert [(s.name, s.paused) for s in settings.sources] == [("mail", True), ("notes", False)]


def test_a_slip_in_the_json_is_named_by_its_line(maya):
    maya.home.settings.write_text('{\n  "version": 1,\n  "owner": {"name": "Zoë",}\n}')
    assert "in line 3" in maya.cli("status").err
