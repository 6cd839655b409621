"""The tools that find and read."""

from dataclasses import replace
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from openbrain.access.audience import audience_of
from openbrain.actions import browse, changes, memory, search
from openbrain.mcp import answers
from openbrain.mcp.answers import Reply, rows, text_part, untrusted
from openbrain.mcp.tools import Offset, Repository, ToolGroup, Who
from openbrain.wiki.lines import mirror


class ReadingTools(ToolGroup):
    def search(
        self,
        query: Annotated[str, Field(description="Keywords or a question.")],
        top_k: Annotated[int, Field(ge=1, le=answers.ROWS)] = 5,
        source: Annotated[str, Field(description="One source's name, or `wiki`.")] = "",
        person: Who = "",
        since: date | None = None,
        until: date | None = None,
        project: Repository = "",
        offset: Offset = 0,
    ) -> Reply:
        """Search the user's wiki, remembered notes, mail and other sources, by keywords and by
        meaning. "last week" and "from Priya" are understood. Returns short snippets, best first,
        one for each thread, or none if nothing is relevant. Give a hit's `ref` to `read` or
        `thread` for more. `project` leaves out the notes of other projects."""
        with self._call("search") as (workspace, client):
            hits = memory.recall(
                workspace,
                query,
                replace(audience_of(client), project=project or None),
                top_k=top_k,
                source=source or None,
                person=person or None,
                since=since,
                until=until,
            )
            agents = memory.agents_of(workspace, hits)
        return rows([_described(hit, agents.get(hit.ref)) for hit in hits], offset)

    def read(
        self,
        ref: Annotated[str, Field(description="A ref, an entry's id, or a page's path or title.")],
        section: Annotated[str, Field(description="Only what is under this heading.")] = "",
        view: Literal["text", "outline", "links", "history"] = "text",
        offset: Offset = 0,
    ) -> Reply:
        """Read a wiki page, an entry with its evidence, or an original item such as a mail. For a
        long page, ask for the `outline` first and then for one section. `links` gives links,
        backlinks and relations, and `history` tells when it changed."""
        with self._call("read", ref) as (workspace, client):
            audience = audience_of(client)
            if view == "links":
                return untrusted(search.links(workspace, ref, audience))
            if view == "history":
                return rows(search.history(workspace, ref, audience), offset)
            if view == "outline":
                whole = search.outline(workspace, ref, audience)
            else:
                whole = search.show(workspace, ref, audience, section)
        return text_part(vars(replace(whole, text="")), whole.text, offset)

    def thread(
        self,
        ref: Annotated[
            str, Field(description="Of any message in it, or of an entry that cites one.")
        ],
        offset: Offset = 0,
    ) -> Reply:
        """Read a whole conversation, oldest first, without the history that each reply repeats."""
        with self._call("thread", ref) as (workspace, client):
            whole = search.thread(workspace, ref, audience_of(client))
        return text_part(vars(replace(whole, text="")), whole.text, offset)

    def browse(
        self,
        folder: Annotated[str, Field(description="Such as people, projects or notes.")] = "",
        offset: Offset = 0,
    ) -> Reply:
        """List the pages in a folder of the wiki, each with its description, and the folders in
        it. With no folder, list the top of the wiki."""
        with self._call("browse") as (workspace, client):
            return rows(browse.browse(workspace, folder, audience_of(client)), offset)

    def changes(
        self,
        cursor: Annotated[str, Field(description="From the last answer, or `now`.")] = "",
    ) -> Reply:
        """List the wiki's entries and pages that are new, changed or removed since a cursor, and
        give the next cursor. No cursor lists everything, and `now` only gives a cursor. Call
        again while `more` is true."""
        with self._call("changes") as (workspace, client):
            most = answers.ROWS
            while True:
                reply = _changes(changes.changes_since(workspace, client, cursor, most))
                if answers.fits(reply) or not (most := most // 2):
                    return reply


def _changes(found: changes.Changes) -> Reply:
    entries = [
        {"ref": entry.id, "page": entry.page, "text": "\n".join(mirror(entry, entry.page))}
        for entry in found.entries
    ]
    return untrusted(
        {"entries": entries, "pages": found.pages, "removed": found.removed},
        cursor=found.cursor,
        more=found.more,
        restarted=found.restarted,
    )


def _described(hit: search.Hit, agent: str | None) -> Reply:
    found = {name: value for name, value in vars(hit).items() if name != "path"}
    return found | ({"by_agent": agent} if agent else {})
