"""Turning a typed answer into a setting. A flag and a question share each of these."""

import math
import re
import shlex
from collections.abc import Callable
from email.utils import getaddresses
from pathlib import Path
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from openbrain.actions.readers import reader_remedy
from openbrain.config.presets import PRESETS, Preset
from openbrain.errors import UsageError
from openbrain.schedule import cron
from openbrain.text.clean import one_line, shorten

_NOTHING = ("", "none", "off", "never", "no")


def name(typed: str) -> str:
    if not (cleaned := one_line(typed)):
        raise UsageError("It is empty.", "Give a name.")
    return cleaned


def addresses(typed: str) -> tuple[str, ...]:
    """Any `x@y`, bare or as `Name <x@y>`, with commas, semicolons or spaces between."""
    if "<" in typed:
        found = [address for _, address in getaddresses([typed.replace(";", ",")])]
    else:
        found = re.findall(r"[^\s,;]+", typed)
    if not all(re.fullmatch(r"[^@\s]+@[^@\s]+", address) for address in found):
        raise _not(typed, "an address", "Give one such as you@example.com.")
    distinct: dict[str, str] = {}
    for address in found:
        distinct.setdefault(address.casefold(), address)
    return tuple(distinct.values())


def language(typed: str) -> str:
    """Empty stands for the language of each item."""
    return "" if (text := one_line(typed)).lower() in ("any", "none") else text


def zone(typed: str) -> str:
    """A zone's name, or its city where only one zone has that."""
    wanted = typed.strip().replace(" ", "_").casefold()
    known = {name.casefold(): name for name in available_timezones()}
    near = sorted(name for folded, name in known.items() if folded.endswith(f"/{wanted}"))
    near = [name for name in near if not name.startswith("Etc/")]  # GMT+2 there is two hours behind
    if found := known.get(wanted) or (near[0] if len(near) == 1 else None):
        return found
    example = " or ".join(near) or "Europe/Berlin"
    raise _not(typed, "a time zone", f"Give a name such as {example}.")


def model(typed: str) -> str:
    family, colon, rest = typed.strip().partition(":")
    spelt = f"{family.lower()}{colon}{rest}"
    if remedy := reader_remedy(spelt):
        raise _not(typed, "a model", remedy)
    return spelt


def preset(typed: str) -> Preset:
    for row in PRESETS.values():
        if re.sub(r"\W", "", typed.lower()) == re.sub(r"\W", "", row.name):
            return row
    raise _not(typed, "a preset", f"Use {', '.join(PRESETS)}.")


def url(typed: str) -> str | None:
    """The message does not repeat it, since it may hold a password."""
    if (text := typed.strip().rstrip("/")).lower() in _NOTHING:
        return None
    try:
        parts = urlsplit(text)
        valid = re.fullmatch(r"https?://\S+", text) and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise UsageError("It is not a web address.", "Give one such as http://localhost:8080/v1.")
    if parts.username or parts.password:
        raise UsageError("The settings never hold a password.", "Give the key by itself.")
    return text


def path(typed: str | Path) -> Path:
    try:
        return Path(typed).expanduser()
    except RuntimeError:
        raise _not(str(typed), "a path", "Put a slash after the ~, as in ~/Notes.") from None


def tokens(least: int) -> Callable[[str], int]:
    def parse(typed: str) -> int:
        match = re.fullmatch(r"([0-9]{1,12})(k?)", re.sub(r"[,_ ]", "", typed.lower()))
        if match and (count := int(match[1]) * (1024 if match[2] else 1)) >= least:
            return count
        raise _not(typed, f"a number of tokens from {least:,} up", "Give one such as 16384.")

    return parse


def money(typed: str) -> float | None:
    if (text := typed.strip().lower().strip("$ ")) in _NOTHING:
        return None
    if re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+", text) and math.isfinite(float(text)):
        return float(text)
    raise _not(typed, "an amount of dollars", "Give one such as 0.25, or off.")


def effort(typed: str) -> str | None:
    """The levels differ by provider, and `none` is one of them."""
    if (text := typed.strip().lower()) in ("", "default"):
        return None
    if not re.fullmatch(r"[a-z]+", text):
        raise _not(typed, "a level", "Give one such as low, or default.")
    return text


def options(typed: str) -> dict[str, str]:
    """Pairs with spaces between, and quotes around a value that has spaces of its own."""
    try:
        return dict(pair.split("=", 1) for pair in shlex.split(typed.replace("\\", "\\\\")))
    except ValueError:
        raise _not(typed, "key=value pairs", 'Write them as path="~/My Notes".') from None


def schedule(typed: str) -> str | None:
    return None if typed.strip().lower() in _NOTHING else cron.parse(typed)


def hour(typed: str) -> int | None:
    return None if typed.strip().lower() in _NOTHING else cron.parse_hour(typed)


def _not(typed: str, what: str, remedy: str) -> UsageError:
    return UsageError(f"{shorten(typed, 60)!r} is not {what}.", remedy)
