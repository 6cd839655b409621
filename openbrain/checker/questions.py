"""Who may raise and answer an open question."""

from dataclasses import replace

from openbrain.access.trust import Trust
from openbrain.checker.case import Case, Cited, Redundant, Refuse
from openbrain.readers.proposals import Answer, Question
from openbrain.text.words import keywords
from openbrain.views.namesakes import addresses_in
from openbrain.wiki import layout
from openbrain.wiki.entries import Entry, Kind, Status
from openbrain.wiki.gaps import Gap, gap_of
from openbrain.wiki.questions import MOST_A_NIGHT, asked_today

SAME_QUESTION = 0.6


def ask(case: Case, proposal: Question) -> None:
    cited = case.cite(proposal.cite)
    if cited.stranger:
        raise Refuse("a stranger cannot put a question to the owner", repairable=False)
    text = case.line(proposal.text, cited, naming=True)
    why = case.line(proposal.why, cited, freely=True, naming=True) if proposal.why.strip() else ""
    asked = next(case.index.restating(Kind.QUESTION, text, SAME_QUESTION), None)
    if case.repeats(Kind.QUESTION, cited):
        return
    if asked:
        case.confirmed.add(asked.id)
        raise Redundant("it was asked already")
    if case.support.borrowed(f"{text} {why}", cited.passages).from_stranger:
        raise Refuse("a question cannot be put in a stranger's words")
    if _is_guessed(text, cited) and asked_today(case.draft) >= MOST_A_NIGHT:
        raise Redundant(f"{MOST_A_NIGHT} new questions are enough for one night")
    question = Entry(
        id=case.unused(cited, Kind.QUESTION),
        text=text,
        page=layout.QUESTIONS,
        on=case.batch.today,
        why=why,
        evidence=cited.evidence,
    )
    case.keep(case.with_context(question, cited))


def _is_guessed(text: str, cited: Cited) -> bool:
    """True if the reader thought of the question, and did not find it written in the item."""
    return not keywords(text) - keywords("whether still open") <= keywords(cited.quoted)


def _subject_of(question: Entry, text: str) -> str:
    """The question's names, which an answer may repeat if it also says something of its own."""
    names = [word for word in question.text.split() if word[0].isupper()]
    return " ".join(names) if keywords(text) - keywords(f"{question.text} yes") else ""


def answer(case: Case, proposal: Answer) -> None:
    question = case.existing(proposal.id, Kind.QUESTION)
    cited = case.cite(proposal.cite, new=False, signature=True)
    if cited.stranger:
        raise Refuse("a stranger cannot settle a question", repairable=False)
    if all(passage.wordless for passage in cited.passages):
        raise Refuse("a mail with no words of its own cannot settle a question", repairable=False)
    gap = gap_of(case.draft, question.id)
    others = any(passage.trust is not Trust.OWNER for passage in cited.passages)
    if addresses_in(question) or (gap and gap[0] is not Gap.WHO and others):
        raise Refuse("only the owner can settle this question", repairable=False)
    if set(cited.evidence) <= set(question.evidence) and not question.answer:
        raise Refuse("the sentences that raised a question cannot answer it", repairable=False)
    text = case.line(proposal.text, cited, also=f"yes no {_subject_of(question, proposal.text)}")
    if question.answer and set(cited.evidence) <= set(question.evidence):
        return
    settled = question.answer or question.status is not Status.OPEN
    if settled or case.draft.ledger.edited(question.id, "answer"):
        raise Redundant("the question is settled already")
    # Dated today, it stays in sight as answered however old its evidence is.
    answered = replace(question, answer=text, leads=(), on=case.batch.today)
    case.keep(case.supported(answered, cited.evidence))
