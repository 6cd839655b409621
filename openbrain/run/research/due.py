"""Remembers what each question was researched against, so that no work is paid for twice."""

import json
from dataclasses import dataclass

from openbrain.text.digest import digest
from openbrain.views.namesakes import addresses_in
from openbrain.wiki.draft import Draft
from openbrain.wiki.entries import Entry, Kind
from openbrain.wiki.gaps import Gap, gap_of
from openbrain.wiki.questions import is_active
from openbrain.workspace import Workspace

_NOTE = "researched"


@dataclass(frozen=True)
class DueQuestion:
    question: Entry
    searched: int
    """The id of the last item among which leads were sought, or 0."""
    read: int
    """The same for the present reader, which a model's failure or a new model sets back."""


def due_questions(workspace: Workspace, draft: Draft) -> list[DueQuestion]:
    """The unanswered questions that are new, reworded or behind the archive, the owner's first."""
    last, done = workspace.archive.items.last_id(), _done(workspace)
    due = []
    for question in draft.entries(Kind.QUESTION):
        searched, read = (done.get(key) for key in _keys(workspace, question))
        wanted = question.live and (is_active(question) or read is not None)
        if wanted and (read or 0) != last and not _is_for_the_owner(question, draft):
            due.append(DueQuestion(question, min(searched or 0, last), min(read or 0, last)))
    return sorted(due, key=lambda each: (bool(each.read), bool(each.question.evidence)))


def mark_researched(workspace: Workspace, draft: Draft, question: Entry, *, fully: bool) -> None:
    """Record that leads were sought in all that is stored and, if `fully`, that a model is done."""
    questions = (each for each in draft.entries(Kind.QUESTION) if each.live)
    live = {key for each in questions for key in _keys(workspace, each)}
    done = {key: after for key, after in _done(workspace).items() if key in live}
    keys = _keys(workspace, question)
    done |= dict.fromkeys(keys if fully else keys[:1], workspace.archive.items.last_id())
    workspace.archive.set_note(_NOTE, json.dumps(done))


def _is_for_the_owner(question: Entry, draft: Draft) -> bool:
    """True for a choice that the sources were heard on as they were read, and did not settle."""
    if gap := gap_of(draft, question.id):
        return gap[0] is not Gap.WHO
    return bool(addresses_in(question)) or question.text.startswith("Which is right: “")


def _done(workspace: Workspace) -> dict[str, int]:
    return dict(json.loads(workspace.archive.note(_NOTE) or "{}"))


def _keys(workspace: Workspace, question: Entry) -> tuple[str, str]:
    asked = digest(question.id, question.text)
    return asked, digest(asked, workspace.settings.model.name)
