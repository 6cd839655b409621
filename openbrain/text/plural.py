"""Numbers with their nouns."""


def count(number: int, noun: str) -> str:
    """`1 page`, `1,200 pages`, `2 entries`."""
    plural = f"{noun[:-1]}ies" if noun.endswith(("ry", "ly")) else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"
