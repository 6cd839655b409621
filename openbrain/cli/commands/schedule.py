"""`schedule` and `daemon`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from openbrain.cli.output import Yes, interactive, say, warn

if TYPE_CHECKING:
    from openbrain.config.home import Home
    from openbrain.config.settings import Settings

app = typer.Typer()
schedule = typer.Typer(help="Choose when the nightly run happens.", no_args_is_help=True)
app.add_typer(schedule, name="schedule")


class Platform(StrEnum):
    MACOS = "macos"
    LINUX = "linux"


@schedule.command("set")
def set_schedule(
    when: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="CRON",
            help='A time such as 2am, or cron such as "0 2 * * 1-5". Default: as it is, or 2am.',
        ),
    ] = None,
    no_install: Annotated[
        bool, typer.Option("--no-install", help="Only save it, and install no job.")
    ] = False,
) -> None:
    """Set the schedule, in your own time zone, and install the background job."""
    from openbrain.actions import schedule as scheduling
    from openbrain.config.home import Home
    from openbrain.schedule import jobs

    home = Home()
    settings = scheduling.set_schedule(home, " ".join(when) if when else None)
    _read_back(settings)
    if no_install:
        return say("Saved. No job was installed.")
    from openbrain.cli.wizard.setup import install_job, keep_keys

    for line in keep_keys(home, settings):
        say(line)
    say(install_job(home, settings))
    for problem in jobs.problems(home, settings):
        warn(str(problem))
    return None


@schedule.command()
def show(
    platform: Annotated[
        Platform | None,
        typer.Option(
            case_sensitive=False,
            metavar="macos|linux",
            help="Print only the job's files for this system.",
        ),
    ] = None,
) -> None:
    """Show the schedule in words, the next run, and what is wrong with the job."""
    from openbrain.schedule import due, jobs

    home, settings = _open()
    if platform:
        scheduler = jobs.SCHEDULERS[platform]
        files = scheduler.files(home)
        for file, text in zip(files, scheduler.render(home, settings), strict=True):
            typer.echo((text if len(files) == 1 else f"# {file}\n{text}").encode(), nl=False)
        return
    _read_back(settings)
    if missed := due.overdue(home, settings):
        warn(f"The run of {missed:%a %Y-%m-%d %H:%M} is overdue. See `openbrain doctor`.")
    for problem in jobs.problems(home, settings):
        warn(str(problem))


@schedule.command()
def pause() -> None:
    """Skip the scheduled runs until `schedule resume`."""
    _save(paused=True)
    say("Paused. `openbrain schedule resume` starts the nights again.")


@schedule.command()
def resume() -> None:
    """Start the scheduled runs again. The first one catches up."""
    from openbrain.actions import schedule as scheduling
    from openbrain.config.home import Home

    _read_back(scheduling.resume(Home()))


@schedule.command()
def remove() -> None:
    """Remove the schedule, its job, and the wake if OpenBrain set it."""
    from openbrain.actions import schedule as scheduling
    from openbrain.config.home import Home

    scheduling.remove(Home())
    say("Removed the schedule and its job.")


@schedule.command("wake")
def wake_mac(
    yes: Yes = False,
    off: Annotated[bool, typer.Option("--off", help="Cancel the wake that OpenBrain set.")] = False,
) -> None:
    """Wake this Mac two minutes before the run. It needs an administrator's password."""
    from openbrain.errors import OpenBrainError
    from openbrain.schedule import wake

    home, settings = _open()
    if off:
        cancelled = wake.cancel_wake(home)
        _save(wake=False)
        say("Cancelled the wake." if cancelled else "OpenBrain has no wake set.")
        return
    if not settings.schedule.cron:
        raise OpenBrainError("There is no schedule to wake for.", "Run `openbrain schedule set`.")
    pair, event = wake.existing(), wake.planned(settings)
    say(f"A Mac has one repeating wake. Now: {pair.on or 'none'}.")
    if pair.off:
        say(f"This stays: {pair.off}.")
    if not yes and not interactive():
        raise OpenBrainError(f"The wake {event} was not set.", "Add --yes, or use a terminal.")
    if yes or typer.confirm(f"Wake it {event}?", default=pair.on is None):
        wake.set_wake(home, settings)
        _save(wake=True)
        say(f"The Mac wakes {event}.")


@schedule.command()
def digest(
    hour: Annotated[str, typer.Argument(help="An hour such as 8am, or off.")],
) -> None:
    """Choose the hour of the notification that sums up the day."""
    from openbrain.cli.wizard import values

    chosen = values.hour(hour)
    settings = _save(digest_hour=chosen)
    say("No daily summary." if chosen is None else f"The day is summed up from {chosen:02}:00.")
    if chosen is not None and not settings.schedule.cron:
        warn("The background job sends it, and there is none yet. Run `openbrain schedule set`.")


@app.command()
def daemon() -> None:
    """Run the schedule in the foreground, where there is no launchd or systemd."""
    from openbrain.schedule import cron
    from openbrain.schedule.daemon import Daemon

    home, settings = _open()
    say(f"{cron.describe(cron.of(settings))} ({settings.owner.timezone}). Ctrl-C stops it.")
    if settings.schedule.paused:
        warn("The schedule is paused until `openbrain schedule resume`.")
    Daemon(home).serve()


def _open() -> "tuple[Home, Settings]":
    from openbrain.config.home import Home
    from openbrain.config.settings import load_settings

    home = Home()
    return home, load_settings(home)


def _save(**fields: object) -> "Settings":
    from openbrain.actions import schedule as scheduling
    from openbrain.config.home import Home

    return scheduling.change(Home(), **fields)


def _read_back(settings: "Settings") -> None:
    from openbrain.schedule import cron, due

    if not settings.schedule.cron:
        say("No schedule is set. `openbrain schedule set 2am` sets one.")
        return
    expression = cron.of(settings)
    say(f"{cron.describe(expression)}, {settings.owner.timezone} time ({expression}).", bold=True)
    upcoming = due.next_run(settings)
    say(f"Next run: {upcoming:%a %Y-%m-%d %H:%M}." if upcoming else "The schedule is paused.")
