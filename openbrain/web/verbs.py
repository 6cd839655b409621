"""From the fields of a form or an API call to the action that they ask for."""

from collections.abc import Callable, Sequence

from starlette.exceptions import HTTPException

from openbrain.actions import checkpoints, compose, leads, loops, project_edits, settle
from openbrain.errors import UsageError
from openbrain.web.visit import Visit
from openbrain.wiki.entries import Entry
from openbrain.workspace import Workspace

_SETTLING: dict[str, Callable[[Workspace, Sequence[str]], list[Entry]]] = {
    "done": settle.done,
    "drop": settle.drop,
    "dismiss": settle.dismiss,
    "reopen": settle.reopen,
    "keep": settle.keep,
    "wake": settle.wake,
}


def change_entries(visit: Visit, action: str) -> tuple[list[Entry], str]:
    """Return the entries as they are now, and the target for an undo if anything changed."""
    return checkpoints.undoable(visit.workspace, lambda: _change(visit, action))


def change_project(visit: Visit, action: str) -> str:
    """Return the page of the project that results, which is empty if there is none."""
    workspace, refs = visit.workspace, visit.values.getlist("refs")
    match action:
        case "create":
            return project_edits.create(workspace, visit["title"], visit.values.getlist("aliases"))
        case "rename":
            return project_edits.rename(workspace, visit["project"], visit["title"])
        case "merge":
            return project_edits.merge(workspace, visit["project"], visit["into"])
        case "split":
            return project_edits.split(workspace, visit["project"], visit["title"], refs)
        case "dismiss":
            project_edits.dismiss(workspace, visit["project"])
            return ""
        case "move" if refs:
            return [project_edits.move(workspace, ref, visit["to"] or None) for ref in refs][-1]
        case "move":
            raise UsageError("No thread was chosen.", "Nothing was changed.")
    raise HTTPException(404)


def _change(visit: Visit, action: str) -> list[Entry]:
    workspace = visit.workspace
    ids = [visit["id"]] if "id" in visit.values else visit.values.getlist("ids")
    if action in _SETTLING:
        return _SETTLING[action](workspace, ids)
    match action:
        case "snooze":
            return settle.snooze(workspace, ids, visit["when"])
        case "add":
            return [_add(visit)]
        case "edit":
            return [_edit(visit)]
        case "answer":
            answered = loops.answer(workspace, visit["id"], visit["text"])
            return [loops.find(workspace, answered.id)]
        case "accept":
            return [leads.accept_lead(workspace, visit["id"], visit.get("lead", "1"))]
        case "reject":
            return [leads.reject_lead(workspace, visit["id"], visit.get("lead", "1"))]
    raise HTTPException(404)


def _add(visit: Visit) -> Entry:
    to, from_ = _sides(visit)
    # The action takes an empty name for none given, and would then make it the owner's to do.
    from_ = "nobody" if from_ == "" and "side" in visit.values else from_
    return compose.add(
        visit.workspace, visit["text"], to=to or "", from_=from_ or "", due=visit.get("due")
    )


def _edit(visit: Visit) -> Entry:
    to, from_ = _sides(visit)
    text, due = _changed(visit, "text"), _changed(visit, "due")
    if text is due is to is from_ is None:
        if "was_text" not in visit.values:
            raise UsageError("There is nothing to change.", "Give `text`, `due`, `to` or `from`.")
        return loops.find(visit.workspace, visit["id"])
    return compose.edit(visit.workspace, visit["id"], text=text, due=due, to=to, from_=from_)


def _sides(visit: Visit) -> tuple[str | None, str | None]:
    """The API names `to` or `from`. A form has a `side` and a `who`."""
    if "side" not in visit.values:
        return visit.values.get("to"), visit.values.get("from")
    who = _changed(visit, "who")
    if who is None and _changed(visit, "side") is not None:
        who = visit.get("party")
    return (None, who) if visit["side"] == "from" else (who, None)


def _changed(visit: Visit, name: str) -> str | None:
    """A form also sends what it first showed, so an untouched field overwrites nothing newer."""
    typed = visit.values.get(name)
    return None if typed == visit.values.get(f"was_{name}") else typed
