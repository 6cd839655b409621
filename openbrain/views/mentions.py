"""The latest items, reduced to the phrases from which themes are counted."""

import re
from dataclasses import dataclass, field
from datetime import date, timedelta

from openbrain.config.settings import Private
from openbrain.sources.item import Genre
from openbrain.text.words import keywords, stem
from openbrain.views.phrases import phrases
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry
from openbrain.wiki.people import People, name_of
from openbrain.workspace import Workspace

GENRES = (Genre.MESSAGE, Genre.DOCUMENT, Genre.FEED)
WINDOW = timedelta(weeks=8)
MOST_ITEMS = 1500
OPENING = 1200
"""The characters of each item that count."""

# A greeting or a sign-off, which is where nicknames show.
_NAME_ALONE = re.compile(r"\A[^\W\d]{2,20}(?=[,:]| -)|(?<=\n)[^\W\d]{2,20}\Z")
_LOWER_CASE = re.compile(r"(?<!\S)[a-z]{3,24}(?=[,.;:!?]?(?!\S))")


@dataclass(frozen=True)
class Mention:
    ref: str
    day: date
    conversation: int | str
    """A page that two feeds link to is one conversation."""
    sender: str
    source: str
    trusted: bool
    in_title: frozenset[tuple[str, ...]]
    in_text: dict[tuple[str, ...], str]


@dataclass
class Recent:
    mentions: list[Mention] = field(default_factory=list)
    """Newest first."""
    names: set[str] = field(default_factory=set)
    """The stems of people's names."""
    ordinary: set[str] = field(default_factory=set)
    """The stems of the words that somebody wrote without a capital."""


def recent(workspace: Workspace, draft: Draft, private: list[Entry]) -> Recent:
    """Nothing from a look-alike sender, a private item, or one that a `private` entry cites."""
    from openbrain.access.audience import OWNER, PUBLIC
    from openbrain.access.trust import Trust, TrustBook
    from openbrain.access.visibility import Visibility

    archive, settings = workspace.archive, workspace.settings
    book = TrustBook(settings.owner, archive.items, People(draft))
    limited = private or settings.private != Private()
    visible = Visibility(workspace, PUBLIC if limited else OWNER, draft)
    found = Recent(names=set(keywords(settings.owner.name)))
    lower_case = set[str]()
    for stored in archive.find.latest(GENRES, settings.now(), WINDOW, MOST_ITEMS):
        item, trust = stored.item, book.of(stored.item)
        if trust is Trust.IMPOSTOR or not visible.allows_item(stored):
            continue
        for name in map(name_of, item.people if item.genre is Genre.MESSAGE else ()):
            found.names |= keywords(name) if " " in name else set()
        text = item.text[:OPENING]
        if item.genre is Genre.MESSAGE:
            found.names |= keywords(" ".join(_NAME_ALONE.findall(text.strip())))
        lower_case.update(_LOWER_CASE.findall(text))
        mention = Mention(
            ref=stored.ref,
            day=item.at.astimezone(settings.owner.zone).date(),
            conversation=item.url if item.genre is Genre.FEED and item.url else stored.thread,
            sender="" if trust is Trust.OWNER else name_of(item.author),
            source=min(archive.items.sources_of(stored.id), default=""),
            trusted=trust is not Trust.STRANGER,
            in_title=frozenset(key for key, _ in phrases(item.title[:200], names=False)),
            in_text=dict(phrases(text, names=True)),
        )
        found.mentions.append(mention)
    found.ordinary = set(map(stem, lower_case))
    return found
