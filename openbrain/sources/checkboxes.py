"""The to-dos in a note, as Obsidian, its plugins and Logseq write them, and whose each one is."""

import re
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import takewhile
from typing import NamedTuple

from openbrain.sources.dates import days_in
from openbrain.sources.item import Person, Task
from openbrain.text.clean import one_line
from openbrain.text.digest import digest
from openbrain.text.words import words

_MAX_TASK = 1000
_CHECKBOX = re.compile(r"[>\s]*(?:(?:[-*+]|\d{1,3}[.)])\s+){1,3}\[(\D)\]\s+(\S.*)")
_NO_TO_DO = 'ipcbklwudSIf"'
"""Themes draw these as icons, such as for information, a pro or a con. Other marks are open."""
_CLOSED = "xX-~✓✔"
_LOGSEQ = re.compile(
    r"\s*[-*+]\s+(?:#{1,6} )?(?:\{\{\[\[)?"
    r"(TODO|DOING|NOW|LATER|IN-PROGRESS|WAIT|WAITING|DONE|CANCELL?ED)(?:\]\]\}\})? +"
    r"(?:\[#[A-C]\] +)?(\S.*)"
)
_BELOW = re.compile(r"\s*(?:DEADLINE:|SCHEDULED:|CLOCK:|:\w+:\s*$|[\w-]+:: )")
_DUE = re.compile(
    r"(?:[📅📆🗓]\ufe0f?|\b(?:due|by|deadline)(?: on)?:{0,2}|@due\(?) ?(?:\[\[)?(\d{4}-\d\d-\d\d)",
    re.I,
)
_PLUGIN_DUE = re.compile(
    r"(?:[📅📆🗓⏰]\ufe0f?|\b(?:due(?:[ _-]?date)?|deadline)(?:::|: ?(?=<))"
    r"|(?<![\w@])@(?=[{\[]|\d{4}-))"
    r" ?[{\[<]*([^}\]>)\U0001f300-\U0001faff⏳✅❌➕]{6,24})",
    re.I,
)
_METADATA = re.compile(
    r"[📅📆🗓⏳⏰🛫✅❌➕🔁⏫🔼🔽🔺⏬🆔⛔🏁👤]|\(?(?<!\w)@@?(?=\{|(?:\[\[)?\d{4}-)"
    r"|[\[(][\w-]+::|@(?:due|done)\(|\(?\bdue(?: on)?:{0,2} ?\d{4}-|\s\^[\w-]+$",
    re.I,
)
_LEADING_METADATA = re.compile(
    r"(?:(?:[⏫🔼🔽🔺⏬]\ufe0f?|(?:[📅📆🗓⏳⏰🛫➕]\ufe0f? ?|@\{?)\d{4}-\d\d-\d\d\}?"
    r"|[\[(][\w-]+::[^\[\]()]*[\])])\s*)*"
)
_PLACEHOLDER = re.compile(r"<%.*%>|\{\{[^{}]*\}\}|!\[\[[^\[\]]*\]\]|\(\([0-9a-f-]{36}\)\)")
"""A template's blank, or a block that is written out in another note."""
_ASSIGNEE = re.compile(
    r"(?i:\b(?:assignee|assigned(?:[ _-]?to)?|owner|responsible|who)(?:::|:(?= (?-i:[@\[A-Z])))|👤"
    r"|\bassigned to) ?[@\[]*([^\W\d][\w'’.-]*(?: [^\W\da-z][\w'’.-]*){0,3})"
)
_NAME = r"[^\W\da-z][\w'’.-]*(?: [^\W\da-z][\w'’.-]*){0,2}"
_SUBJECT = re.compile(
    rf"\**(?:@?\[\[(?:[^\]|]*[|/])?(?P<linked>[^\]]+)\]\]|@(?P<tagged>{_NAME}|[\w.]+)"
    rf"|\[?(?P<plain>{_NAME})\]?)\**(?: \([^()]{{1,40}}\))?(?: and .{{1,30}}?)?"
    r"(?:(?P<link> to | will | needs to | is to | should |['’]ll )(?P<verb>\w+)"
    r"|:|\** [-–—] |(?(plain)(?<=\])) )"
)
_SIGNED = re.compile(rf"(?:[(—–,]| -|(?= @)) ?[@\[]*({_NAME}|(?<=@)[\w.]+)[\])]*$")
_ACTIONS = re.compile(
    r"(?i)(?:(?:suggested )?next steps|action (?:items?|points)|actions|follow-ups?(?: tasks)?)"
    r"(?: (?:&|and) [\w -]{1,20})?|[\w ]{1,20} (?:&|and) (?:next steps|action items)"
)
_AFTER_ACTIONS = re.compile(r"(?i)summary|details|notes|transcript|decisions|-{3,}")
_BULLET = re.compile(r"^\s*(?:(?:[-*+•●]|\d{1,3}[.)])\s+)?")
_NO_PERSON = re.compile(r"\d|[a-z]day$|^[A-Z]{2,}$|^(?:Tomorrow|Optional|Ongoing|Done)$")
_OBJECT_NEXT = re.compile(r"(?:^\w+|\b(?:to|with|for|from|and|of|cc))$", re.I)
_VERBS = frozenset(
    """add arrange ask begin book bring build buy call check circulate collect complete confirm
    contact coordinate create define deliver discuss do draft email file finalise finalize find
    finish fix follow forward get give investigate invite look make order organise organize pay
    pick plan post prepare present print provide put reach renew reply report research review run
    schedule send set share sign speak submit take talk tell test update upload write
    """.split()  # noqa: SIM905
)
_NO_NAMES = _VERBS | frozenset(
    """agree aim all answer bills code continue doc documents emails everyone forget go group happy
    have how i ideas it items later learn letter letters link list move need needs note nothing
    offer people prep promise questions ready remember reminder request return somebody someone
    start switch tasks tbd team that things this time todo try urgent want ways we what when where
    which who you
    """.split()  # noqa: SIM905
)


