"""Fuzz the parsers that we wrote, looking for a crash or for time that outgrows the input.

    python -m benchmarks.parsers

Each trial repeats a seeded mix of the parser's own tokens, since that is what makes a regular
expression backtrack. Sixteen times the text should take about sixteen times as long.
"""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

from openbrain.config.settings import Owner
from openbrain.errors import OpenBrainError
from openbrain.schedule import cron
from openbrain.sources.mail import parse_message
from openbrain.text import deadlines, sentences
from openbrain.text.redact import redact
from openbrain.wiki.page import WikiPage

TRIALS, SMALL, FACTOR = 150, 1200, 16
NOISE = 0.0002
"""Seconds below which a time says nothing about growth."""
NOW = datetime(2026, 3, 2, tzinfo=UTC)
HEADERS = b"From: a@x.example\nDate: Mon, 2 Mar 2026 09:00:00 +0000\n\n"

Parser = Callable[[str], object]
PARSERS: dict[str, tuple[Parser, str]] = {
    "wiki pages": (
        lambda text: WikiPage("commitments.md", f"- [ ] {text}").entries,
        '\n|\n  - 2026-03-02, |: "|" `|`| · |due |asked by |[|](|)| (|@|^c-| |~|```|\n### |\n- ',
    ),
    "deadline wording": (
        lambda text: (deadlines.find(text), deadlines.resolve(text, NOW)),
        "by |the |next |end of |Friday|March |9|/|.|, | |week|th|2026|-|in ",
    ),
    "quoted history": (
        lambda text: parse_message(
            HEADERS + text.encode(), owner=Owner(name="M"), sent=None, where=""
        ),
        "\n|> |On |wrote:|From: |Sent: |To: |-----|-- |_| |<a@b>|, |Thanks|2026|Original Message",
    ),
    "cron": (cron.parse, "*|/|,|-|1| |mon|am|:|every |at "),
    "sentences": (sentences.split, '. |Mr|\n| |A|?|-|1.|e.g.|(|"|。'),
    "secrets": (
        redact,
        "password |is |:|=|://|@|/|reset|token|a|1| |-----BEGIN PRIVATE KEY-----|code ",
    ),
}


def seconds(parser: Parser, text: str) -> float:
    start = time.process_time()
    with suppress(OpenBrainError):
        parser(text)
    return time.process_time() - start


def growth(parser: Parser, unit: str) -> float:
    small = unit * (SMALL // len(unit))
    large = min(seconds(parser, f"{small * FACTOR}`") for _ in range(2))
    if large < NOISE:
        return 0
    return large / min(seconds(parser, f"{small}`") for _ in range(3))


if __name__ == "__main__":
    for name, (parser, listing) in PARSERS.items():
        chance, tokens = random.Random(1), listing.split("|")
        units = ["".join(chance.choices(tokens, k=chance.randint(1, 4))) for _ in range(TRIALS)]
        worst, unit = max((growth(parser, unit), unit) for unit in units)
        print(f"{name}: {FACTOR} x the text takes at worst {worst:.0f} x the time, on {unit!r}")
