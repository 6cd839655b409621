"""Installing, checking and removing the background job, whichever scheduler this machine has."""

from pathlib import Path
from typing import Protocol

from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.config.settings import Settings
from openbrain.errors import OpenBrainError
from openbrain.schedule import cron, due, launch_agent, system, systemd, wake
from openbrain.schedule.log import rotate_job_log


class Scheduler(Protocol):
    """What the modules `launch_agent` and `systemd` have in common."""

    def files(self, home: Home) -> list[Path]: ...
    def render(self, home: Home, settings: Settings) -> list[str]: ...
    def load(self, home: Home) -> None: ...
    def unload(self, home: Home) -> None: ...
    def is_loaded(self, home: Home) -> bool: ...
    def installed_command(self, home: Home) -> list[str]: ...


SCHEDULERS: dict[str, Scheduler] = {"macos": launch_agent, "linux": systemd}


def usable_scheduler() -> Scheduler | None:
    if system.is_mac():
        return launch_agent
    return systemd if systemd.is_usable() else None


def install(home: Home, settings: Settings) -> Path | None:
    """Install or replace the job and return its file, or `None` if it takes `openbrain daemon`.

    On a Mac the job fires at once, and starts a run if one is due.
    """
    due.record_scheduled(home, settings)
    scheduler = usable_scheduler()
    if scheduler is None:
        return None
    files = scheduler.files(home)
    try:
        rotate_job_log(home)
        for file, text in zip(files, scheduler.render(home, settings), strict=True):
            write_atomically(file, text.encode())
    except OSError as error:
        raise OpenBrainError(
            f"The job cannot be written: {error}.", "Correct that folder, and try again."
        ) from None
    scheduler.load(home)
    return files[-1]


def remove(home: Home) -> None:
    """Remove this home's job, and the wake if we set it. The settings are left as they are."""
    in_use = usable_scheduler()
    for scheduler in SCHEDULERS.values():
        if scheduler is in_use:
            scheduler.unload(home)
        for file in scheduler.files(home):
            file.unlink(missing_ok=True)
    wake.cancel_wake(home)


def probe(home: Home, arguments: list[str]) -> str:
    """What `openbrain ARGUMENTS` prints when launchd runs it. Only where `system.is_mac()`."""
    if not system.is_mac():
        raise OpenBrainError("There is no launchd here.", "The probe is for a Mac.")
    return launch_agent.probe(home, arguments)


def problems(home: Home, settings: Settings) -> list[OpenBrainError]:
    """What would keep the scheduled nights from running."""
    if not settings.schedule.cron:
        return []
    found = []
    try:
        cron.of(settings)
        scheduler = usable_scheduler()
        if scheduler and (problem := _job_problem(scheduler, home)):
            found.append(problem)
        if scheduler is systemd and not systemd.is_lingering():
            cause = "Lingering is off, so no night runs while you are logged out."
            found.append(OpenBrainError(cause, "Run `loginctl enable-linger`."))
        if settings.schedule.wake and system.is_mac() and not wake.is_set(settings):
            cause = f"The Mac is not set to wake {wake.planned(settings)}."
            found.append(OpenBrainError(cause, "Run `openbrain schedule wake`."))
    except OpenBrainError as error:
        found.append(error)
    return found


def _job_problem(scheduler: Scheduler, home: Home) -> OpenBrainError | None:
    if missing := [file for file in scheduler.files(home) if not file.is_file()]:
        return OpenBrainError(f"The job is missing: there is no {missing[0]}.", system.REINSTALL)
    program = scheduler.installed_command(home)[: -len(system.IF_DUE)]
    if not program:
        cause = f"The job's file is damaged or out of date: {scheduler.files(home)[0]}."
    elif not system.succeeds(*program, "--help"):
        cause = f"The job's program is gone or no longer starts: {program[0]}."
    elif not home.logs.is_dir():
        cause = f"The job cannot start without the folder for its log, {home.logs}."
    elif not scheduler.is_loaded(home):
        cause = "The job is installed but not loaded."
    else:
        return None
    return OpenBrainError(cause, system.REINSTALL)
