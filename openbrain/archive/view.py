"""The `items` view that `openbrain sql` offers. Its columns are public: see docs/search.md."""

import sqlite3
from pathlib import Path

_ITEMS = """
    CREATE TEMP VIEW items AS SELECT
        ref,
        kind,
        (SELECT group_concat(source) FROM archive.sightings WHERE item = id) AS source,
        written AS at,
        (SELECT address FROM archive.parties WHERE item = id AND role = 'author') AS author,
        (SELECT nullif(name, '') FROM archive.roles JOIN archive.people USING (person)
            WHERE item = id AND role = 'author') AS author_name,
        (SELECT group_concat(address) FROM archive.parties WHERE item = id AND role = 'to')
            AS recipients,
        nullif(title, '') AS title,
        text,
        nullif(url, '') AS url,
        nullif(path, '') AS path,
        genre,
        thread
    FROM archive.items WHERE current AND NOT trashed"""


def attach_items(db: sqlite3.Connection, archive: Path) -> None:
    """Add the view to another database, through which the archive can only be read."""
    db.execute("ATTACH ? AS archive", [f"{archive.absolute().as_uri()}?mode=ro"])
    db.execute(_ITEMS)
