"""Who may raise and answer an open question."""

from dataclasses import replace

from openbrain.checker.case import Case, Refuse
from openbrain.readers.proposals import Answer, Question
from openbrain.wiki import layout
from openbrain.wiki.entries import Entry, Kind, Status

SAME_QUESTION = 0.6


def ask(case: Case, proposal: Question) -> None:
    cited = case.cite(proposal.cite)
    if cited.stranger:
        raise Refuse("a stranger cannot put a question to the owner", repairable=False)
    text = case.line(proposal.text, cited)
    why = case.line(proposal.why, cited, freely=True) if proposal.why.strip() else ""
    asked = next(case.index.restating(Kind.QUESTION, text, SAME_QUESTION), None)
    if case.repeats(Kind.QUESTION, cited) or asked:
        case.confirmed.update([asked.id] if asked else [])
        return
    question = Entry(
        id=case.unused(cited, Kind.QUESTION),
        text=text,
        page=layout.QUESTIONS,
        on=case.batch.today,
        why=why,
        evidence=cited.evidence,
    )
    case.keep(question)


def answer(case: Case, proposal: Answer) -> None:
    question = case.existing(proposal.id, Kind.QUESTION)
    cited = case.cite(proposal.cite, new=False)
    if cited.stranger:
        raise Refuse("a stranger cannot settle a question", repairable=False)
    if set(cited.evidence) <= set(question.evidence) and not question.answer:
        raise Refuse("the sentences that raised a question cannot answer it", repairable=False)
    text = case.line(proposal.text, cited)
    settled = question.answer or question.status is not Status.OPEN
    if not (settled or case.draft.ledger.edited(question.id, "answer")):
        case.keep(replace(case.supported(question, cited.evidence), answer=text))
