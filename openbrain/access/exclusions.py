"""The senders, domains and labels that a source is never to store."""

from collections.abc import Sequence

from msgspec.structs import replace

from openbrain.access.marks import Marks
from openbrain.config.settings import Private
from openbrain.sources.item import Item

LEFT_OUT = "[excluded]"


class Exclusions:
    """They match as private marks do. Nothing says which of the three a name is, so it is each."""

    def __init__(self, names: Sequence[str]) -> None:
        senders = (name if "@" in name or ":" in name else f"@{name}" for name in names)
        self._marks = Marks(Private(people=tuple(senders), labels=tuple(names)))

    def cover(self, item: Item) -> bool:
        marks = self._marks
        return marks.cover_person(item.author.address, item.via) or marks.cover_labels(item.labels)

    def hide(self, item: Item) -> bool:
        """For an item that was stored before the exclusion, and so may still quote them."""
        return self.cover(item) or self.without_quotes(item) != item

    def without_quotes(self, item: Item) -> Item:
        """The item less what it quotes or forwards of an excluded sender.

        Where one of them takes part, a quotation that names no address may be theirs, and goes too.
        """
        marks = self._marks
        addresses = (person.address for person in item.people)
        if not (item.quoted and (marks.cover_person(*addresses) or marks.named_in(item.quoted))):
            return item
        from openbrain.sources.mail.parts import parts_of

        parts = parts_of(item)
        theirs = [
            message
            for message in parts.messages
            if not message.author.address or marks.cover_person(message.author.address)
        ]
        texts = [message.text for message in theirs]
        if any(message.forwarded for message in theirs):
            texts += (attachment.text for attachment in parts.attachments)
        lines = {_bare(line) for text in texts for line in text.split("\n")} - {""}
        paragraphs = (_without(lines, paragraph) for paragraph in item.quoted.split("\n\n"))
        return replace(item, quoted="\n\n".join(paragraphs))


def _without(lines: set[str], paragraph: str) -> str:
    """A paragraph is never removed whole, since the item refers to them by number."""
    kept = [line for line in paragraph.split("\n") if _bare(line) not in lines]
    return "\n".join(kept) if kept else LEFT_OUT


def _bare(line: str) -> str:
    return line.lstrip("> \t").strip()
