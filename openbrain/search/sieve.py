"""Choosing among ranked matches: only what the audience may see, and each conversation once."""

from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from openbrain.access.audience import Audience
from openbrain.search import contents
from openbrain.search.answers import best_answers
from openbrain.search.document import Document, query_terms, terms
from openbrain.search.question import Asked
from openbrain.search.reading import Library
from openbrain.wiki.page import WikiPage
from openbrain.workspace import Workspace

if TYPE_CHECKING:
    from openbrain.search.ranking import Match, Ranking

_ONE_MATTER = ("mail", "meeting")
"""The kinds whose thread is one conversation. A chat's goes on for years, so there a day is."""
_CHATS = ("slack",)
_LONGEST = 300
"""How many of a thread's messages are weighed against its best match."""


class _Conversation(NamedTuple):
    thread: int
    day: date | None


class Sieve:
    def __init__(self, workspace: Workspace, audience: Audience) -> None:
        self._workspace, self._audience = workspace, audience
        self._is_from_impostor = workspace.archive.queue.is_from_impostor

    def shown(self, ranking: "Ranking", asked: Asked) -> Iterator["Match"]:
        """A conversation stands where its best match does, and is shown by its best answer."""
        seen = set[_Conversation | str]()
        for match in ranking:
            conversation = self._conversation(match.document)
            names = {conversation, match.document.whole or conversation}
            if seen.isdisjoint(names) and (visible := self._visible(match, asked)):
                seen |= names
                yield self._best_answer(visible, conversation, ranking, asked)

    def _conversation(self, document: Document) -> _Conversation | str:
        """An impostor's message stands alone, or it could hide the thread that it answers."""
        kind = document.ref.partition(":")[0]
        if kind not in (*_ONE_MATTER, *_CHATS) or self._is_from_impostor(document.ref):
            return document.ref
        thread = self._workspace.archive.items.thread_of(document.ref) or 0
        return _Conversation(thread, document.day if kind in _CHATS else None)

    def _best_answer(
        self, match: "Match", conversation: _Conversation | str, ranking: "Ranking", asked: Asked
    ) -> "Match":
        if isinstance(conversation, str):
            return match
        zone = self._workspace.settings.owner.zone
        messages = [
            stored
            for stored in self._workspace.archive.find.in_thread(conversation.thread, _LONGEST)
            if conversation.day in (None, stored.item.at.astimezone(zone).date())
            and not self._is_from_impostor(stored.ref)
        ]
        if len(messages) < 2 or all(stored.ref != match.document.ref for stored in messages):
            return match
        for ref in best_answers(messages, ranking.strength, asked):
            if ref == match.document.ref:
                break
            if (other := ranking.own_words(ref)) and self._visible(other, asked):
                return other._replace(score=match.score)
        return match

    def _visible(self, match: "Match", asked: Asked) -> "Match | None":
        if not self._audience.limited:
            return match
        ref = match.document.ref
        if not self._library.visible.allows(ref):
            return None
        return self._on_what_is_shown(match, asked) if ref.endswith(".md") else match

    def _on_what_is_shown(self, match: "Match", asked: Asked) -> "Match | None":
        """A page is indexed whole, so its match may lie in a part that is hidden."""
        draft, path = self._library.draft, match.document.ref
        page = WikiPage(path, self._library.page_text(draft.page(path)))
        shown = next((d for d in contents.page_documents(page, draft.today) if d.ref == path), None)
        if shown is None:
            return None
        chunks, _ = shown.chunks()
        matched = match.document.chunks()[0][match.chunk]
        if matched in chunks:
            return match._replace(document=shown, chunk=chunks.index(matched))
        wanted = set(query_terms(asked.topic))
        shared = [len(wanted & terms(f"{shown.title} {chunk}")) for chunk in chunks]
        best = shared.index(max(shared))
        return match._replace(document=shown, chunk=best) if shared[best] else None

    @cached_property
    def _library(self) -> Library:
        return Library(self._workspace, self._audience)
