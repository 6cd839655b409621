"""Search queries proposed from the brief. They leave the machine, so the owner approves each."""

import re

from openbrain.text.clean import one_line
from openbrain.text.redact import redact
from openbrain.text.words import STOP_WORDS

MOST = 12
LONGEST_WORDS = 6

_PRIVATE_PART = re.compile(r"who i am|about me|ignore", re.IGNORECASE)


def proposed(brief: str) -> list[str]:
    """The short phrases of the brief, apart from who the owner is and what is to be ignored."""
    found: dict[str, str] = {}
    skipping = False
    for line in map(one_line, brief.splitlines()):
        if line.startswith("#"):
            skipping = bool(_PRIVATE_PART.search(line))
        elif not skipping:
            for phrase in re.split(r"[,;:!?]|\.(?: |$)| and | or ", redact(line)):
                if query := _query(phrase):
                    found.setdefault(query.casefold(), query)
    return list(found.values())[:MOST]


def _query(phrase: str) -> str:
    words = [word for raw in phrase.split() if (word := raw.strip('-*_`"“”()•'))]
    while words and words[0].lower() in STOP_WORDS:
        del words[0]
    query = " ".join(words)
    personal = re.search(r"[@\[/]|\d{5}|^\d+$", query)
    return "" if personal or len(words) > LONGEST_WORDS else query
