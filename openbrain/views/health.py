"""What has gone wrong, for the top of the pages that the owner opens first."""

import re
from collections.abc import Iterable

from openbrain.schedule import due
from openbrain.text.clean import shorten
from openbrain.wiki.draft import Draft
from openbrain.wiki.escape import escape_inline
from openbrain.workspace import Workspace


def problems(workspace: Workspace, draft: Draft) -> list[str]:
    """Plain text, a line each."""
    archive, found = workspace.archive, []
    for source in workspace.settings.sources:
        if not source.paused and (error := archive.sources.health(source.name).error):
            found.append(f"The source {source.name} failed. {error}")
    missed = due.overdue(workspace.home, workspace.settings)
    # A run that is catching up writes these pages before it counts as a good night.
    if missed and not any(run.started >= missed for run in archive.runs.recent(1)):
        found.append(f"The run due at {missed:%Y-%m-%d %H:%M} is overdue. Run `openbrain doctor`.")
    return found + [str(problem) for problem in draft.problems.values()]


def warnings(found: Iterable[str]) -> list[str]:
    """As Markdown, each followed by a blank line. Only our own commands are set as code."""
    lines = []
    for problem in found:
        text = re.sub(r"\\`(openbrain [\w -]+)\\`", r"`\1`", escape_inline(shorten(problem, 400)))
        lines += [f"> **Needs attention.** {text}", ""]
    return lines
