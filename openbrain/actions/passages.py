"""The passages from which a question is answered, each with who wrote it and when."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from openbrain.access.audience import OWNER
from openbrain.actions.memory import recall
from openbrain.archive.items import Stored
from openbrain.search.contents import own_text
from openbrain.text.calendar_words import in_words
from openbrain.text.clean import one_line, shorten
from openbrain.text.markup import unmarked
from openbrain.text.redact import redact
from openbrain.text.words import keywords
from openbrain.wiki.entries import Direction, Entry, Kind, Status
from openbrain.wiki.fields import role
from openbrain.wiki.front_matter import title_of
from openbrain.wiki.people import name_of
from openbrain.workspace import Workspace

HITS = 8
LOOPS = 12
CHARACTERS = 1200
QUOTE_CHARACTERS = 300

_SENTENCE_END = re.compile(r"(?<=[.!?]) |(?<=[。！？])")


@dataclass(frozen=True)
class Excerpt:
    ref: str
    origin: str
    text: str
    snippet: str
    """The part that the search matched."""

    @property
    def line(self) -> str:
        """A single line, so that its text cannot pose as another passage."""
        return f"({self.origin}) {self.text}"

    def quote(self, claim: str) -> str:
        """The sentence that has most in common with a claim."""
        wanted = keywords(claim)
        best = max(_SENTENCE_END.split(self.text), key=lambda part: len(keywords(part) & wanted))
        return shorten(best, QUOTE_CHARACTERS)


class Passages:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._draft = workspace.wiki.read()

    def about(self, question: str) -> list[Excerpt]:
        """No answer may rest on the words of a forged or look-alike sender."""
        found = recall(self._workspace, question, OWNER, top_k=HITS)
        hits = (hit for hit in found if not self._workspace.archive.queue.is_from_impostor(hit.ref))
        return list(filter(None, (self._passage(hit.ref, hit.snippet) for hit in hits)))

    def named(self, refs: Iterable[str]) -> list[Excerpt]:
        return list(filter(None, map(self._passage, refs)))

    def loops(self, direction: Direction | None = None) -> list[Excerpt]:
        """The most pressing commitments, since "what is due?" shares no word with any of them."""
        loops = self._draft.entries(Kind.COMMITMENT)
        live = [entry for entry in loops if entry.live and direction in (None, entry.direction)]
        live.sort(key=lambda entry: abs((entry.due or date.max) - self._draft.today))
        return self.named(entry.id for entry in live[:LOOPS])

    def _passage(self, ref: str, snippet: str = "") -> Excerpt | None:
        if self._draft.has_page(ref):
            page = self._draft.page(ref)
            origin, text = f"wiki page {title_of(page)}", own_text(page)
            if not text:
                return None  # its entries are passages of their own
        elif stored := self._workspace.archive.items.get(ref):
            origin, text = self._item_origin(stored), f"{stored.item.text}\n{stored.item.quoted}"
        elif entry := self._draft.get(ref):
            origin, text = self._entry_origin(entry), _entry_text(entry)
        else:
            return None
        text = redact(text)
        text = one_line(text if snippet[:60] in one_line(text) else unmarked(text))
        start = max(0, text.find(snippet[:60]) - CHARACTERS // 3) if len(text) > CHARACTERS else 0
        text = shorten(text[text.rfind(" ", max(0, start - 30), start) + 1 or start :], CHARACTERS)
        snippet = snippet or shorten(text, QUOTE_CHARACTERS)
        return Excerpt(ref, shorten(redact(origin), QUOTE_CHARACTERS), text, snippet)

    def _item_origin(self, stored: Stored) -> str:
        item = stored.item
        day = item.at.astimezone(self._workspace.settings.owner.zone).date()
        author = (
            f" from {name_of(item.author)} {item.author.address}" if item.author.address else ""
        )
        to = f" to {', '.join(map(name_of, item.to[:3]))}" if item.to else ""
        return f"{item.kind}{author}{to}, {_spelled(day)}: {item.title}"

    def _entry_origin(self, entry: Entry) -> str:
        parts = [
            f"wiki, {title_of(self._draft.page(entry.page))}",
            entry.agent and f"noted by agent {entry.agent}",
            entry.unconfirmed and "unconfirmed",
            not entry.live and entry.kind is not Kind.QUESTION and "no longer current",
        ]
        return ", ".join(part for part in parts if part)


def _entry_text(entry: Entry) -> str:
    stance = "you owe this" if entry.direction is Direction.I_OWE else "you are waiting for this"
    parts = [
        entry.text,
        entry.kind is Kind.COMMITMENT and (stance if entry.status is Status.OPEN else entry.status),
        entry.party and f"{role(entry)} {entry.party.name or entry.party.address}",
        entry.due and f"due {_spelled(entry.due)}",
        entry.wording and f"due {entry.wording}",
        entry.on and f"{'on' if entry.kind is Kind.LOGISTICS else 'noted'} {_spelled(entry.on)}",
        entry.until and f"until {_spelled(entry.until)}",
        entry.answer and f"answer: {entry.answer}",
    ]
    quotes = (f'{cited.author} wrote: "{cited.quote}"' for cited in entry.evidence[-2:])
    return " ".join([" · ".join(part for part in parts if part).rstrip(".") + ".", *quotes])


def _spelled(day: date) -> str:
    """In words and in figures, since the check looks for whichever the answer uses."""
    return f"{in_words(day)} ({day})"
