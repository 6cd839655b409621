"""Gives each source with something to read a session, one after another."""

import json
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from openbrain.config.settings import Source
from openbrain.errors import OpenBrainError
from openbrain.llm.budget import Budget, Spent
from openbrain.llm.provider import ModelDown
from openbrain.readers.registry import chat_for, reader_for, reader_kind
from openbrain.run.gather import Intake, connector_errors
from openbrain.run.report import SourceReport
from openbrain.sources import Connector, Explorable, Found
from openbrain.text.digest import digest
from openbrain.text.progress import Counted
from openbrain.wiki.draft import Change
from openbrain.wiki.history import run_action
from openbrain.wiki.questions import active_questions
from openbrain.workspace import Workspace, goal_of

if TYPE_CHECKING:
    from openbrain.llm.chat import Chat
    from openbrain.run.apply import Applied

PASSES = 4
"""A source's session can send another's items back for a second look, or leave budget over."""


@dataclass(frozen=True)
class SourceVisit:
    """One source's part in a run."""

    source: Source
    report: SourceReport
    intake: Intake
    connector: Connector | None
    """None if the fetch failed. What is queued is read all the same."""


class SessionRunner:
    """The reading part of a run, which shares the budget among the sources."""

    def __init__(
        self, workspace: Workspace, run: int, budget: Budget, progress: Callable[[str], None]
    ) -> None:
        self._workspace, self._run, self._budget, self._progress = workspace, run, budget, progress
        self._queue = workspace.archive.queue
        self._passed_over: dict[str, set[int]] = defaultdict(set)
        self.changes: dict[str, Change] = {}
        self.stopped_by = ""
        """The limit that ended the reading, if one did."""

    def read(self, visits: list[SourceVisit]) -> None:
        """Read every queue. Raises what stops all reading, such as a model that is down."""
        exploring = {visit.source.name for visit in visits if self._worth_exploring(visit)}
        try:
            for _ in range(PASSES):
                due = [
                    v for v in visits if v.source.name in exploring or self._has_work(v.source.name)
                ]
                for number, visit in enumerate(due):
                    self._budget.start_turn(visit.source.name, sharing=len(due) - number)
                    self._session(visit, explore=visit.source.name in exploring)
                exploring.clear()
            if any(visit.report.read for visit in visits) and self._chat:
                self._summarise(self._chat)
        except Spent as limit:
            self.stopped_by = str(limit)

    @cached_property
    def _chat(self) -> "Chat | None":
        return chat_for(self._workspace, self._budget)

    def _has_work(self, source: str) -> bool:
        waiting, passed = self._queue.count(source), self._passed_over[source]
        if 0 < waiting <= len(passed):
            return any(each.item not in passed for each in self._queue.pending(source))
        return waiting > 0

    def _session(self, visit: SourceVisit, *, explore: bool) -> None:
        name = visit.source.name
        if not (explore or self._has_work(name)):
            return
        # Imported here, so that a quiet night never loads LangGraph or a model's client.
        from openbrain.llm.tracing import tracing
        from openbrain.run.session import SessionTools, SourceSession, run_session

        self._progress(f"{name}: reading, {self._queue.count(name):,} to go")
        tools = SessionTools(
            run=self._run,
            budget=self._budget,
            reader=reader_for(self._workspace, self._chat),
            chat=self._chat,
            explorable=_GuardedTools(visit) if explore else None,
            passed_over=self._passed_over[name],
            store=lambda found: visit.intake.store(found.items),
            applied=lambda applied: self._record(visit, applied),
            on_error=visit.report.fail,
        )
        session = SourceSession(self._workspace, visit.source, tools)
        try:
            with tracing(self._workspace):
                run_session(session)
        except OpenBrainError as error:
            visit.report.error = visit.report.error or str(error)
            raise
        finally:
            visit.report.skipped += session.recovery.set_aside
            visit.report.notices += session.recovery.put_off
        if explore and not visit.report.error:
            self._workspace.archive.set_note(f"explored {name}", json.dumps(self._aims(visit)))

    def _summarise(self, chat: "Chat") -> None:
        """Have the model summarise changed pages, at the cost of the source that was read last."""
        from openbrain.llm.tracing import tracing
        from openbrain.run import summaries

        # They can wait for another night, so a model that fails now does not fail the run.
        with tracing(self._workspace), suppress(ModelDown):
            summaries.write(self._workspace, chat, run_action(self._run))

    def _record(self, visit: SourceVisit, applied: "Applied") -> None:
        report = visit.report
        report.read += applied.read
        report.refused += applied.refused
        report.skipped += applied.skipped
        for name, change in applied.changes.items():
            self.changes[name] = Change(self.changes.get(name, change).before, change.after)
        left = self._queue.count(report.name)
        told = f"{report.name}: read {report.read:,}, {left:,} to go"
        self._progress(Counted(told, report.read, report.read + left))

    def _worth_exploring(self, visit: SourceVisit) -> bool:
        """True with news, a new goal or a new question. A quiet night makes no model call."""
        uses_model = reader_kind(self._workspace.settings.model).uses_model
        if not uses_model or not isinstance(visit.connector, Explorable):
            return False
        explored = json.loads(self._workspace.archive.note(f"explored {visit.source.name}") or "[]")
        return bool(visit.report.fetched or set(self._aims(visit)) - set(explored))

    def _aims(self, visit: SourceVisit) -> list[str]:
        from openbrain.run.explore import guiding

        assert isinstance(visit.connector, Explorable)
        questions = guiding(
            active_questions(self._workspace.wiki.read()), public=visit.connector.public
        )
        return [digest(aim) for aim in (goal_of(visit.source), *questions)]


class _GuardedTools:
    """A connector's tools, whose failure fails the source but lets its queue be read."""

    def __init__(self, visit: SourceVisit) -> None:
        assert isinstance(visit.connector, Explorable)
        self._connector: Explorable = visit.connector
        self._report: SourceReport = visit.report
        self.public = visit.connector.public

    def search(self, query: str) -> Found:
        return self._use(self._connector.search, query)

    def open(self, lead: str) -> Found:
        return self._use(self._connector.open, lead)

    def _use(self, tool: Callable[[str], Found], argument: str) -> Found:
        try:
            with connector_errors(self._report.name):
                return Found() if self._report.error else tool(argument)
        except OpenBrainError as error:
            self._report.error = str(error)
            return Found()
