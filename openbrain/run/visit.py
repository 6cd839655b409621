"""One source's part in a run, and its connector's tools as a session may use them."""

from collections.abc import Callable
from dataclasses import dataclass

from openbrain.config.settings import Source
from openbrain.errors import OpenBrainError
from openbrain.run.gather import Intake, connector_errors
from openbrain.run.report import SourceReport
from openbrain.sources import Connector, Explorable, Found


@dataclass(frozen=True)
class SourceVisit:
    """One source's part in a run."""

    source: Source
    report: SourceReport
    intake: Intake
    connector: Connector | None
    """None if the fetch failed. What is queued is read all the same."""


class GuardedTools:
    """A connector's tools, whose failure fails the source but lets its queue be read."""

    def __init__(self, visit: SourceVisit) -> None:
        assert isinstance(visit.connector, Explorable)
        self._connector: Explorable = visit.connector
        self._report: SourceReport = visit.report
        self.public = visit.connector.public

    def search(self, query: str) -> Found:
        return self._use(self._connector.search, query)

    def open(self, lead: str) -> Found:
        return self._use(self._connector.open, lead)

    def _use(self, tool: Callable[[str], Found], argument: str) -> Found:
        try:
            with connector_errors(self._report.name):
                return Found() if self._report.error else tool(argument)
        except OpenBrainError as error:
            self._report.error = str(error)
            return Found()
