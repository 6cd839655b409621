"""A run works from the settings and tombstones it started with, so they change between runs."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from openbrain.config.home import Home
from openbrain.config.locks import locked
from openbrain.errors import OpenBrainError

RUN_SECONDS = 6 * 3600
"""How long to wait for a run, whose own limit the owner may have raised."""

log = logging.getLogger(__name__)


@contextmanager
def between_runs(home: Home) -> Iterator[None]:
    """Hold the run's lock, and say so if that means waiting."""
    with ExitStack() as held:
        try:
            held.enter_context(locked(home, "run", 0))
        except OpenBrainError:
            log.warning("A run is in progress. Waiting for it to end.")
            held.enter_context(locked(home, "run", RUN_SECONDS))
        yield
