"""Which to-dos and database rows concern the owner, and who is to do them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from openbrain.sources import Person, Task, digest

from .markdown import NotionLine, Todo, day_of, mention_of
from .people import NotionPeople
from .properties import Property

_DAY = r"\d{4}-\d\d-\d\d"
_TYPED_DEADLINE = re.compile(rf"\b(?:by|due|until|before|deadline):? ({_DAY})", re.IGNORECASE)
_LEADING_NAME = re.compile(r"[@\[]?([^\W\d]+(?: [^\W\d]+)??)(?:[:\]]| [-–—] | to | will )")
_PREPOSITIONS = {"to", "with", "for", "from", "of", "about", "and", "on", "at", "cc"}
_AFTER_ASSIGNEE = re.compile(rf"\W*(?:(?:by|due)\b.*|{_DAY}.*)?")

_STATE = re.compile(r"(?:task )?(?:status|state|done|completed?|finished)\??|", re.IGNORECASE)
_FINISHED = re.compile(
    r"\W*(?:done|completed?|finished|closed|resolved|shipped|cancell?ed|archived|won.t do)\W*",
    re.IGNORECASE,
)
_ASSIGNEE = re.compile(r"assign|owner|responsible|\b(?:who|dri|lead|person)\b", re.IGNORECASE)
_BYSTANDER = re.compile(r"creat|edit|review|report|request|watch|follow|attend", re.IGNORECASE)
_DUE = re.compile(r"due|deadline|^(?:date|when)$", re.IGNORECASE)
_TASK = re.compile(r"task|to.?do|action", re.IGNORECASE)


def todo_tasks(
    todos: Sequence[Todo], creator: Person | None, people: NotionPeople
) -> Iterator[Task]:
    """`creator` made the page."""
    is_owner = people.seems_owner
    repeats: Counter[str] = Counter()
    for todo in todos:
        line = todo.line
        wording = " ".join(re.sub(_DAY, "", line.text).casefold().split())
        repeats[wording] += 1
        asker = todo.writer or creator
        named = any(map(is_owner, line.mentions)) or _names_owner(line.text, people)
        if not (named or is_owner(asker) or is_owner(creator)):
            continue
        doer = _assignee(line, people) or people.owner
        others = (person for person in (doer, asker, *line.mentions) if not is_owner(person))
        yield Task(
            key=todo.block or digest(wording, str(repeats[wording])),
            text=line.text,
            done=todo.done,
            mine=is_owner(doer),
            other=next(filter(None, others), None),
            due=_deadline(line),
        )


def row_tasks(
    title: str, properties: Sequence[Property], creator: Person | None, people: NotionPeople
) -> Iterator[Task]:
    """A row is a task if it has a state and is more than an entry in, say, a reading list."""
    states = [p for p in properties if p.kind == "status"]
    states += [p for p in properties if p.kind != "title" and _STATE.fullmatch(p.name.strip())]
    roles = [p for p in properties if p.kind == "people" and not _BYSTANDER.search(p.name)]
    roles = [p for p in roles if _ASSIGNEE.search(p.name)] or roles
    dues = [p for p in properties if p.kind == "date" and _DUE.search(p.name)]
    labelled = any(p.kind == "title" and _TASK.search(p.name) for p in properties)
    if not (title and states and (roles or dues or labelled or states[0].kind == "checkbox")):
        return
    doers = [person for role in roles for person in role.people]
    assigned = any(map(people.seems_owner, doers))
    if not (assigned or people.seems_owner(creator) or _names_owner(title, people)):
        return
    mine = assigned or not doers
    other = creator if mine else doers[0]
    yield Task(
        key="row",
        text=title,
        done=any(state.complete or _FINISHED.fullmatch(state.text) for state in states),
        mine=mine,
        other=None if people.seems_owner(other) else other,
        due=next((due.day for due in dues if due.day), None),
    )


def _assignee(line: NotionLine, people: NotionPeople) -> Person | None:
    """Whoever stands before the work or after it. In "Send it to @Ana", Ana only receives."""
    for person in line.mentions:
        before, _, after = line.text.partition(mention_of(person))
        words = re.findall(r"\w+", before.casefold())
        follows_work = len(words) > 1 and words[-1] not in _PREPOSITIONS
        if not words or (follows_work and _AFTER_ASSIGNEE.fullmatch(after)):
            return person
    typed = _LEADING_NAME.match(line.text)
    return people.called(typed[1]) if typed else None


def _names_owner(text: str, people: NotionPeople) -> bool:
    """By full name, or by a first name that no colleague shares and no other surname follows."""
    name = people.owner.name
    first = name.partition(" ")[0]
    if re.search(rf"\b{re.escape(name)}\b", text, re.IGNORECASE):
        return True
    alone = re.search(rf"\b{re.escape(first)}\b(?! [A-Z][a-z])", text)
    return bool(alone) and people.called(first) == people.owner


def _deadline(line: NotionLine) -> date | None:
    if line.dates:
        return line.dates[-1]
    typed = _TYPED_DEADLINE.search(line.text)
    return day_of(typed[1]) if typed else None
