"""One source's LangGraph session: its steps, and the order in which they run."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date

from langgraph.graph import END, START, StateGraph

from openbrain.access.trust import TrustBook
from openbrain.archive.runs import RefusalRecord
from openbrain.checker import check
from openbrain.config.settings import Source
from openbrain.llm.budget import Budget, Spent
from openbrain.llm.chat import Chat
from openbrain.llm.provider import ModelFailed
from openbrain.readers.batch import Batch, Reader, Turn
from openbrain.readers.proposals import Proposals
from openbrain.readers.rendering import render_entries
from openbrain.run import apply, explore, feeds, repair
from openbrain.run.recovery import Recovery
from openbrain.run.related import with_entries
from openbrain.run.triage import Backlog, Selection
from openbrain.sources.connector import Explorable, Found
from openbrain.sources.item import Genre
from openbrain.text.clean import shorten
from openbrain.text.redact import redact
from openbrain.wiki.candidates import verdicts
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.history import run_action
from openbrain.wiki.people import People
from openbrain.wiki.questions import active_questions, retire_questions
from openbrain.workspace import Workspace, goal_of

LOOK_UP_ROUNDS = 2
QUERIES_A_ROUND = 3
MOST_ENTRIES = 2000
MOST_SHOWN = 80
"""Of the entries that a batch may bear on, to a model."""
REJECTIONS_SHOWN = 8
ANSWERS, ANSWERS_SHOWN = "Your answers", 4
_SHOWN = (Kind.COMMITMENT, Kind.REPLY, Kind.CANDIDATE, Kind.QUESTION, Kind.FACT, Kind.LOGISTICS)


@dataclass(frozen=True)
class SessionState:
    """The batch in hand. Each step returns the next state."""

    taken: Selection = field(default_factory=Selection)
    batch: Batch | None = None
    turns: tuple[Turn, ...] = ()
    proposals: Proposals = field(default_factory=Proposals)
    repairing: bool = False
    repaired: bool = False


@dataclass(frozen=True, kw_only=True)
class SessionTools:
    """What the run lends a session."""

    run: int
    budget: Budget
    reader: Reader
    chat: Chat | None
    explorable: Explorable | None
    passed_over: set[int]
    """The items that the model failed on tonight, which no session tries again."""
    store: Callable[[Found], object]
    applied: Callable[[apply.Applied], object]
    on_error: Callable[[str], object]
    """Fails the source, and lets the session go on."""


class SourceSession:
    """The steps. Each sees only this source's items, its goal, the brief and the wiki."""

    def __init__(self, workspace: Workspace, source: Source, tools: SessionTools) -> None:
        self.source = source
        self._workspace, self._tools, self._archive = workspace, tools, workspace.archive
        draft = workspace.wiki.read()
        self._brief = brief_for_readers(workspace, draft)
        self._interests = feeds.Interests(workspace.brief(), source.goal)
        owner = workspace.settings.owner
        self._backlog = Backlog(
            self._archive,
            source.name,
            TrustBook(owner, self._archive.items, People(draft)),
            self._interests,
            tools.passed_over,
            skim_for=owner if tools.reader.converses else None,
        )
        self.recovery = Recovery(
            tools.reader.capacity,
            lambda batch: self._propose(batch, (), final=True),
            self._backlog,
            workspace,
        )
        self._questions: list[Entry] = []

    def review_questions(self, state: SessionState) -> SessionState:
        """Take up the questions that are still worth answering. They lead the exploring."""
        self._questions = self._tidy_questions()
        return state

    def explore(self, state: SessionState) -> SessionState:
        chat, connector = self._tools.chat, self._tools.explorable
        if chat and connector:
            questions = explore.guiding(self._questions, public=connector.public)
            goal = goal_of(self.source)
            try:
                for found in explore.explore(chat, connector, goal, questions, self._refuse):
                    self._tools.store(found)
            except ModelFailed as failure:
                self._tools.on_error(f"Exploring failed. {failure}")
        return state

    def triage(self, state: SessionState) -> SessionState:
        budget, reader, recovery = self._tools.budget, self._tools.reader, self.recovery
        if budget.turn_is_over():
            return SessionState()
        affordable = budget.tokens_left_in_turn() if reader.converses else None
        taken = self._backlog.take(
            recovery.tokens * 3 // 4, recovery.passages, affordable=affordable
        )
        if taken is None:
            recovery.finish()
            return SessionState()
        budget.require()
        draft, settings = self._workspace.wiki.read(), self._workspace.settings
        live = [entry for entry in draft.entries() if entry.live and entry.kind in _SHOWN]
        hidden = {entry.id for entry in apply.drawn_from(live, taken.reread)}
        passages, entries = with_entries(
            taken.passages,
            (entry for entry in live if entry.id not in hidden and taken.passages),
            self._archive,
            People(draft),
            most=MOST_SHOWN if reader.converses else MOST_ENTRIES,
        )
        batch = Batch(
            owner=settings.owner,
            brief=self._brief,
            goal=goal_of(self.source),
            today=settings.today(),
            passages=tuple(sorted(passages, key=lambda passage: passage.item.at)),
            entries=tuple(entries),
            language=settings.language,
            tokens=recovery.tokens,
            verdicts=verdicts(draft),
        )
        return SessionState(taken, batch)

    def read(self, state: SessionState) -> SessionState:
        assert state.batch
        if state.repairing:
            return self._repair(state, state.batch)
        if not state.batch.passages:
            return state
        try:
            proposals = self._propose(
                state.batch, state.turns, final=len(state.turns) >= LOOK_UP_ROUNDS
            )
        except ModelFailed as failure:
            self.recovery.failed(state.taken, state.batch, failure)
            return SessionState()
        if not proposals.look_up:
            self.recovery.succeeded()
        # What came with a request for a look-up stands, unless the new reply has its own.
        kept = {name: sent for name, sent in state.proposals if not getattr(proposals, name)}
        kept.pop("look_up", None)
        return replace(state, proposals=proposals.model_copy(update=kept))

    def look_up(self, state: SessionState) -> SessionState:
        from openbrain.access.audience import Audience
        from openbrain.search import search

        draft, found = self._workspace.wiki.read(), list[Entry | None]()
        for query in state.proposals.look_up[:QUERIES_A_ROUND]:
            audience = Audience(private=True, wiki_only=True)
            hits = search(self._workspace, query[:200], audience, top_k=4, keywords_only=True)
            found += (draft.get(hit.ref) for hit in hits)
        last = len(state.turns) + 1 == LOOK_UP_ROUNDS
        response = render_entries(dict.fromkeys(filter(None, found))) or "Nothing found."
        response += "\nNow send all your proposals" + (", with no look_up." if last else ".")
        turn = Turn(Proposals(look_up=state.proposals.look_up[:QUERIES_A_ROUND]), response)
        return replace(state, turns=(*state.turns, turn))

    def check(self, state: SessionState) -> SessionState:
        """Try the proposals on a copy of the wiki, and give a model one chance to repair them."""
        assert state.batch
        if state.repaired or not self._tools.reader.converses or state.proposals == Proposals():
            return state
        draft = self._workspace.wiki.read()
        case = apply.case_for(self._workspace, self.source.name, state.batch, draft)
        refusals = [refusal for refusal in check(case, state.proposals) if refusal.repairable]
        if not refusals:
            return state
        return replace(state, turns=(*state.turns, repair.request(refusals)), repairing=True)

    def apply(self, state: SessionState) -> SessionState:
        assert state.batch
        run, name = self._tools.run, self.source.name
        self._tools.applied(
            apply.apply(self._workspace, run, name, state.taken, state.batch, state.proposals)
        )
        return SessionState()

    def revisit_questions(self, state: SessionState) -> SessionState:
        """Reading has answered some and raised others, so the list is cut to size again."""
        self._tidy_questions()
        return state

    def _propose(self, batch: Batch, turns: tuple[Turn, ...], *, final: bool) -> Proposals:
        reader = self._tools.reader
        if not reader.converses:
            others = tuple(p for p in batch.passages if p.item.genre is not Genre.FEED)
            finds = feeds.best_finds(batch.passages, self._interests)
            return reader.read(replace(batch, passages=others)).model_copy(update={"finds": finds})
        reply = reader.read(batch, turns)
        queries = [query for query in reply.look_up if query.strip()]
        if not final:
            return reply.model_copy(update={"look_up": queries})
        answer = reply.model_copy(update={"look_up": []})
        if queries and answer == Proposals():
            raise ModelFailed("The model keeps asking for look-ups and never answers.")
        return answer

    def _repair(self, state: SessionState, batch: Batch) -> SessionState:
        """What passed stands even if the repair fails. What was not corrected stays refused."""
        refused = state.turns[-1].reply
        try:
            corrected = self._tools.reader.read(repair.part_to_show(batch, refused), state.turns)
        except (ModelFailed, Spent):
            corrected = Proposals()
        proposals = repair.corrected(state.proposals, refused, corrected)
        return replace(state, proposals=proposals, repairing=False, repaired=True)

    def _tidy_questions(self) -> list[Entry]:
        with self._workspace.wiki.edit(
            "Review the questions", run_action(self._tools.run)
        ) as draft:
            retire_questions(draft)
            return active_questions(draft)

    def _refuse(self, proposal: str, reason: str) -> None:
        self._archive.runs.refuse(
            self._tools.run, RefusalRecord(self.source.name, None, proposal, reason)
        )


