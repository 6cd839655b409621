"""Finds the people whom the owner knows by name. A stranger can write under any name."""

from collections import defaultdict
from functools import cached_property

from msgspec.structs import replace

from openbrain.access.domains import firm_of
from openbrain.archive import Archive
from openbrain.config.settings import Owner
from openbrain.sources.item import Item, Person, Task
from openbrain.text.words import words


class KnownPeople:
    """The owner's contacts and colleagues. They are loaded when a name is first looked up."""

    def __init__(self, archive: Archive, owner: Owner) -> None:
        self._book, self._owner = archive.people, owner

    def by_full_name(self, name: str) -> list[Person]:
        spelt = words(name)
        return self._by_name.get(frozenset(spelt), []) if len(spelt) > 1 else []

    def with_assignees(self, item: Item) -> Item:
        """The item, with each to-do given to the known person whom it names."""
        if not any(task.named or task.other for task in item.tasks):
            return item
        return replace(item, tasks=tuple(map(self._assigned, item.tasks)))

    def _assigned(self, task: Task) -> Task:
        name = task.named or (task.other.name if task.other and not task.other.address else "")
        if not (fitting := self._by_name.get(frozenset(words(name))) if name else None):
            return task
        is_clear = len({person.address for person in fitting}) == 1
        person = fitting[0] if is_clear else Person(name=name)
        return replace(task, other=person, mine=task.mine and not task.named)

    @cached_property
    def _by_name(self) -> dict[frozenset[str], list[Person]]:
        """By the words of their full names, and by their first names."""
        firms = {firm_of(address.lower()) for address in self._owner.emails}
        contacts = {person.address for person in self._book.contacts()}
        known = defaultdict[frozenset[str], list[Person]](list)
        for person in self._book.named():
            is_known = person.address in contacts or firm_of(person.address) in firms
            spelt = words(person.name)
            if is_known and len(spelt) > 1 and not self._owner.has_address(person.address):
                known[frozenset(spelt)].append(person)
                if spelt[0] in person.address or spelt[-1] in person.address.partition("@")[0]:
                    known[frozenset(spelt[:1])].append(person)
        return known
