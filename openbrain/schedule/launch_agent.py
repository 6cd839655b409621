"""The job on a Mac: a LaunchAgent."""

import os
import plistlib
import re
import tempfile
import time
from collections.abc import Callable
from importlib import resources
from itertools import islice, product
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.config.settings import Settings
from openbrain.errors import OpenBrainError
from openbrain.schedule import cron, system
from openbrain.schedule.log import job_log

MAX_CALENDAR_ENTRIES = 200
PROBE_SECONDS = 120
UNLOAD_SECONDS = 25
"""launchd gives a running job twenty seconds to stop."""

_ENDED = re.compile(r"last exit code = \d|last terminating signal")
_LOG_IN = "Log in at the Mac's own screen, allow OpenBrain under Login Items, and try again."


def label(home: Home) -> str:
    return f"org.openbrain.{system.job_id(home)}"


def files(home: Home) -> list[Path]:
    return [Path.home() / "Library" / "LaunchAgents" / f"{label(home)}.plist"]


def render(home: Home, settings: Settings) -> list[str]:
    """The text of each of `files`."""
    job = _filled(home, label(home), system.IF_DUE, job_log(home))
    job["StartCalendarInterval"] = _calendar(settings)
    return [plistlib.dumps(job, sort_keys=False).decode()]


def load(home: Home) -> None:
    start(files(home)[0])


def unload(home: Home) -> None:
    stop(label(home))


def is_loaded(home: Home) -> bool:
    return _is_loaded(label(home))


def installed_command(home: Home) -> list[str]:
    """What the installed job runs, or nothing if its file is damaged or lacks a key."""
    try:
        job = plistlib.loads(files(home)[0].read_bytes())
        complete = _template().keys() <= set(job)
        return [str(word) for word in job["ProgramArguments"]] if complete else []
    except (ExpatError, ValueError, KeyError, TypeError):
        return []


def probe(home: Home, arguments: list[str]) -> str:
    """Run `openbrain ARGUMENTS` once as launchd runs the job, and return all that it printed."""
    name = f"{label(home)}.probe"
    with tempfile.TemporaryDirectory() as folder:
        plist, output = Path(folder, f"{name}.plist"), Path(folder, "output")
        write_atomically(plist, plistlib.dumps(untimed_job(home, name, arguments, output)))
        output.touch()
        stop(name)
        system.require("launchctl", "bootstrap", _domain(), str(plist), remedy=_LOG_IN)
        try:
            ended = _wait_until(lambda: _has_ended(name), PROBE_SECONDS)
        finally:
            stop(name)
        if not ended:
            raise OpenBrainError(
                f"A background job did not finish in {PROBE_SECONDS} seconds.",
                "Look for a dialog that asks for the Keychain or a folder, and allow it.",
            )
        return output.read_text(encoding="utf-8", errors="replace")


def untimed_job(home: Home, name: str, arguments: list[str], output: Path) -> dict[str, Any]:
    """Like the night's job, but it runs only when it is loaded."""
    job = _filled(home, name, arguments, output)
    del job["StartCalendarInterval"], job["StartInterval"]
    return job


def start(plist: Path) -> None:
    """Load the job that the file is named after, in place of an earlier version."""
    stop(plist.stem)
    system.require("launchctl", "enable", _service(plist.stem), remedy=_LOG_IN)
    system.require("launchctl", "bootstrap", _domain(), str(plist), remedy=_LOG_IN)


def stop(name: str) -> None:
    """`bootout` fails for a job that is not loaded, and returns before a running one is gone."""
    system.attempt("launchctl", "bootout", _service(name))
    _wait_until(lambda: not _is_loaded(name), UNLOAD_SECONDS)


def _template() -> dict[str, Any]:
    template = resources.files("openbrain.launchd").joinpath("agent.plist")
    return dict(plistlib.loads(template.read_bytes()))


def _filled(home: Home, name: str, arguments: list[str], output: Path) -> dict[str, Any]:
    job = _template()
    job["Label"] = name
    job["ProgramArguments"] = [*system.openbrain_command(), *arguments]
    job["EnvironmentVariables"] |= system.environment(home)
    job["StandardOutPath"] = job["StandardErrorPath"] = str(output)
    return job


def _calendar(settings: Settings) -> list[dict[str, int]]:
    """The scheduled times on the Mac's clock. A busy schedule fires on its minutes of any hour."""
    expression, shift = cron.of(settings), system.mac_clock_shift(settings)
    fields = cron.fields(expression)
    firings = (
        firing
        for hour, minute in product(fields.hours, fields.minutes)
        for firing in cron.firings(expression, hour, minute, shift)
    )
    entries = [
        {key.title(): value for key, value in firing._asdict().items() if value is not None}
        for firing in islice(firings, MAX_CALENDAR_ENTRIES + 1)
    ]
    if len(entries) <= MAX_CALENDAR_ENTRIES:
        return entries
    return [{"Minute": (minute + shift.seconds // 60) % 60} for minute in fields.minutes]


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _service(name: str) -> str:
    return f"{_domain()}/{name}"


def _is_loaded(name: str) -> bool:
    return system.succeeds("launchctl", "print", _service(name))


def _has_ended(name: str) -> bool:
    return bool(_ENDED.search(system.attempt("launchctl", "print", _service(name)).stdout))


def _wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.2)
    return True
