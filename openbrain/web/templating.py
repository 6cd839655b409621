"""Jinja, with everything escaped, and the filters that put dates and numbers into words."""

import re
from datetime import date, datetime

import jinja2
from markupsafe import Markup, escape

from openbrain.text.clean import printable, shorten
from openbrain.text.plural import count
from openbrain.views.namesakes import addresses_in
from openbrain.wiki.escape import web_address
from openbrain.wiki.fields import role

SAID = {
    "done": "Done.",
    "drop": "Dropped.",
    "dismiss": "Dismissed.",
    "reopen": "Reopened.",
    "keep": "Kept open.",
    "snooze": "Snoozed.",
    "wake": "Woken.",
    "add": "Added.",
    "edit": "Saved.",
    "answer": "Answered.",
    "accept": "Answered.",
    "reject": "Lead turned down.",
    "create": "Created.",
    "rename": "Renamed.",
    "merge": "Merged.",
    "split": "Split off.",
    "move": "Moved.",
    "undo": "Undone.",
    "run": "The run has started.",
    "saved": "Saved.",
    "merged": "Saved, and merged with a change that was made elsewhere.",
    "clashed": "Saved. The same lines were also changed elsewhere: see the page and its history.",
    "restore": "Restored. The version that it replaced is in the history.",
}
"""The notice after each button."""


def render(template: str, /, **context: object) -> str:
    return _ENVIRONMENT.get_template(template).render(context)


def day(value: date, now: datetime) -> str:
    """Such as "tomorrow", "Friday" or "9 Mar"."""
    ahead = (value - now.date()).days
    if abs(ahead) <= 1:
        return ("yesterday", "today", "tomorrow")[ahead + 1]
    if 1 < ahead < 7:
        return f"{value:%A}"
    return f"{value.day} {value:%b}" + ("" if value.year == now.year else f" {value.year}")


def ago(value: date, now: datetime) -> str:
    days = (now.date() - value).days
    return f"{days} days ago" if 1 < days < 60 else day(value, now)


def moment(value: datetime, now: datetime) -> str:
    """On the owner's clock."""
    local = value.astimezone(now.tzinfo)
    return f"{day(local.date(), now)}, {local:%H:%M}"


def counted(number: int, noun: str = "") -> str:
    return count(number, noun) if noun else f"{number:,}"


def spelt(number: int, noun: str = "") -> str:
    """`counted`, for a sentence."""
    small = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    words = counted(number, noun)
    return words.replace(str(number), small[number], 1) if number < len(small) else words


def with_code(message: object) -> Markup:
    """An error's `commands`, set as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(printable(str(message))))))


def broken_page(problem: object) -> str:
    """The page that a problem is about, if it is one that cannot be read."""
    found = re.match(r"(.+?\.md), line \d+:", str(problem))
    return found[1] if found else ""


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader("openbrain.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.globals.update(SAID=SAID, is_yes_or_no=addresses_in)
_ENVIRONMENT.filters.update(
    broken_page=broken_page,
    day=day,
    ago=ago,
    moment=moment,
    counted=counted,
    printable=printable,
    shorten=shorten,
    web_address=web_address,
    with_code=with_code,
    role=role,
    capitalize_first=lambda text: text[:1].upper() + text[1:],
)
