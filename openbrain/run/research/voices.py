"""Splits an item into what each person says in it, so that a lead names its real author."""

from typing import NamedTuple

from openbrain.sources.item import Item, Person
from openbrain.sources.mail.parts import parts_of
from openbrain.wiki.people import name_of

MOST_QUOTED = 12
ANSWERED = 300
"""The characters of a message that its reply is taken to answer."""


class Voice(NamedTuple):
    """What one person says in an item."""

    text: str
    header: str
    """Its subject and author."""
    answering: str = ""
    """The start of the message that it replies to."""
    quoted_from: str = ""
    """Empty for the item's own words."""


def voices_in(item: Item) -> list[Voice]:
    """The author's own words, then each message, attachment or other text that the item quotes."""
    parts, header = parts_of(item), f"{item.title} {item.author.name} {item.author.address}"
    messages = parts.messages[:MOST_QUOTED]
    below = [message.text[:ANSWERED] for message in messages] + [""]
    voices = [Voice(item.text, header, below[0])]
    for message, answering in zip(messages, below[1:], strict=True):
        author = name_of(message.author) if message.author != Person() else "Someone"
        about = f"{message.subject or item.title} {author} {message.author.address}"
        voices.append(Voice(message.text, about, answering, author))
    voices += (Voice(a.text, f"{header} {a.name}", quoted_from=a.name) for a in parts.attachments)
    rest = parts.signature if item.kind == "mail" else item.quoted
    return [*voices, Voice(rest, header, quoted_from="Signature" if parts.signature else "Text")]
