"""The research session: for each question, search, let a model look further, check, record."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from langgraph.graph import END, START, StateGraph

from openbrain.access.trust import TrustBook
from openbrain.checker import Refusal, check
from openbrain.checker.case import Case
from openbrain.llm.budget import Budget, Spent
from openbrain.llm.chat import Chat
from openbrain.llm.provider import Message, ModelDown, ModelFailed, ModelUnwilling
from openbrain.llm.tracing import tracing
from openbrain.readers.proposals import Answer, Proposals
from openbrain.run.apply import logged
from openbrain.run.research.due import DueQuestion, mark_researched
from openbrain.run.research.inquiry import Inquiry, ResearchStep, around
from openbrain.run.research.leads import MOST_LEADS, WORTH_SHOWING, LeadFinder, leads_among
from openbrain.run.research.public import SPENDER, PublicSearch
from openbrain.run.visit import SourceVisit
from openbrain.wiki.draft import Change, Draft
from openbrain.wiki.entries import Entry, Evidence
from openbrain.wiki.history import run_action
from openbrain.wiki.log import log_changes
from openbrain.wiki.people import People
from openbrain.workspace import Workspace, prompt

MOST_STEPS = 4
"""Model calls for one question."""
MOST_WITH_A_MODEL = 10
"""Questions in one night. The others wait for the next."""
TOKENS_A_STEP = 2000
RESERVED = 1600
"""Tokens of the context for the instructions and the replies."""


@dataclass(frozen=True)
class ResearchState:
    """The question in hand. Each step returns the next state."""

    due: DueQuestion | None = None
    inquiry: Inquiry | None = None
    messages: tuple[Message, ...] = ()
    """Empty unless the model is to be asked next."""
    step: ResearchStep = field(default_factory=ResearchStep)
    leads: tuple[Evidence, ...] = ()
    answer: Answer | None = None
    finished: bool = True
    """False if the model could not be asked, so that the next run tries again."""


@dataclass(frozen=True, kw_only=True)
class ResearchTools:
    """What the run lends the session."""

    run: int
    budget: Budget
    chat: Chat | None
    visits: Sequence[SourceVisit]
    changed: Callable[[dict[str, Change]], object]


class ResearchSession:
    def __init__(
        self, workspace: Workspace, due: Sequence[DueQuestion], tools: ResearchTools
    ) -> None:
        self._workspace, self._due, self._tools = workspace, list(due), tools
        people = People(workspace.wiki.read())
        book = TrustBook(workspace.settings.owner, workspace.archive.items, people)
        self._finder = LeadFinder(workspace, book)
        self._web = PublicSearch(workspace.archive, tools.run, tools.visits)
        self._turns = MOST_WITH_A_MODEL
        """How many more questions the model may take up tonight."""
        self.stopped_by: Spent | ModelDown | None = None
        room = tools.chat.context_tokens - RESERVED if tools.chat else 0
        self._room = min(TOKENS_A_STEP, room // MOST_STEPS)

    def search(self, state: ResearchState) -> ResearchState:
        """Take the next question, and find its leads by code."""
        if not self._due or self._tools.budget.seconds_left() <= 0:
            return ResearchState()
        due = self._due.pop(0)
        question = due.question
        excerpts = self._finder.excerpts(question, after=min(due.searched, due.read))
        unseen = [excerpt for excerpt in excerpts if excerpt.stored.id > due.searched]
        state = ResearchState(due, leads=tuple(lead.evidence for lead in leads_among(unseen)))
        # A new question of the owner's is always worth a model, which may think of better words.
        wanted = not (due.read or question.evidence) or any(
            excerpt.fits and excerpt.score >= WORTH_SHOWING for excerpt in excerpts
        )
        if not (self._tools.chat and wanted):
            return state
        if self._turns <= 0:
            return replace(state, finished=False)
        self._turns -= 1
        inquiry = Inquiry(self._workspace, question, self._finder, self._web)
        request = f"{inquiry.opening()}\n{inquiry.show(map(around, excerpts[:8]), self._room)}"
        messages: tuple[Message, ...] = ("system", prompt("research")), ("user", request)
        return replace(state, inquiry=inquiry, messages=messages)

    def think(self, state: ResearchState) -> ResearchState:
        """Ask the model for its next step. If it cannot be asked, the leads are kept."""
        assert self._tools.chat
        try:
            return replace(state, step=self._tools.chat.ask(state.messages, ResearchStep))
        except ModelFailed as failure:
            passing = isinstance(failure, ModelUnwilling)
            return replace(state, step=ResearchStep(), finished=not passing)
        except (Spent, ModelDown) as stop:
            self._turns, self.stopped_by = 0, stop
            return replace(state, step=ResearchStep(), finished=False)

    def look_further(self, state: ResearchState) -> ResearchState:
        assert state.inquiry
        if _steps(state) >= MOST_STEPS or not _wants_tools(state.step):
            return replace(state, messages=())
        found = state.inquiry.show(state.inquiry.use_tools(state.step), self._room)
        last = "\nThis is your last step: answer, or give up." * (_steps(state) + 1 == MOST_STEPS)
        return _told(state, found + last)

    def check(self, state: ResearchState) -> ResearchState:
        """Try the answer on a copy of the wiki. The first refusal gets a repair."""
        assert state.due
        answer = _answers(state.step)[0].model_copy(update={"id": state.due.question.id})
        first, state = state.answer is None, replace(state, answer=answer)
        refusals = self._refusals(state, self._workspace.wiki.read())
        if refusals and refusals[0].repairable and first and _steps(state) < MOST_STEPS:
            return _told(state, f"Refused: {refusals[0].reason}. Correct it, or give up.")
        return replace(state, messages=())

    def record(self, state: ResearchState) -> ResearchState:
        assert state.due
        workspace, asked = self._workspace, state.due.question
        with workspace.wiki.edit("Research a question", run_action(self._tools.run)) as draft:
            now = draft.get(asked.id)
            if now and now.live and now.text == asked.text:  # the owner may have been quicker
                self._settle(state, now, draft)
            mark_researched(workspace, draft, asked, fully=state.finished)
            log_changes(draft, "Research", draft.changes.values())
        self._tools.changed(draft.changes)
        return ResearchState()

    def _settle(self, state: ResearchState, question: Entry, draft: Draft) -> None:
        leads, items = list(state.leads), self._workspace.archive.items
        if state.answer and state.inquiry:
            cited = state.inquiry.cited(state.answer.cite)
            if not all(items.get(evidence.ref) for evidence in cited):
                return  # forgotten while the model read it
            refusals = self._refusals(state, draft)
            for refusal in refusals:
                refused = logged(
                    SPENDER, state.inquiry.batch(), refusal, cited[0].ref if cited else ""
                )
                self._workspace.archive.runs.refuse(self._tools.run, refused)
            if not refusals:
                return
            # What may not settle a question, such as a stranger's word, can still be shown.
            leads = leads if refusals[0].repairable else [*cited, *leads]
        raising = {cited.quote for cited in question.evidence}
        kept: dict[str, Evidence] = {}
        for lead in (*leads, *question.leads):
            forgotten = draft.ledger.forgotten(f"{lead.ref} {lead.quote}")
            if items.get(lead.ref) and lead.quote not in raising and not forgotten:
                kept.setdefault(lead.ref, lead)
        if leads:
            draft.put(replace(question, leads=tuple(kept.values())[:MOST_LEADS]))

    def _refusals(self, state: ResearchState, draft: Draft) -> list[Refusal]:
        """Put the answer into the draft if it passes."""
        assert state.inquiry
        assert state.answer
        if state.inquiry.is_quoted(state.answer.cite):
            reason = "quoted text cannot settle a question, so it is shown as a lead"
            return [Refusal("answers", state.answer, reason, repairable=False)]
        case = Case(state.inquiry.batch(), SPENDER, draft, cache(self._workspace.archive.items.get))
        return check(case, Proposals(answers=[state.answer]))


def run_research(workspace: Workspace, due: Sequence[DueQuestion], tools: ResearchTools) -> None:
    """Run the steps as a graph until no question is due. Raises `ModelDown` once that is done."""
    tools.budget.start_turn(SPENDER, sharing=1)
    session = ResearchSession(workspace, due, tools)
    graph = StateGraph(ResearchState)
    for step in (
        session.search,
        session.think,
        session.look_further,
        session.check,
        session.record,
    ):
        graph.add_node(step)
    graph.add_edge(START, "search")
    graph.add_conditional_edges("search", lambda s: _next(s) if s.due else END)
    graph.add_conditional_edges("think", lambda s: "check" if _answers(s.step) else "look_further")
    graph.add_conditional_edges("look_further", _next)
    graph.add_conditional_edges("check", _next)
    graph.add_edge("record", "search")
    with tracing(workspace):
        graph.compile().invoke(ResearchState(), {"recursion_limit": 10**9, "run_name": "research"})
    if isinstance(session.stopped_by, ModelDown):
        raise session.stopped_by


def _next(state: ResearchState) -> str:
    return "think" if state.messages else "record"


def _answers(step: ResearchStep) -> list[Answer]:
    return [answer for answer in step.answers if answer.cite or answer.text.strip()]


def _wants_tools(step: ResearchStep) -> bool:
    return bool(step.threads or "".join([*step.search, *step.people, *step.web]).strip())


def _steps(state: ResearchState) -> int:
    return len(state.messages) // 2


def _told(state: ResearchState, response: str) -> ResearchState:
    reply: Message = ("assistant", state.step.model_dump_json(exclude_defaults=True))
    return replace(state, messages=(*state.messages, reply, ("user", response)))
