"""A conversation with an assistant, as one item for each turn of the owner's."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from openbrain.config.settings import Owner
from openbrain.sources import Genre, Item, Origin, Person, digest
from openbrain.sources.markdown import read_note


@dataclass(frozen=True)
class AssistantChat:
    product: str
    id: str
    title: str
    address: str
    """What stands before the id in its link."""


@dataclass(frozen=True)
class ChatTurn:
    id: str
    seconds: float
    asked: str | None
    """None if the assistant spoke first."""
    others: list[str]
    """The answers, and what was attached. They can be searched, but are never evidence."""
    edited_away: bool = False


def chat_items(
    chat: AssistantChat, turns: Iterable[ChatTurn], owner: Owner, file: Path
) -> Iterator[Item]:
    product = chat.product.lower()
    for turn in turns:
        own, note = turn.asked is not None, read_note(turn.asked or "", owner.name)
        quoted = "\n\n".join(filter(None, [note.quoted, *turn.others]))
        if note.text or quoted:
            yield Item(
                kind="agent",
                key=digest(product, chat.id, turn.id, length=26),
                at=datetime.fromtimestamp(int(turn.seconds), owner.zone),
                title=f"{chat.product}: {chat.title or 'Untitled'}",
                text=note.text,
                quoted=quoted,
                author=Person(name=owner.name if own else chat.product),
                origin=Origin.OWNER if own else Origin.OTHER,
                # A turn that the owner edited away is no longer their word.
                genre=Genre.MESSAGE if own and not turn.edited_away else Genre.RECORD,
                threads=(f"{product} {chat.id or chat.title or None}",),
                url=chat.address + chat.id if chat.id else "",
                path=str(file),
            )
