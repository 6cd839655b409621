"""The actions, for Python programs.

Each method imports its feature when it is called, so that a program pays only for what it uses.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any

from openbrain.access.audience import OWNER
from openbrain.actions import loops, settle
from openbrain.config.home import Home
from openbrain.workspace import Workspace, open_workspace

if TYPE_CHECKING:
    from openbrain.actions.ask import CitedAnswer
    from openbrain.actions.draft import Letter
    from openbrain.actions.memory import Memory
    from openbrain.actions.people import PersonCard
    from openbrain.actions.prep import Prep
    from openbrain.actions.projects import ProjectCard
    from openbrain.actions.search import Hit
    from openbrain.actions.status import StatusReport
    from openbrain.actions.today import Today
    from openbrain.actions.undo import Logged
    from openbrain.run.report import RunReport
    from openbrain.wiki.entries import Entry

Ids = str | Sequence[str]


class Brain:
    """The brain in `home`, else in `OPENBRAIN_HOME`, else in `~/.openbrain`.

    It holds nothing open between calls, so it can be shared between threads and always sees hand
    edits. Ids may be given as any unique prefix. Failures raise `OpenBrainError`.
    """

    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        self.home = Home(home).path

    def run(
        self,
        sources: Sequence[str] = (),
        *,
        since: date | None = None,
        reread: bool = False,
        dry_run: bool = False,
        if_due: bool = False,
        progress: Callable[[str], None] = lambda _: None,
    ) -> RunReport:
        """Fetch and read these sources, or all. A source that fails is in the report."""
        from openbrain import nightly

        with self._open() as workspace:
            return nightly.run(
                workspace,
                sources,
                since=since,
                reread=reread,
                dry_run=dry_run,
                if_due=if_due,
                progress=progress,
            )

    def today(self) -> Today:
        """What needs you today, as whole lists and as the ids that fit on one screen."""
        from openbrain.actions.today import as_json, today

        with self._open() as workspace:
            return as_json(workspace, today(workspace))

    def review(self) -> list[loops.Described]:
        """What waits for your verdict. Give it with `done`, `keep`, `drop` or `dismiss`."""
        from openbrain.actions.review import loops_to_review

        with self._open() as workspace:
            return [loops.described(workspace, entry) for entry in loops_to_review(workspace)]

    def commitments(self, *, all: bool = False) -> list[loops.Commitment]:
        """The open ones, or with `all` the closed and archived ones too."""
        with self._open() as workspace:
            return loops.commitments(workspace, OWNER, all=all)

    def replies(self) -> list[loops.AwaitedReply]:
        """The questions in mail and chat that still want an answer, both ways."""
        with self._open() as workspace:
            return loops.replies(workspace, OWNER)

    def add(
        self, text: str, *, to: str = "", from_: str = "", due: str | date = ""
    ) -> loops.Commitment:
        """Open a loop that you owe `to` someone, or are owed `from_` someone."""
        from openbrain.actions import compose

        with self._open() as workspace:
            added = compose.add(workspace, text, to=to, from_=from_, due=due)
            return loops.commitment(workspace, added)

    def edit(
        self,
        id: str,
        *,
        text: str | None = None,
        due: str | date | None = None,
        to: str | None = None,
        from_: str | None = None,
    ) -> loops.Described:
        """Change what is given. An empty date or person takes it off."""
        from openbrain.actions import compose

        with self._open() as workspace:
            changed = compose.edit(workspace, id, text=text, due=due, to=to, from_=from_)
            return loops.described(workspace, changed)

    def done(self, id: Ids) -> Any:
        """Tick off loops, replies or bills. One id returns its entry, and a list returns a list."""
        return self._settle(settle.done, id)

    def drop(self, id: Ids) -> Any:
        return self._settle(settle.drop, id)

    def reopen(self, id: Ids) -> Any:
        return self._settle(settle.reopen, id)

    def keep(self, id: Ids) -> Any:
        """Keep open what is probably done, or make a candidate a loop."""
        return self._settle(settle.keep, id)

    def dismiss(self, id: Ids) -> Any:
        """Put away a question, booking, reply or candidate, or a loop that is not yours."""
        return self._settle(settle.dismiss, id)

    def snooze(self, id: Ids, when: str | date) -> Any:
        """Hide until `when`: a date, or wording such as "friday" or "3d"."""
        return self._settle(partial(settle.snooze, when=when), id)

    def wake(self, id: Ids) -> Any:
        return self._settle(settle.wake, id)

    def prep(self, name: str = "") -> Prep:
        """A brief on a person, a project or a meeting. With no name, on the next meeting."""
        from openbrain.actions.prep import prep

        with self._open() as workspace:
            return prep(workspace, name, OWNER)

    def draft(self, id: str) -> Letter:
        """A reply or a reminder. Nothing is sent."""
        from openbrain.actions.draft import draft

        with self._open() as workspace:
            return draft(workspace, id, OWNER)

    def projects(self, *, all: bool = False) -> list[ProjectCard]:
        """List the active projects, the latest news first. `all` adds the dormant ones."""
        from openbrain.actions.projects import projects

        with self._open() as workspace:
            return projects(workspace, OWNER, dormant=all, items=True)

    def people(self) -> list[PersonCard]:
        """List everyone who has a page, the latest contact first."""
        from openbrain.actions.people import people

        with self._open() as workspace:
            return people(workspace, OWNER)

    def questions(self, *, all: bool = False) -> list[loops.OpenQuestion]:
        """The active ones, or with `all` the answered and stale ones too."""
        with self._open() as workspace:
            return loops.questions(workspace, OWNER, all=all)

    def answer(self, id: str, text: str) -> loops.OpenQuestion:
        with self._open() as workspace:
            return loops.answer(workspace, id, text)

    def remember(
        self,
        text: str,
        importance: float | None = None,
        *,
        project: str = "",
        until: date | str | None = None,
        replaces: str = "",
        private: bool = False,
        agent: str = "python",
    ) -> Memory:
        """Keep a note, marked as `agent`'s. `until` is its last day, `importance` from 0 to 1."""
        from openbrain.actions import memory

        note = memory.Note(
            text=text,
            agent=agent or "python",
            importance=importance,
            project=project,
            until=until,
            replaces=replaces,
            private=private,
        )
        with self._open() as workspace:
            return memory.remember(workspace, note, OWNER)

    def recall(
        self, query: str, top_k: int = 5, source: str | None = None, *, project: str | None = None
    ) -> list[Hit]:
        """Search the wiki and the archive, best first. `project` hides other projects' notes."""
        from openbrain.actions import memory

        audience = replace(OWNER, project=project or None)
        with self._open() as workspace:
            return memory.recall(workspace, query, audience, top_k=top_k, source=source)

    def ask(self, question: str, earlier: Sequence[CitedAnswer] = ()) -> CitedAnswer:
        """Answer with checked citations. `earlier` is the conversation so far."""
        from openbrain.actions.ask import ask

        with self._open() as workspace:
            return ask(workspace, question, earlier)

    def status(self) -> StatusReport:
        from openbrain.actions.status import status

        with self._open() as workspace:
            return status(workspace)

    def log(self, limit: int = 10) -> list[Logged]:
        """What the latest runs, commands and hand edits changed, newest first."""
        from openbrain.actions.undo import log

        with self._open() as workspace:
            return log(workspace, limit)

    def undo(self, target: str = "") -> Logged:
        """Reverse the last run or command, and keep whatever was edited since.

        With `target`, an id from `log`, it refuses unless that is still the last.
        """
        from openbrain.actions.undo import undo

        with self._open() as workspace:
            return undo(workspace, target)

    def _settle(
        self, action: Callable[[Workspace, Sequence[str]], list[Entry]], ids: Ids
    ) -> loops.Described | list[loops.Described]:
        with self._open() as workspace:
            settled = action(workspace, [ids] if isinstance(ids, str) else ids)
            described = [loops.described(workspace, entry) for entry in settled]
        return described[0] if isinstance(ids, str) else described

    def _open(self) -> AbstractContextManager[Workspace]:
        return open_workspace(self.home)


def remember(text: str, importance: float | None = None, **options: Any) -> Memory:
    """`Brain.remember`, on the brain in the usual home."""
    return Brain().remember(text, importance, **options)


def recall(
    query: str, top_k: int = 5, source: str | None = None, *, project: str | None = None
) -> list[Hit]:
    """`Brain.recall`, on the brain in the usual home."""
    return Brain().recall(query, top_k, source, project=project)