class _ToDo(NamedTuple):
    mark: str
    text: str
    """With the lines of details below it."""
    under: str
    """The name under which it is listed."""
    in_minutes: bool
    """Whether it stands below a heading such as "Action items"."""


def tasks_in(
    lines: Sequence[str],
    owner_name: str,
    present: Sequence[str] = (),
    *,
    by_an_app: bool = False,
) -> tuple[Task, ...]:
    """The to-dos. A wording that repeats is one task, open if any copy is.

    `present` names those at the meeting of which these are the minutes. In a summary `by_an_app`,
    a name in the place of an assignee is one, and a to-do with none is nobody's.
    """
    tasks: dict[str, Task] = {}
    company = [owner_name, *present]
    for mark, text, under, in_minutes in _to_dos(lines, company):
        wording = _wording(text)
        guess = _guess(wording) or under
        who = _assignee(text, wording, company) or _is_one_of(under, company)
        who = (guess or who) if by_an_app and wording.endswith(")") else who
        who = who or (guess if by_an_app else "")
        other = "" if not who or _is_one_of(who, [owner_name, "me", "myself"]) else who
        key = digest(one_line(_DUE.sub("", wording)).casefold())
        key = digest(key, under) if under and other else key
        if wording and (who or not by_an_app) and (key not in tasks or tasks[key].done):
            tasks[key] = Task(
                key=key,
                text=wording,
                done=mark in _CLOSED or mark.startswith(("DONE", "CANCEL")) or _is_struck(text),
                mine=not other and not mark.startswith("WAIT"),
                other=Person(name=_is_one_of(other, present) or other) if other else None,
                due=_due(text),
                named=guess if in_minutes and not who else "",
            )
    return tuple(tasks.values())


def action_items(lines: Sequence[str], owner_name: str, present: Sequence[str]) -> tuple[Task, ...]:
    """The lines below a heading such as "Next steps" that say who is to do what."""
    boxed, listing = [], False
    for line in lines:
        bare = line[:_MAX_TASK].strip("#*-•● \t:")
        if _ACTIONS.fullmatch(bare) or _AFTER_ACTIONS.fullmatch(bare) or line.startswith("#"):
            listing = bool(_ACTIONS.fullmatch(bare)) or (listing and line.startswith("####"))
        elif listing and bare and not _is_heading_name(bare):
            line = "- [ ] " + _BULLET.sub("", line)
        boxed.append(line)
    return tasks_in(boxed, owner_name, present, by_an_app=True)


