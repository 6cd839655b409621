"""Answering a question. A sentence is shown only if the passages that it cites bear it out."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from openbrain.actions.passages import Excerpt, Passages
from openbrain.checker.grounding import unsupported
from openbrain.errors import OpenBrainError, UsageError
from openbrain.llm.budget import Budget, Spent, estimate_tokens
from openbrain.llm.chat import Chat
from openbrain.llm.provider import Message
from openbrain.llm.providers import provider_for
from openbrain.readers.registry import reader_kind
from openbrain.text.clean import one_line, shorten
from openbrain.text.redact import redact
from openbrain.text.words import keywords
from openbrain.wiki.entries import Direction
from openbrain.workspace import Workspace, prompt

LONGEST_QUESTION = 2000
PASSAGE_TOKENS = 4000
REMEMBERED_TURNS = 3
SHOWN_PASSAGES = 5
SPENDER = "(ask)"
"""Stands for a source in the record of spending. No source can have this name."""

_LOOP_WORDS = keywords("owe due overdue waiting promise commitment")
_DIRECTIONS = {
    Direction.OWED_TO_ME: re.compile(r"(?i)\bI(?:['’]m| am)? waiting|(?:owe|promise)[sd]? me\b"),
    Direction.I_OWE: re.compile(r"(?i)\bI (?:owe|promise)"),
}


@dataclass(frozen=True)
class Claim:
    text: str
    refs: tuple[str, ...]


@dataclass(frozen=True)
class Citation:
    ref: str
    origin: str
    """Who wrote it, when and where."""
    quote: str


@dataclass(frozen=True)
class CitedAnswer:
    question: str
    claims: list[Claim]
    """None with the built-in reader, which writes nothing of its own."""
    passages: list[Citation]
    """Those cited, or the best ones with the built-in reader. None if the brain does not know."""
    withheld: int = 0
    """How many of the model's sentences failed the check."""


class CitedSentence(BaseModel):
    text: str
    cite: list[int]


class ClaimsReply(BaseModel):
    claims: list[CitedSentence]


def ask(workspace: Workspace, question: str, earlier: Sequence[CitedAnswer] = ()) -> CitedAnswer:
    question, earlier = one_line(question), earlier[-REMEMBERED_TURNS:]
    if not 0 < len(question) <= LONGEST_QUESTION:
        raise UsageError(f"A question has 1 to {LONGEST_QUESTION:,} characters.")
    passages = Passages(workspace)
    found = passages.about(question)
    if not reader_kind(workspace.settings.model).uses_model:
        best = _with_loops(question, found, passages)[:SHOWN_PASSAGES]
        return CitedAnswer(question, [], [Citation(p.ref, p.origin, p.snippet) for p in best])
    if earlier:  # "And when is it due?" finds nothing by itself
        found += passages.about(f"{earlier[-1].question} {question}")
        found += passages.named([cited.ref for cited in earlier[-1].passages])
    if not (found := _distinct(found, passages.loops())):
        return CitedAnswer(question, [], [])
    try:
        return _Answering(workspace, question, earlier, found).answer()
    except Spent as limit:
        raise OpenBrainError(
            f"The question would pass {limit}.",
            "Raise it in onboarding.json, or use `openbrain search`.",
        ) from None


class _Answering:
    def __init__(
        self,
        workspace: Workspace,
        question: str,
        earlier: Sequence[CitedAnswer],
        found: list[Excerpt],
    ) -> None:
        self._question, self._settings = question, workspace.settings
        model = self._settings.model
        self._chat = Chat(model, lambda: provider_for(model, workspace.home), _budget(workspace))
        # Half of the context is left for the conversation, a repair and the reply.
        room = min(PASSAGE_TOKENS, (self._chat.context_tokens - self._chat.output_tokens) // 2)
        self._shown: dict[int, Excerpt] = {}
        for passage in found:
            if (size := estimate_tokens(passage.line)) <= room:
                self._shown[len(self._shown) + 1] = passage
                room -= size
        self._messages: list[Message] = [("system", prompt("ask")), ("user", self._task(earlier))]

    def answer(self) -> CitedAnswer:
        reply = self._chat.ask(self._messages, ClaimsReply)
        faults = [f'"{s.text}": {fault}.' for s in reply.claims if (fault := self._fault(s))]
        if faults:
            complaint = "Answer again in full. Correct or leave out these:\n" + "\n".join(faults)
            repair: list[Message] = [("assistant", reply.model_dump_json()), ("user", complaint)]
            reply = self._chat.ask([*self._messages, *repair], ClaimsReply)
        sound = [sentence for sentence in reply.claims if not self._fault(sentence)]
        claims = [
            Claim(one_line(s.text), tuple(dict.fromkeys(self._shown[n].ref for n in s.cite)))
            for s in sound
        ]
        cited = (self._shown[n] for n in dict.fromkeys(n for s in sound for n in s.cite))
        citations = [
            Citation(p.ref, p.origin, p.quote(" ".join(c.text for c in claims if p.ref in c.refs)))
            for p in cited
        ]
        return CitedAnswer(self._question, claims, citations, len(reply.claims) - len(sound))

    def _task(self, earlier: Sequence[CitedAnswer]) -> str:
        lines = [
            f"The owner is {self._settings.owner.name}. Today is {self._settings.now():%A %F}."
        ]
        lines += [
            "",
            *(f"[{number}] {passage.line}" for number, passage in self._shown.items()),
            "",
        ]
        for turn in earlier:
            said = " ".join(claim.text for claim in turn.claims) or "Not known."
            lines += [f"Asked before: {shorten(turn.question, 200)}", f"Said: {shorten(said, 300)}"]
        return redact("\n".join([*lines, f"Question: {self._question}"]))

    def _fault(self, sentence: CitedSentence) -> str:
        if not (sentence.text.strip() and sentence.cite):
            return "it cites nothing"
        if not self._shown.keys() >= set(sentence.cite):
            return "there is no such passage"
        evidence = "\n".join(self._shown[number].line for number in sentence.cite)
        return unsupported(sentence.text, evidence, language=self._settings.language)


def _distinct(found: list[Excerpt], more: list[Excerpt]) -> list[Excerpt]:
    """The first passage of each ref, which is the part that matched best."""
    first: dict[str, Excerpt] = {}
    for passage in (*found, *more):
        first.setdefault(passage.ref, passage)
    return list(first.values())


def _with_loops(question: str, found: list[Excerpt], passages: Passages) -> list[Excerpt]:
    """With no model to choose, the question's words say which commitments are meant, if any."""
    if keywords(question).isdisjoint(_LOOP_WORDS):
        return found
    direction = next((way for way, asks in _DIRECTIONS.items() if asks.search(question)), None)
    loops, topic = passages.loops(direction), keywords(question) - _LOOP_WORDS
    if not topic:
        return loops or found
    on_topic = [loop for loop in loops if topic & keywords(loop.text)]
    return _distinct(on_topic, found) if on_topic else _distinct(found, loops)


def _budget(workspace: Workspace) -> Budget:
    """Spending is booked to the month's latest run, which so stays the one that `status` shows."""
    runs, now = workspace.archive.runs, workspace.settings.now()
    this_month = (run.id for run in runs.recent(1) if f"{run.started:%Y-%m}" == f"{now:%Y-%m}")
    if (number := next(this_month, None)) is None:
        runs.finish(number := runs.start(now, reads=False), now, ok=True)
    budget = Budget(workspace.settings, runs, number)
    budget.start_turn(SPENDER, sharing=1)
    return budget
