"""Gives each source with something to read a session, one after another, and then research."""

import json
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from openbrain import search
from openbrain.errors import OpenBrainError
from openbrain.llm.budget import Budget, Spent
from openbrain.llm.provider import ModelDown
from openbrain.readers.registry import chat_for, reader_for, reader_kind
from openbrain.run.consolidate import consolidate
from openbrain.run.research.due import due_questions
from openbrain.run.visit import GuardedTools, SourceVisit
from openbrain.sources import Explorable
from openbrain.text.digest import digest
from openbrain.text.progress import Counted
from openbrain.views.people import page as people
from openbrain.views.projects import page as projects
from openbrain.wiki.draft import Change
from openbrain.wiki.history import run_action
from openbrain.wiki.log import log_changes
from openbrain.wiki.people import People
from openbrain.wiki.questions import active_questions
from openbrain.workspace import Workspace, goal_of

if TYPE_CHECKING:
    from openbrain.llm.chat import Chat
    from openbrain.run.apply import Applied

PASSES = 4
"""A source's session can send another's items back for a second look, or leave budget over."""


class SessionRunner:
    """The sessions of a run, which share its budget."""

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
        except Spent as limit:
            self.stopped_by = str(limit)

    def research(self, visits: list[SourceVisit], *, rehearsal: bool) -> None:
        """Raise questions from what was read, research those that are due, and summarise."""
        news = any(visit.report.read for visit in visits)
        if (draft := self._workspace.wiki.read()).problems:
            return
        if news:
            self._find_gaps()
            draft = self._workspace.wiki.read()
        if due := due_questions(self._workspace, draft):
            # Imported here, so that a quiet night never loads LangGraph.
            from openbrain.run.research.session import ResearchTools, run_research

            self._progress(f"Researching {len(due):,} of the open questions")
            if not rehearsal:  # its copy has no index, and a search encodes what it has time for
                search.update(self._workspace, progress=self._progress)
            tools = ResearchTools(
                run=self._run,
                budget=self._budget,
                chat=self._chat,
                visits=visits,
                changed=self._add,
            )
            run_research(self._workspace, due, tools)
        if news and self._chat and not self.stopped_by:
            self._summarise(self._chat)

    def _find_gaps(self) -> None:
        from openbrain.run.research.gaps import raise_questions

        with self._workspace.wiki.edit("Look for gaps", run_action(self._run)) as draft:
            consolidate(self._workspace, draft)  # what it merges or archives needs no question
            projects.refresh(self._workspace, draft)
            people.refresh(self._workspace, draft, People(draft))
            raise_questions(self._workspace, draft)
            log_changes(draft, "Tidying", draft.changes.values())
        self._add(draft.changes)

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
            explorable=GuardedTools(visit) if explore else None,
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
        with tracing(self._workspace), suppress(ModelDown, Spent):
            summaries.write(self._workspace, chat, run_action(self._run))

    def _record(self, visit: SourceVisit, applied: "Applied") -> None:
        report = visit.report
        report.read += applied.read
        report.refused += applied.refused
        report.skipped += applied.skipped
        self._add(applied.changes)
        left = self._queue.count(report.name)
        told = f"{report.name}: read {report.read:,}, {left:,} to go"
        self._progress(Counted(told, report.read, report.read + left))

    def _add(self, changes: dict[str, Change]) -> None:
        for name, change in changes.items():
            self.changes[name] = Change(self.changes.get(name, change).before, change.after)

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
