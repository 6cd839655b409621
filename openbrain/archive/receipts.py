"""What is shown beside cited items: who took part, and what the checker refused."""

import json
from collections.abc import Iterable, Iterator

from openbrain.archive.database import Database


def refusal_reasons(db: Database, item: int, limit: int = 3) -> list[str]:
    """Why the checker kept this item, or something drawn from it, out of the wiki."""
    return db.column("SELECT DISTINCT reason FROM refusals WHERE item = ? LIMIT ?", item, limit)


def headings(db: Database, refs: Iterable[str]) -> Iterator[tuple[str, str, list[str]]]:
    """The ref, title and addresses of each stored item, without decoding its text."""
    sql = """SELECT ref, title, (SELECT json_group_array(address) FROM parties WHERE item = id)
             FROM items WHERE ref IN (SELECT value FROM json_each(?))"""
    for ref, title, addresses in db.execute(sql, json.dumps(list(refs))):
        yield ref, title or "", json.loads(addresses)
