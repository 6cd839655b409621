"""The people in the archive: everyone an item names, and those the owner has written to."""

from datetime import datetime

from openbrain.archive.database import Database
from openbrain.sources.item import Genre, Item, Origin, Person


class AddressBook:
    def __init__(self, db: Database) -> None:
        self._db = db

    def contacts(self) -> list[Person]:
        """List everyone the owner has written to."""
        return [Person(*row) for row in self._db.execute("SELECT address, name FROM contacts")]

    def named(self) -> list[Person]:
        """List each name that an address has been given."""
        sql = "SELECT address, name FROM people WHERE address != '' AND name != ''"
        return [Person(*row) for row in self._db.execute(sql)]

    def addresses(self) -> list[str]:
        return self._db.column("SELECT DISTINCT address FROM people")

    def is_contact(self, address: str) -> bool:
        return bool(self._db.value("SELECT 1 FROM contacts WHERE address = ?", address))

    def times_written_to(self, address: str, since: datetime) -> int:
        sql = """SELECT count(*) FROM items WHERE origin = 'owner' AND at >= ? AND current
                 AND id IN (SELECT item FROM parties WHERE address = ? AND role = 'to')"""
        return int(self._db.value(sql, since.timestamp(), address))

    def in_latest_mail(self, most: int) -> tuple[int, list[tuple[str, int, int]]]:
        """Count the mails stored last, and by address those it is in and wrote, most first."""
        latest = """SELECT id FROM items WHERE genre = 'message' AND current
                    AND substr(ref, 1, 5) = 'mail:' ORDER BY id DESC LIMIT ?"""
        named = self._db.execute(
            f"""SELECT address, count(DISTINCT item) AS mails, total(role = 'author') FROM parties
                WHERE item IN ({latest}) GROUP BY address ORDER BY mails DESC, 3, address""",
            most,
        )
        rows = [(address, mails, int(sent)) for address, mails, sent in named]
        return len(self._db.column(latest, most)), rows

    def at_domain(self, domain: str) -> list[Person]:
        sql = "SELECT DISTINCT address FROM people WHERE substr(address, -length(?1)) = ?1"
        return [Person(address) for address in self._db.column(sql, f"@{domain}")]

    def add_contacts(self, item: Item) -> None:
        """Record the recipients, if the item is a message that the owner sent."""
        if item.origin is Origin.OWNER and item.genre is Genre.MESSAGE:
            self._db.connection.executemany(
                "INSERT INTO contacts VALUES (?, ?)"
                " ON CONFLICT DO UPDATE SET name = excluded.name WHERE name = ''",
                [(to.address, to.name) for to in (*item.to, *item.cc) if to.address],
            )

    def remove_contact(self, address: str) -> None:
        self._db.execute("DELETE FROM contacts WHERE address = ?", address)

    def clear_name(self, address: str) -> None:
        self._db.execute("UPDATE contacts SET name = '' WHERE address = ?", address)

    def remove_unused_contacts(self) -> None:
        """Remove the contacts that no item names any longer."""
        self._db.execute("DELETE FROM contacts WHERE address NOT IN (SELECT address FROM people)")