def is_task_detail(line: str) -> bool:
    """Whether it is one of the lines that Logseq keeps below a block, such as its deadline."""
    return line[:1].isspace() and bool(_BELOW.match(line))


def _wording(text: str) -> str:
    line = _LEADING_METADATA.sub("", text.partition("\n")[0], count=1)
    wording = _METADATA.split(line, maxsplit=1)[0].rstrip(" \t,;·-–—").strip("~")
    return "" if _PLACEHOLDER.fullmatch(wording) else wording


def _is_struck(text: str) -> bool:
    return text.startswith("~~") and "~~" not in _wording(text)


def _to_dos(lines: Sequence[str], company: Sequence[str]) -> Iterator[_ToDo]:
    under, in_minutes, archived = "", False, False
    for number, line in enumerate(lines):
        # Kanban keeps the cards that were put away below a rule, ticked or not.
        archived = archived or (line == "## Archive" and "***" in lines[number - 2 : number])
        if box := _CHECKBOX.match(line[:_MAX_TASK]) or _LOGSEQ.match(line[:_MAX_TASK]):
            below = takewhile(_BELOW.match, lines[number + 1 : number + 10])
            if box[1] not in _NO_TO_DO:
                yield _ToDo(
                    "-" if archived else box[1], "\n".join([box[2], *below]), under, in_minutes
                )
        elif line.strip() and not line[0].isspace():
            bare = line[:60].strip("#*-•[]@: ")
            opens = bool(_ACTIONS.fullmatch(bare))
            is_name = in_minutes and not opens and _is_heading_name(bare)
            under = _is_one_of(bare, company) or (bare if is_name else "")
            in_minutes = opens or (in_minutes and bool(under))


def _is_heading_name(text: str) -> bool:
    named = re.fullmatch(_NAME, text) and not _AFTER_ACTIONS.fullmatch(text)
    return bool(named) and _NO_NAMES.isdisjoint(words(text))


def _due(text: str) -> date | None:
    spelt = (found[1] for pattern in (_PLUGIN_DUE, _DUE) for found in pattern.finditer(text))
    return next((days[0] for days in map(days_in, spelt) if len(days) == 1), None)


def _assignee(text: str, wording: str, company: Sequence[str]) -> str:
    """Who is to do it, by a field, by a name before the verb, or by a name at the end."""
    if field := _ASSIGNEE.search(text):
        return field[1]
    if subject := _SUBJECT.match(wording):
        name = subject["linked"] or subject["tagged"] or subject["plain"]
        acts = subject["verb"] in _VERBS or subject["link"] not in (None, " to ")
        if _is_one_of(name, company) or (acts and _NO_NAMES.isdisjoint(words(name))):
            return name
    signed = _SIGNED.search(wording)
    if signed and not _OBJECT_NEXT.search(wording[: signed.start()].rstrip()):
        return _is_one_of(signed[1], company)
    return ""


def _guess(wording: str) -> str:
    """A word that stands where an assignee would, as in "Tom: send it" or "Send it (Tom)"."""
    signed, subject = _SIGNED.search(wording), _SUBJECT.match(wording)
    names = []
    if signed and not _OBJECT_NEXT.search(wording[: signed.start()].rstrip()):
        names.append(signed[1] if signed[0][0] != "," else "")
    if subject and not subject["link"] and not subject[0].endswith("]] "):
        names.append(subject["linked"] or subject["tagged"] or subject["plain"])
    plausible = (name for name in names if name and not _NO_PERSON.search(name))
    return next((name for name in plausible if _NO_NAMES.isdisjoint(words(name))), "")


def _is_one_of(name: str, people: Sequence[str]) -> str:
    """The first of `people` with this full name or first name."""
    wanted = words(name)
    return next((p for p in people if wanted and words(p)[: len(wanted)] == wanted), "")
