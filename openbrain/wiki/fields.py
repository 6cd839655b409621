"""The fields that follow an entry's text, each after a middle dot: `· due 2026-03-09`."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any
from urllib.parse import quote, unquote

from openbrain.wiki.entries import Basis, Direction, Entry, Party
from openbrain.wiki.escape import escape, relative, resolve, unescape, web_address

Values = dict[str, Any]

_ISO = r"\d{4}-\d\d-\d\d"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
TYPED_DATE = (
    rf"\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|(?:{_DAY}[ -]{_MONTH}|{_MONTH} {_DAY}),?[ -]\d{{4}}"
)


@dataclass(frozen=True)
class Field:
    pattern: re.Pattern[str]
    read: Callable[[re.Match[str], str], Values]
    """From the match and the page's path to attributes of the entry. May raise `ValueError`."""
    write: Callable[[Entry], str]
    """Empty if the entry has no such value."""


ROLES = {
    "promised to": (Direction.I_OWE, Basis.PROMISED),
    "asked by": (Direction.I_OWE, Basis.ASKED),
    "promised by": (Direction.OWED_TO_ME, Basis.PROMISED),
    "asked of": (Direction.OWED_TO_ME, Basis.ASKED),
}
_ROLE_WORDS = {meaning: words for words, meaning in ROLES.items()}
_NOBODY = "someone"
_LINKED = re.compile(r'\[(.*)\]\(([^\s()]+\.md)(?: "([^"]*)")?\)')
_ADDRESS = r"[^\s()]*[@:][^\s()]*"
_ADDRESSED = re.compile(rf"(.*) \(({_ADDRESS})\)")
_IN_ADDRESS = "@:+'"


def role(entry: Entry) -> str:
    """Who stands on which side, such as "asked by"."""
    return _ROLE_WORDS[entry.direction, entry.basis]


def _read_party(found: re.Match[str], page: str) -> Values:
    direction, basis = ROLES[(found[1] or "promised to").lower()]
    who = found[2] or found[3]
    party: Party | None
    if linked := _LINKED.fullmatch(who):
        party = Party(unescape(linked[1]), unquote(linked[3] or ""), resolve(linked[2], page))
    elif addressed := _ADDRESSED.fullmatch(who):
        party = Party(unescape(addressed[1]), unquote(addressed[2]))
    elif re.fullmatch(r"[^\s@]+@\S+", who):
        party = Party(unescape(who), unescape(who).lower())
    else:
        party = None if who == _NOBODY else Party(unescape(who))
    return {"direction": direction, "basis": basis, "party": party}


def _write_party(entry: Entry) -> str:
    party = entry.party
    if party is None:
        usual = (entry.direction, entry.basis) == ROLES["promised to"]
        return "" if usual or not entry.two_sided else f"{role(entry)} {_NOBODY}"
    who, address = escape(party.name or party.address), quote(party.address, safe=_IN_ADDRESS)
    if party.page:
        title = f' "{address}"' if address else ""
        who = f"[{who}]({relative(party.page, entry.page)}{title})"
    elif address and not (party.name == party.address == address and "@" in address):
        who = f"{who} ({address})"
    return f"{role(entry)} {who}"


def _read_others(found: re.Match[str], _page: str) -> Values:
    listed = re.findall(rf"(.+?) \(({_ADDRESS})\)(?:, |$)", found[1])
    return {"others": tuple(Party(unescape(name), unquote(address)) for name, address in listed)}


def _write_others(entry: Entry) -> str:
    listed = (
        f"{escape(other.name or other.address)} ({quote(other.address, safe=_IN_ADDRESS)})"
        for other in entry.others
    )
    return f"together with {', '.join(listed)}" if entry.others else ""


def _read_date(typed: str) -> date:
    if re.fullmatch(_ISO, typed):
        try:
            return date.fromisoformat(typed)
        except ValueError:
            raise ValueError(f"{typed} is not a day of the calendar") from None
    from openbrain.text.deadlines import parse_date

    return parse_date(typed)


def _read_due(found: re.Match[str], _page: str) -> Values:
    if found[1]:
        return {"due": _read_date(found[1])}
    return {"wording": unescape(found[2].removeprefix('"').removesuffix('"'))}


def _write_due(entry: Entry) -> str:
    if entry.due:
        return f"due {entry.due}"
    return f'due "{escape(entry.wording)}"' if entry.wording else ""


def _simple(
    attribute: str,
    template: str,
    value: str,
    read: Callable[[str], object] = unescape,
    write: Callable[[Any], str] = escape,
) -> Field:
    """A field that is one value set in fixed words."""

    def written(entry: Entry) -> str:
        held = getattr(entry, attribute)
        return "" if held is None or held == "" else template.format(write(held))

    pattern = re.escape(template).replace(r"\{\}", f"({value})")
    return Field(re.compile(pattern, re.I), lambda found, _: {attribute: read(found[1])}, written)


def _flag(attribute: str) -> Field:
    return Field(
        re.compile(attribute, re.I),
        lambda _found, _page: {attribute: True},
        lambda entry: attribute if getattr(entry, attribute) else "",
    )


FIELDS = (
    Field(
        re.compile(rf"({'|'.join(ROLES)}) (.+)|(\[.*\]\((?:\.\./)?people/[^()]+\))", re.I),
        _read_party,
        _write_party,
    ),
    Field(re.compile(rf"together with (.+ \({_ADDRESS}\))", re.I), _read_others, _write_others),
    Field(re.compile(rf"\(?due:?\s+(?:({TYPED_DATE})(?!\d).*|(.+))", re.I), _read_due, _write_due),
    _simple("on", "on {}", TYPED_DATE, _read_date, str),
    _simple("snoozed", "snoozed until {}", TYPED_DATE, _read_date, str),
    _simple("probably_done", "probably done, see `{}`", r"[a-z]+:[a-z0-9]+", str, str),
    _simple("until", "until {}", TYPED_DATE, _read_date, str),
    _simple("replaces", "replaces `{}`", r"[\w-]+"),
    _simple("contests", "contested, see `{}`", r"[\w-]+"),
    _simple("agent", "by agent {}", ".+"),
    _simple("project", "project: {}", ".+"),
    _simple("importance", "importance {}", r"[01](?:\.\d+)?", float, "{:.2f}".format),
    _simple("url", "[link]({})", r"https?://[^\s()]+", str, web_address),
    _flag("unconfirmed"),
    _flag("private"),
)
