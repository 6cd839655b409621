"""One command's change to the wiki: committed, undoable, and shown on every generated page."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from openbrain import views as pages
from openbrain.wiki.draft import Draft
from openbrain.wiki.history import COMMAND
from openbrain.workspace import Workspace


@contextmanager
def editing(workspace: Workspace, summary: str, *, action: str = "") -> Iterator[Draft]:
    """Edit the wiki as one command. `summary` is the commit's subject, so it never quotes."""
    with workspace.wiki.edit(summary, action or COMMAND + uuid.uuid4().hex[:12]) as draft:
        yield draft
        pages.refresh(workspace, draft)
