"""What `run --if-due` adds to a run. It fires every half hour, so most calls do very little."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from openbrain.config.home import Home
from openbrain.config.settings import load_settings
from openbrain.errors import OpenBrainError
from openbrain.schedule import due

if TYPE_CHECKING:
    from openbrain.run.report import RunReport


def when_due(run: Callable[[], "RunReport"]) -> "RunReport | None":
    """Run if a night is due, tell the desktop if it fails, and send the day's digest in time."""
    home = Home()
    try:
        settings = load_settings(home)
        report = _unattended(run) if due.is_due(home, settings) else None
    except OpenBrainError:
        _announce_failure(home, [])
        raise
    if report and not report.ok:
        _announce_failure(home, [source.name for source in report.sources if source.error])
    elif report:
        from openbrain.actions.notifications import send_problems

        send_problems(home)
    if due.digest_due(home, settings):
        from openbrain.actions.notifications import send_digest

        send_digest(home)
    return report


def _unattended(run: Callable[[], "RunReport"]) -> "RunReport":
    from openbrain.schedule.awake import kept_awake, wait_for_network

    with kept_awake():
        wait_for_network()
        return run()


def _announce_failure(home: Home, sources: list[str]) -> None:
    from openbrain.actions.notifications import send_failure

    with suppress(OSError):  # the disk may be why the night failed
        send_failure(home, sources)
