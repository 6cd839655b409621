"""Having a model say where each project and topic stands, when its evidence has changed."""

from pydantic import BaseModel

from openbrain.checker.grounding import unsupported
from openbrain.llm.chat import Chat
from openbrain.llm.provider import ModelFailed
from openbrain.run.consolidate import file_arrivals
from openbrain.text.clean import one_line, shorten
from openbrain.text.redact import redact
from openbrain.text.words import words
from openbrain.views.projects import page as project_page
from openbrain.views.subjects import (
    MOST_SENTENCES,
    SUMMARY,
    SubjectPage,
    composed,
    sentence,
    subjects,
    to_summarise,
)
from openbrain.wiki.entries import Entry
from openbrain.wiki.regions import show
from openbrain.workspace import Workspace, prompt

MOST_PAGES = 8
"""In one night. The others keep the summary that code composes until their turn comes."""
MOST_FACTS = 15
MOST_CITED = 4
LONGEST_SENTENCE = 400


class SummarySentence(BaseModel):
    cite: list[int]
    text: str


class PageSummary(BaseModel):
    sentences: list[SummarySentence] = []


def write(workspace: Workspace, chat: Chat, action: str = "") -> None:
    """Raises `Spent` or `ModelDown`, and keeps what it has written by then.

    The commits carry `action`, as in `Wiki.edit`.
    """
    with workspace.wiki.edit("File what is new", action) as draft:
        if not draft.problems:
            file_arrivals(workspace, draft)
            project_page.refresh(workspace, draft)
    for subject, facts in to_summarise(workspace, workspace.wiki.read())[:MOST_PAGES]:
        lines = _ask(chat, subject, facts, workspace.settings.language) or composed(subject)
        with workspace.wiki.edit("Summarise a page", action) as draft:
            # The owner may have changed, hidden or forgotten a fact while the model wrote.
            for now in subjects(workspace, draft):
                if now.basis == subject.basis and now.page.path == subject.page.path:
                    show(now.page, SUMMARY, lines, project_page.REGIONS)
                    draft.ledger.set(SUMMARY, now.basis)


def _ask(chat: Chat, subject: SubjectPage, shown: list[Entry], language: str) -> list[str]:
    """The sentences that pass the check. If none does, the same facts are not paid for again."""
    facts = dict(enumerate(shown[:MOST_FACTS], start=1))
    request = [
        f"Write in {language or 'the language of the facts'}.",
        f"Subject: {shorten(subject.title, 100)}",
        *(f"[{number}] {_shown(fact)}" for number, fact in facts.items()),
    ]
    try:
        reply = chat.ask(
            [("system", prompt("summarise")), ("user", "\n".join(request))], PageSummary
        )
    except ModelFailed:
        return []
    lines = []
    for proposed in reply.sentences[: MOST_SENTENCES * 2]:
        text, numbers = redact(one_line(proposed.text)), sorted(set(proposed.cite))
        if 0 < len(numbers) <= MOST_CITED and facts.keys() >= set(numbers):
            cited = [facts[number] for number in numbers]
            if _is_grounded(text, cited, subject.title, language):
                lines.append(sentence(text, cited))
    return list(dict.fromkeys(lines))[:MOST_SENTENCES]


def _shown(fact: Entry) -> str:
    decided = ", decision" if fact.section == "Decisions" else ""
    return f"{redact(shorten(fact.text, 300))} ({fact.evidence[0].day}{decided})"


def _is_grounded(text: str, cited: list[Entry], title: str, language: str) -> bool:
    parts = [title]
    for fact in cited:
        parts += [_shown(fact), *(f"{each.author} {each.quote}" for each in fact.evidence)]
    fits = bool(words(text)) and len(text) <= LONGEST_SENTENCE
    return fits and not unsupported(text, "\n".join(parts), language=language)
