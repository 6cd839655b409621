"""An item, or a whole conversation, as text to read."""

from collections.abc import Callable, Iterator, Sequence

from openbrain.archive.items import Stored
from openbrain.sources.item import Person
from openbrain.text.clean import one_line
from openbrain.text.words import words

OPENING_WORDS = 12
"""A quoted message is known by so many of its first words."""
WARNING = "Forged or look-alike sender"


def item_text(stored: Stored, sources: Sequence[str], *, impostor: bool) -> str:
    """With its headers, and all that it quotes."""
    item = stored.item
    headers = {
        "Ref": stored.ref,
        "Warning": WARNING if impostor else "",
        "Title": item.title,
        "From": named(item.author),
        "To": ", ".join(map(named, item.to)),
        "Cc": ", ".join(map(named, item.cc)),
        "Date": item.at.isoformat(),
        "Source": ", ".join(sources),
        "Labels": ", ".join(item.labels),
        "Attachments": ", ".join(item.attachments),
        "URL": item.url,
        "File": item.path,
        "State": "deleted at its source" if stored.trashed else "",
        "Version": "" if stored.current else "an earlier one",
    }
    head = "\n".join(f"{name}: {one_line(value)}" for name, value in headers.items() if value)
    quoted = _quoted(item.quoted)
    return "\n\n".join(filter(None, [head, item.text.strip(), quoted]))


def transcript(
    messages: Sequence[Stored], is_from_impostor: Callable[[str], bool]
) -> Iterator[str]:
    """Each message under a heading. What it quotes is left out if it has been told already."""
    from openbrain.sources.mail.parts import parts_of

    told = set[tuple[str, ...]]()
    for stored in messages:
        item = stored.item
        told.add(_opening(item.text))
        yield f"## {item.at:%Y-%m-%d %H:%M %z} {one_line(named(item.author))} `{stored.ref}`"
        if is_from_impostor(stored.ref):
            yield f"Warning: {WARNING}"
        lists = {"To": map(named, (*item.to, *item.cc)), "Attachments": item.attachments}
        yield from (f"{name}: {x}" for name, each in lists.items() if (x := ", ".join(each)))
        if item.text.strip():
            yield _quoted(item.text)
        for earlier in parts_of(item).messages:
            if not any(_starts_alike(_opening(earlier.text), known) for known in told):
                told.add(_opening(earlier.text))
                verb = "Forwards" if earlier.forwarded else "Quotes"
                yield f"{verb} {named(earlier.author) or 'somebody'}:\n{_quoted(earlier.text)}"


def _opening(text: str) -> tuple[str, ...]:
    return tuple(words(text[:1000])[:OPENING_WORDS])


def _starts_alike(quoted: tuple[str, ...], known: tuple[str, ...]) -> bool:
    """A short message is quoted with its signature, which was cut from the message itself."""
    return bool(known) and quoted[: len(known)] == known


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.strip().splitlines())


def named(person: Person) -> str:
    both = person.name and person.address
    return f"{person.name} <{person.address}>" if both else person.name or person.address
