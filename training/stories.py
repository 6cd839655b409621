"""Conversations in a short notation, written out as a mailbox with a `gold.json`.

    Subject: Lease                               starts a thread
    Ana > me cc Tom: {request lease} Could you send the lease? Thanks.
    +2 me > Ana [lease.pdf]: {deliver lease} Here it is.

An empty line ends a story, and `+2` lets two days pass. A mark gives the act of the sentence
after it, and the thing that it is about: words, joined by `|`, of which a good title holds one.
A `?` after the act makes the label optional.
"""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from pathlib import Path
from typing import Any

from openbrain.text.sentences import split

_START = datetime(2026, 3, 2, 9, tzinfo=UTC)
_OWNER = {"name": "Robin Vale", "emails": ["robin@firm.example"], "timezone": "UTC"}
_LINE = re.compile(
    r"(?:\+(?P<days>\d+) )?(?:Subject: (?P<subject>.*)"
    r"|(?P<author>\S+) > (?P<to>.+?)(?: cc (?P<cc>.+?))?(?: \[(?P<file>[^]]+)\])?: (?P<text>.*))"
)
_MARK = re.compile(r"\{(\w+)(\??) ([^}]+)\} ")
_ENDS = {"deliver": "done", "receive": "done", "decline": "dropped", "cancel": "dropped"}


def read(path: Path) -> list[str]:
    text = re.sub(r"(?m)^#.*\n", "", path.read_text(encoding="utf-8"))
    return text.strip().split("\n\n")


def sentences(story: str) -> Iterator[tuple[str, str]]:
    """Each sentence with its act, or with "none"."""
    for line in story.splitlines():
        if text := _parsed(line)["text"]:
            marks = {quote: act for act, _, _, quote in _marks(text)}
            yield from ((s, marks.get(s, "none")) for s in split(_MARK.sub("", text)))


def write(stories: Sequence[str], folder: Path, *, per_day: int = 2) -> None:
    gold: dict[str, Any] = {"owner": _OWNER, "messages": [], "commitments": [], "replies": []}
    folder.mkdir(parents=True, exist_ok=True)
    now = _START
    for index, story in enumerate(stories):
        labels: dict[str, dict[str, Any]] = {}
        start = _START + timedelta(days=index // per_day, seconds=index)
        for at, line, message in _messages(story, start):
            name = f"{len(gold['messages']):03}.eml"
            (folder / name).write_bytes(message.as_bytes())
            gold["messages"].append(name)
            now = max(now, at)
            for act, optional, thing, quote in _marks(line["text"]):
                cited = {"message": name, "at": at.isoformat(), "quote": quote}
                if thing in labels:
                    _follow(labels[thing], act, cited)
                    continue
                mine = (line["author"] == "me") == (act == "promise")
                labels[thing] = _opened(act, thing, mine=mine) | cited | {"optional": optional}
                gold["replies" if act == "question" else "commitments"].append(labels[thing])
    gold["now"] = (now + timedelta(days=1)).isoformat()
    (folder / "gold.json").write_text(json.dumps(gold, indent=1), encoding="utf-8")


def _parsed(line: str) -> re.Match[str]:
    if match := _LINE.fullmatch(line):
        return match
    raise ValueError(f"This is neither a subject nor a message: {line}")


def _marks(text: str) -> Iterator[tuple[str, bool, str, str]]:
    for mark in _MARK.finditer(text):
        yield mark[1], bool(mark[2]), mark[3], split(_MARK.sub("", text[mark.end() :]))[0]


def _messages(story: str, at: datetime) -> Iterator[tuple[datetime, re.Match[str], EmailMessage]]:
    subject, first = "", ""
    for line in map(_parsed, story.splitlines()):
        at += timedelta(days=int(line["days"] or 0), minutes=25)
        if line["subject"] is not None:
            subject, first = line["subject"], ""
            continue
        message = EmailMessage()
        for header, group in (("From", "author"), ("To", "to"), ("Cc", "cc")):
            if line[group]:
                message[header] = ", ".join(map(_address, line[group].split(", ")))
        message["Subject"] = f"Re: {subject}" if first else subject
        message["Date"] = format_datetime(at)
        message["Message-ID"] = own = f"<{at.timestamp():.0f}@firm.example>"
        if first:
            message["References"] = first
        first = first or own
        message.set_content(_MARK.sub("", line["text"]))
        if line["file"]:
            message.add_attachment(b"", "application", "octet-stream", filename=line["file"])
        yield at, line, message


def _address(name: str) -> str:
    if name == "me":
        return f"{_OWNER['name']} <{_OWNER['emails'][0]}>"
    return name if "@" in name else f"{name} <{name.lower()}@firm.example>"


def _opened(act: str, thing: str, *, mine: bool) -> dict[str, Any]:
    label: dict[str, Any] = {"direction": "i_owe" if mine else "owed_to_me", "also": []}
    if act == "question":
        return label | {"answered": False}
    return label | {"status": "open", "title": thing, "names": thing.split("|")}


def _follow(label: dict[str, Any], act: str, cited: dict[str, str]) -> None:
    if act == "answer":
        label |= {"answered": True, "answered_by": cited["message"]}
    elif act in _ENDS:
        label |= {"status": _ENDS[act], "closed_by": cited["message"]}
        label["closing_quote"] = cited["quote"]
    else:
        label["also"].append(cited)
