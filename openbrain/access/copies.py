"""A mark covers the same words elsewhere: in a forward, or in a file that has moved."""

from collections.abc import Iterable

from openbrain.archive import Archive
from openbrain.archive.items import Stored, identity_of
from openbrain.sources.item import MEETING, Item, meeting_key
from openbrain.wiki.forgotten import content_of
from openbrain.wiki.recognise import Openings, meeting_names

SHORTEST_MAIL = 8
"""Words. Anybody may write "Sounds good to me"."""


class Copies:
    def __init__(self, archive: Archive, identities: Iterable[str]) -> None:
        """`identities` are those of the marked items."""
        self._items = archive.items
        self._openings, self._names = Openings(), set[str]()
        self._meetings: dict[str, list[str]] = {}
        for identity in identities:
            for stored in self._items.history(identity):
                if stored.item.kind == "mail" and len(stored.item.text.split()) >= SHORTEST_MAIL:
                    self._openings.add(stored.item.text)
                self._names.update([content_of(stored.item), *self._of_meeting(stored.item)])
        self._names.discard("")

    def cover(self, stored: Stored) -> bool:
        item = stored.item
        if item.kind == "mail" or not self._names:
            return self._openings.occur_in(item.quoted)
        if item.kind == MEETING:
            return not self._names.isdisjoint(self._of_meeting(item))
        versions = self._items.history(identity_of(item.kind, item.key))
        return any(content_of(version.item) in self._names for version in versions)

    def _of_meeting(self, item: Item) -> list[str]:
        if (key := meeting_key(item)) not in self._meetings:
            self._meetings[key] = meeting_names(part.item for part in self._items.of_meeting(item))
        return self._meetings[key]
