"""A labelled mailbox as the reader would be shown it, with each label tied to its sentences."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from openbrain.access.domains import domain_of
from openbrain.access.trust import Trust
from openbrain.config.settings import Owner
from openbrain.readers.batch import ContextPiece, Passage, PieceKind, Sentence
from openbrain.run.sentences import sentences_to_read
from openbrain.sources.item import Item, Origin
from openbrain.sources.mail import parse_message
from openbrain.sources.mail.parts import parts_of
from openbrain.text.sentences import split

SET_ASIDE = ("corman-s", "germany-c", "heard-m", "kitchen-l", "sager-e", "watson-k")
"""Nothing is fitted on these mailboxes, so that they can be scored."""

Record = dict[str, Any]


@dataclass(frozen=True)
class Label:
    """A commitment, or a question that wants a reply."""

    mine: bool
    optional: bool
    sentences: tuple[int, ...]
    """The numbers of the sentences that open or restate it, the opening one first."""
    status: str | None
    ended_by: str | None
    """The file name of the message that finishes or answers it."""
    ending: int | None
    """The number of the sentence that does so."""
    record: Record


@dataclass(frozen=True)
class Mailbox:
    name: str
    owner: Owner
    passages: tuple[Passage, ...]
    """Oldest first. A passage's `ref` is its file name."""
    commitments: tuple[Label, ...]
    questions: tuple[Label, ...]


def load(folder: Path) -> Mailbox:
    gold = json.loads((folder / "gold.json").read_text(encoding="utf-8"))
    who = gold["owner"]
    owner = Owner(name=who["name"], emails=tuple(who["emails"]), timezone=who["timezone"])
    items = _items(folder, gold["messages"], owner)
    # The labels take whoever writes under the owner's full name for the owner.
    aliases = {i.author.address for _, i in items if overlap(i.author.name, owner.name) == 1}
    if aliases := aliases - set(owner.emails):
        emails = (*owner.emails, *sorted(aliases))
        owner = Owner(name=owner.name, emails=emails, timezone=owner.timezone)
        items = _items(folder, gold["messages"], owner)
    passages = tuple(passage for passage in _passages(items, owner) if passage.sentences)
    commitments, questions = (
        tuple(_label(record, passages) for record in gold.get(kind, ()))
        for kind in ("commitments", "replies")
    )
    return Mailbox(folder.name, owner, passages, commitments, questions)


def overlap(a: str, b: str) -> float:
    """The share of the longer text's words that the other has too."""
    ours, theirs = (set(re.findall(r"\w+", text.casefold())) for text in (a, b))
    return len(ours & theirs) / max(len(ours), len(theirs), 1)


def _items(folder: Path, names: list[str], owner: Owner) -> list[tuple[str, Item]]:
    """Each message once, oldest first, with its file name."""
    parsed = (
        (name, parse_message((folder / name).read_bytes(), owner=owner, sent=None, where=name))
        for name in names
    )
    unique = {item.key: (name, item) for name, item in parsed if isinstance(item, Item)}
    return sorted(unique.values(), key=lambda row: row[1].at)


def _passages(items: list[tuple[str, Item]], owner: Owner) -> Iterator[Passage]:
    sent = [item for _, item in items if item.origin is Origin.OWNER]
    known = {person.address for item in sent for person in item.people}
    firms = {domain_of(address) for address in owner.emails}
    threads: dict[str, int] = {}
    numbers = count(1)
    for index, (name, item) in enumerate(items):
        thread = min((threads[key] for key in item.threads if key in threads), default=index)
        threads |= dict.fromkeys(item.threads, thread)
        address = item.author.address
        trust = Trust.KNOWN if address in known or domain_of(address) in firms else Trust.STRANGER
        trust = Trust.OWNER if item.origin is Origin.OWNER else trust
        texts = split(item.text) or sentences_to_read(item, trust, None)
        yield Passage(
            ref=name,
            item=item,
            trust=trust,
            thread=thread,
            sentences=tuple(Sentence(next(numbers), text) for text in texts),
            context=() if item.text.strip() else tuple(_carried(name, item)),
        )


def _carried(ref: str, item: Item) -> Iterator[ContextPiece]:
    for message in parts_of(item).messages:
        kind = PieceKind.FORWARD if message.forwarded else PieceKind.QUOTED
        yield ContextPiece(
            kind=kind, author=message.author, trust=Trust.KNOWN, text=message.text, ref=ref
        )


def _label(record: Record, passages: tuple[Passage, ...]) -> Label:
    def number(quote: str, among: list[Passage]) -> int | None:
        scored = ((overlap(quote, s.text), -s.number) for p in among for s in p.sentences)
        share, found = max(scored, default=(0, 0))
        return -found if share >= 0.4 else None

    cited = (
        number(c["quote"], [p for p in passages if p.item.at == datetime.fromisoformat(c["at"])])
        for c in (record, *record.get("also", ()))
    )
    ended_by = record.get("closed_by") or record.get("answered_by")
    answered = {True: "done", False: "open"}[record["answered"]] if "answered" in record else None
    return Label(
        mine=record["direction"] == "i_owe",
        optional=record["optional"],
        sentences=tuple(dict.fromkeys(filter(None, cited))),
        status=record.get("status", answered),
        ended_by=ended_by,
        ending=number(
            record.get("closing_quote") or "", [p for p in passages if p.ref == ended_by]
        ),
        record=record,
    )
