"""Who is who in a workspace, and which of them is the owner."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from openbrain.sources import Context, Person, as_person

User = Mapping[str, Any]


class NotionPeople:
    """Turns user ids into people, with their mail address where Notion tells it."""

    def __init__(
        self, context: Context, me: User, listed: Iterable[User], look_up: Callable[[str], User]
    ) -> None:
        """`me` is the user who signed in. `look_up` gives an empty user for a hidden one."""
        self._owner = context.owner
        self._look_up = look_up
        self.owner = as_person(self._owner)
        self._known = {me["id"]: self.owner} if "id" in me else {}
        match me:
            case {"bot": {"owner": {"user": {"id": maker}}}}:
                self._known[maker] = self.owner
        for user in listed:
            self.learn(user)

    def learn(self, user: User) -> Person:
        """The person behind a user object, which may hold no more than an id."""
        if user["id"] not in self._known:
            fuller = user if _address(user) else {**user, **self._look_up(user["id"])}
            address = _address(fuller) or f"notion:{user['id']}"
            self._known[user["id"]] = (
                self.owner
                if self._owner.has_address(address)
                else Person(address, fuller.get("name") or "")
            )
        return self._known[user["id"]]

    def seems_owner(self, person: Person | None) -> bool:
        """A name will do where Notion hides the address: for a to-do, never for trust."""
        if person and person.address.startswith("notion:"):
            return person.name.casefold() == self.owner.name.casefold()
        return person == self.owner

    def called(self, name: str) -> Person | None:
        """The one known person with this full name or first name."""
        wanted = name.casefold()
        matches = {
            self.owner if self.seems_owner(person) else person
            for person in (self.owner, *self._known.values())
            if wanted in (person.name.casefold(), person.name.casefold().partition(" ")[0])
        }
        return matches.pop() if len(matches) == 1 else None


def _address(user: User) -> str:
    return str((user.get("person") or user).get("email") or "").lower()
