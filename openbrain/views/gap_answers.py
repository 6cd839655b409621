"""Makes the answer to a question about a gap change what the question said it would."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, date, datetime, time

from openbrain.text.digest import digest
from openbrain.text.negation import without_denials
from openbrain.text.words import fold, words
from openbrain.wiki import layout
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Basis, Direction, Entry, Party, Status, answer_id
from openbrain.wiki.gaps import GAP, Gap, gap_of
from openbrain.wiki.people import People

_YES = re.compile(r"\W*(?:it(?: is|.s) )?(y|yes|yep|yeah|over|done|finished|cancell?ed|ja|oui)\b")
_HEDGED = re.compile(r"\b(not|no|but|except|maybe|perhaps|unsure)\b|n.t\b|\?")
_MINE = frozenset(words("me mine myself i my"))
_NOBODY = frozenset(words("nobody none neither"))


def settle(draft: Draft, people: People) -> None:
    """Act on each answer, and withdraw the questions that events have overtaken."""
    for name in list(draft.ledger.all(GAP)):
        question, record = draft.get(name), gap_of(draft, name)
        if question is None or record is None or (question.archived and not question.answer):
            draft.ledger.remove(GAP, name)
            continue
        gap, subjects = record
        about = [entry for subject in subjects if (entry := draft.get(subject)) and entry.live]
        if question.answer:
            page = _page(draft, people, subjects[0])
            _file_answer(draft, question, page or next((entry.page for entry in about), ""))
            if gap in _EFFECTS and about and _EFFECTS[gap](draft, question, about):
                record_only = f"{gap}:{subjects[0]}" if gap is Gap.OVER else f"{gap}:settled"
                draft.ledger.set(GAP, name, record_only)  # so a later change is not undone
        elif question.live and _is_overtaken(gap, about):
            draft.put(layout.archived(replace(question, status=Status.DROPPED), draft.today))


def _is_overtaken(gap: Gap, about: list[Entry]) -> bool:
    """True once the entries are closed, or somebody has taken the job."""
    if gap is Gap.JOB:
        return not any(loop.others and loop.basis is Basis.ASKED for loop in about)
    if gap is Gap.DATE:
        return len({entry.due or entry.on for entry in about}) < 2
    return gap is Gap.OVER and not about


def _page(draft: Draft, people: People, subject: str) -> str:
    """The page of the person or project that has this digest."""
    persons = (p for p, listed in people.addresses.items() if subject in map(digest, listed))
    return next(persons, "") or next((path for path in draft.paths if digest(path) == subject), "")


def _file_answer(draft: Draft, question: Entry, page: str) -> None:
    """Put the answer on the page of the person or project, in place of the owner's profile."""
    fact = draft.get(answer_id(question.id))
    if not page or page in layout.CORE or (fact and fact.page != layout.PROFILE):
        return
    if fact is None and draft.ledger.forgotten(answer_id(question.id)):
        return
    by_owner = draft.ledger.edited(question.id, "answer")
    if page.startswith("people/"):
        text = question.answer[0].upper() + question.answer[1:]
    else:
        text = f"{question.text} {question.answer}"
    found = Entry(id=answer_id(question.id), text="", page="", evidence=question.evidence)
    if fact or not by_owner:
        draft.put(replace(fact or found, text=text, page=page, section="Facts", written=()))


def _assign(draft: Draft, question: Entry, loops: list[Entry]) -> bool:
    """Give the loop to whoever the answer names. False if it names nobody."""
    loop, said = loops[0], set(words(without_denials(fold(question.answer))))
    named = [party for party in loop.parties if _is_named(party, said, loop.parties)]
    if named:
        draft.amend(loop, replace(loop, party=named[0], others=tuple(named[1:])))
    elif said & _NOBODY:
        draft.amend(loop, replace(loop, status=Status.DROPPED))
    elif said & _MINE and len(said) < 6:
        mine = replace(loop, direction=Direction.I_OWE, basis=Basis.PROMISED, others=())
        draft.amend(loop, replace(mine, party=None))
    elif re.fullmatch(r"(?:[A-Z][\w'’-]+ ?){1,3}\.?", question.answer) and not said & _EVERYONE:
        draft.amend(loop, replace(loop, party=Party(question.answer.rstrip(".")), others=()))
    else:
        return False
    return True


_EVERYONE = frozenset(words("both all everyone everybody either yes no unknown unsure dunno"))


def _is_named(party: Party, said: set[str], parties: tuple[Party, ...]) -> bool:
    """True if the answer has a word of their name that none of the others has."""
    others = {word for other in parties if other != party for word in words(other.name)}
    return bool(said & set(words(party.name)) - others)


def _date(draft: Draft, question: Entry, pair: list[Entry]) -> bool:
    """Keep one of the two entries, with the date in the answer. False if it gives none."""
    if len(pair) < 2 or not (day := _chosen_day(question, [e.due or e.on for e in pair])):
        return False
    kept, other = sorted(pair, key=lambda entry: (entry.due or entry.on) != day)
    evidence = tuple(sorted({*kept.evidence, *other.evidence}))
    dated = replace(kept, due=day) if kept.due else replace(kept, on=day)
    draft.amend(kept, replace(dated, evidence=evidence))
    draft.amend(other, layout.archived(replace(other, status=Status.DROPPED), draft.today))
    return True


def _chosen_day(question: Entry, days: list[date | None]) -> date | None:
    from openbrain.text import deadlines

    answer = without_denials(fold(question.answer))
    said = set(words(re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", answer)))
    if place := re.fullmatch(r"\W*(?:the )?(?:(first|former)|second|latter)(?: one)?\W*", answer):
        return days[0 if place[1] else 1]
    if extreme := re.fullmatch(r"\W*(?:the )?(?:(earlier)|later)(?: one| date)?\W*", answer):
        return (min if extreme[1] else max)(filter(None, days))
    names = [set(words(f"{day:%A %B %b} {day.day}")) if day else set() for day in days]
    fitting = [day for n, day in enumerate(days) if said & names[n] - names[1 - n]]
    stray = any(word.isdigit() for word in said - names[0] - names[1])
    if len(fitting) == 1 and not stray:
        return fitting[0]
    asked = datetime.combine(question.on or date.min, time(), UTC)
    return deadlines.resolve(answer.strip(" .,"), asked) if len(fitting) < 2 or stray else None


def _end(draft: Draft, question: Entry, loops: list[Entry]) -> bool:
    """Drop the project's loops on a plain yes."""
    answer = fold(question.answer)
    if not _YES.match(answer) or _HEDGED.search(answer):
        return False
    for loop in loops:
        draft.amend(loop, replace(loop, status=Status.DROPPED))
    return True


_EFFECTS: dict[Gap, Callable[[Draft, Entry, list[Entry]], bool]] = {
    Gap.JOB: _assign,
    Gap.DATE: _date,
    Gap.OVER: _end,
}
