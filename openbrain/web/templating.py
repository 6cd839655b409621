"""Jinja, with everything escaped, and the filters that put dates and numbers into words."""

import re
from datetime import date, datetime

import jinja2
from markupsafe import Markup, escape

from openbrain.text.clean import printable, shorten
from openbrain.views.screen import count
from openbrain.wiki.escape import web_address
from openbrain.wiki.fields import role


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


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader("openbrain.web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(
    day=day,
    moment=moment,
    counted=counted,
    printable=printable,
    shorten=shorten,
    web_address=web_address,
    with_code=with_code,
    spelt=spelt,
    role=role,
    capitalize_first=lambda text: text[:1].upper() + text[1:],
)
