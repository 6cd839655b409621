"""The tools that tell of people, projects and loops."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from openbrain.access.audience import audience_of
from openbrain.actions import context, loops, people, projects
from openbrain.actions.loop_filters import LoopFilter, matching
from openbrain.actions.status import health_of
from openbrain.mcp.answers import Reply, rows, text_part
from openbrain.mcp.tools import All, Offset, Repository, ToolGroup, Who
from openbrain.wiki.entries import Direction, Kind

Way = Annotated[
    Literal["i_owe", "owed_to_me"] | None, Field(description="`i_owe`: it is the user's to do.")
]
Matter = Annotated[str, Field(description="A project's title or alias.")]


class MatterTools(ToolGroup):
    def context(self, project: Repository = "") -> Reply:
        """Get what you need to start, unless you were given it: who the user is, their active
        projects, what is due, and whether the brain is out of date."""
        with self._call("context") as (workspace, client):
            return text_part({}, context.context(workspace, project=project, client=client.name), 0)

    def person(self, name: Who = "", offset: Offset = 0) -> Reply:
        """Get a person: role, firm, contact details, projects, what was last discussed, and what
        is open both ways. With no name, list everyone, the latest contact first."""
        with self._call("person") as (workspace, client):
            if not name:
                return rows(people.people(workspace, audience_of(client)), offset)
            found = people.person(workspace, name, audience_of(client))
        return text_part({**vars(found.card), "loops": found.loops}, found.text, offset)

    def project(self, name: Matter = "", offset: Offset = 0) -> Reply:
        """Get a project: where it stands, the next step, people, open loops, decisions and its
        timeline. With no name, list the active projects."""
        with self._call("project") as (workspace, client):
            if not name:
                cards = projects.projects(workspace, audience_of(client))
                return rows(
                    [_summary(card) | {"standing": card.standing} for card in cards], offset
                )
            found = projects.project(workspace, name, audience_of(client))
        return text_part(_summary(found.card) | {"loops": found.card.loops}, found.text, offset)

    def commitments(
        self,
        all: All = False,
        offset: Offset = 0,
        person: Who = "",
        project: Matter = "",
        direction: Way = None,
        since: Annotated[date | None, Field(description="Due on or after this day.")] = None,
        until: Annotated[date | None, Field(description="Due on or before this day.")] = None,
    ) -> Reply:
        """List what the user owes (`i_owe`) and is waiting for (`owed_to_me`), earliest due first,
        with the sentences that show it. An `unconfirmed` one rests on a stranger's word."""
        way = Direction(direction) if direction else None
        only = LoopFilter(
            person=person, project=project, direction=way, since=since, until=until, all=all
        )
        return self._loops("commitments", Kind.COMMITMENT, only, offset)

    def replies(
        self, person: Who = "", project: Matter = "", direction: Way = None, offset: Offset = 0
    ) -> Reply:
        """List the recent questions in mail and chat that still want an answer, oldest first."""
        way = Direction(direction) if direction else None
        only = LoopFilter(person=person, project=project, direction=way)
        return self._loops("replies", Kind.REPLY, only, offset)

    def questions(self, all: All = False, offset: Offset = 0) -> Reply:
        """List the open questions: what the sources could not settle. Only the user answers."""
        with self._call("questions") as (workspace, client):
            return rows(loops.questions(workspace, audience_of(client), all=all), offset)

    def _loops(self, tool: str, kind: Kind, only: LoopFilter, offset: int) -> Reply:
        with self._call(tool) as (workspace, client):
            found = matching(workspace, audience_of(client), kind, only)
            warning = health_of(workspace).summary
        return rows(found, offset, **({"warning": warning} if warning else {}))


def _summary(card: projects.ProjectCard) -> dict[str, object]:
    names = ("title", "page", "aliases", "dormant", "last_news", "people")
    return {name: getattr(card, name) for name in (*names, "next_step", "next_text", "next_from")}
