"""What the checker kept out of the wiki."""

from openbrain.archive.runs import RefusalRecord
from openbrain.workspace import Workspace


def refusals(workspace: Workspace, runs: int) -> list[RefusalRecord]:
    """The refused proposals of the latest `runs` runs, newest run first."""
    record = workspace.archive.runs
    return [refused for run in record.recent(runs) for refused in record.refusals(run.id)]
