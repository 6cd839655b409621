"""The editor of a page. Whatever goes wrong, it comes back with what was typed."""

from starlette.responses import Response

from openbrain.actions import page_edits
from openbrain.actions.pages import NotFound
from openbrain.errors import OpenBrainError
from openbrain.web.visit import Visit, redirect


def show(visit: Visit) -> Response:
    return _form(visit, 200, *page_edits.page_source(visit.workspace, visit["path"]))


def save(visit: Visit) -> Response:
    path, typed = visit["path"], visit["text"]
    base = visit.get("replace") or visit["base"]
    try:
        page_edits.save_page(visit.workspace, path, typed, base)
    except NotFound:
        raise
    except page_edits.PageChanged as changed:
        trouble = {"newer": changed.newer, "difference": changed.difference}
        return _form(visit, 409, typed, visit["base"], **trouble)
    except (OpenBrainError, OSError) as error:
        return _form(visit, 422, typed, base, problem=str(error))
    return redirect(f"/wiki/{path}", did="save")


def _form(visit: Visit, status: int, text: str, base: str, **trouble: object) -> Response:
    return visit.render("edit.html", status, path=visit["path"], text=text, base=base, **trouble)
