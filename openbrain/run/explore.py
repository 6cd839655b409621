"""Lets the model use a connector's read-only tools, where there is no complete change feed."""

from collections.abc import Callable, Iterator, Sequence

from pydantic import BaseModel, ConfigDict

from openbrain.llm.chat import Chat
from openbrain.llm.provider import Message
from openbrain.sources.connector import Explorable, Found
from openbrain.text.clean import shorten
from openbrain.text.redact import redact
from openbrain.text.words import STOP_WORDS, words
from openbrain.wiki.entries import Entry
from openbrain.workspace import prompt

ROUNDS = 3
CALLS_A_ROUND = 3
"""Of each tool, so a session makes at most 18."""
LEADS_SHOWN = 15
NOT_OWN_WORDS = "a public query needs the owner's own words"


class ExploreStep(BaseModel):
    model_config = ConfigDict(extra="forbid")

    search: list[str] = []
    open: list[str] = []


def guiding(questions: Sequence[Entry], *, public: bool) -> list[str]:
    """The questions that may lead the search. None drawn from mail reaches a public service."""
    return [
        redact(q.text) for q in questions if not public or not (q.evidence or q.private or q.agent)
    ]


def explore(
    chat: Chat,
    connector: Explorable,
    goal: str,
    questions: Sequence[str],
    refuse: Callable[[str, str], None],
) -> Iterator[Found]:
    """Whatever the model finds, to be archived and read like any other item."""
    aims = "\n".join([f"Goal: {goal}", *(f"Open question: {text}" for text in questions)])
    rule = "\nA query may use only the words above." if connector.public else ""
    messages: list[Message] = [("system", prompt("explore")), ("user", aims + rule)]
    leads: dict[str, str] = {}
    asked: set[str] = set()
    for _ in range(ROUNDS):
        step = chat.ask(messages, ExploreStep)
        results = []
        for query in (q for q in step.search[:CALLS_A_ROUND] if q.strip() and q not in asked):
            asked.add(query)
            if not connector.public:
                results.append(connector.search(shorten(query, 200)))
            elif allowed := public_query(query, [goal, *questions]):
                results.append(connector.search(allowed))
            else:
                refuse(f"search: {shorten(query, 200)}", NOT_OWN_WORDS)
        opened = [name for name in step.open[:CALLS_A_ROUND] if name in leads and name not in asked]
        asked.update(opened)
        results += (connector.open(leads[name]) for name in opened)
        yield from results
        shown = []
        for lead in [lead for found in results for lead in found.leads[:LEADS_SHOWN]]:
            if lead.id not in leads.values():
                leads[name := f"lead{len(leads) + 1}"] = lead.id
                shown.append(f"{name} {redact(shorten(lead.title, 120))}")
        if not shown:
            return
        messages += [("assistant", step.model_dump_json()), ("user", "\n".join(shown))]


def public_query(query: str, own_texts: Sequence[str]) -> str:
    """The query rebuilt from the owner's text, or nothing if it has a word that they did not write.

    Not even its punctuation is then the model's.
    """
    aims = " ".join(own_texts)
    if not set(words(query)) <= set(words(aims)) | STOP_WORDS:
        return ""
    spelled = {" ".join(words(word)): word.strip(".,;:!?\"'()") for word in aims.split()}
    chosen = (" ".join(words(word)) for word in query.split()[:20])
    return " ".join(spelled.get(word, word) for word in chosen if word)