def run_session(session: SourceSession) -> None:
    """Run the steps as a graph until the source's queue, or its share of the budget, is empty."""
    graph = StateGraph(SessionState)
    for step in (
        session.review_questions,
        session.explore,
        session.triage,
        session.read,
        session.look_up,
        session.check,
        session.apply,
        session.revisit_questions,
    ):
        graph.add_node(step)

    graph.add_edge(START, "review_questions")
    graph.add_edge("review_questions", "explore")
    graph.add_edge("explore", "triage")
    graph.add_conditional_edges("triage", lambda s: "read" if s.batch else "revisit_questions")
    graph.add_conditional_edges("read", _after_reading)
    graph.add_edge("look_up", "read")
    graph.add_conditional_edges("check", lambda s: "read" if s.repairing else "apply")
    graph.add_edge("apply", "triage")
    graph.add_edge("revisit_questions", END)

    # The archive is the checkpoint, and the queue and the budget bound the number of steps.
    graph.compile().invoke(
        SessionState(), {"recursion_limit": 10**9, "run_name": session.source.name}
    )


def _after_reading(state: SessionState) -> str:
    if state.batch is None:
        return "triage"  # the model failed, and gets a smaller batch
    return "look_up" if state.proposals.look_up else "check"


def brief_for_readers(workspace: Workspace, draft: Draft) -> str:
    """The brief without its empty sections, and with the owner's last rejections and answers."""
    brief = re.sub(r"(?m)^#+ .*\s*(?=^#|\Z)", "", workspace.brief()).strip()
    rejected = draft.ledger.all("rejected")
    latest = sorted(rejected, key=lambda name: (rejected[name], name))[-REJECTIONS_SHOWN:]
    entries = (entry for name in latest if (entry := draft.get(name)) and not entry.live)
    lines = [f"- {shorten(entry.text, 80)}" for entry in entries if not entry.unconfirmed]
    if lines:
        brief = "\n".join([brief, "", "## Rejected by the owner", *lines]).strip()
    answers = [e for e in draft.entries(Kind.FACT) if e.live and e.section == ANSWERS]
    answers.sort(key=lambda entry: (entry.on or date.min, entry.id))
    if told := [f"- {shorten(entry.text, 160)}" for entry in answers[-ANSWERS_SHOWN:]]:
        brief = "\n".join([brief, "", "## Answered by the owner", *told]).strip()
    return redact(brief)
