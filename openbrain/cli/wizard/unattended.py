"""`init --yes`. It asks nothing, not even for sudo, and without `--run` it calls no service."""

from collections.abc import Callable, Iterator

from openbrain.cli.wizard import setup
from openbrain.cli.wizard.flags import Flags
from openbrain.config.home import Home
from openbrain.config.settings import Settings, load_settings
from openbrain.schedule import system, wake
from openbrain.schedule.state import load_state


def set_up(home: Home, flags: Flags, say: Callable[[str], None], run: Callable[[], bool]) -> bool:
    """False if the first run failed."""
    new = not home.settings.exists()
    setup.begin(home, flags, schedule=True)
    settings = load_settings(home)
    say(f"Your brain is in {home.path}.")
    say(setup.disclosure(settings.model))
    for host in flags.connect or ():
        say(setup.connect(home, host))
    ok = run() if flags.run else True
    install = not flags.no_schedule and bool(new or flags.schedule or flags.timezone or flags.wake)
    for line in setup.finish(home, install=install):
        say(line)
    for line in _left_to_do(home, flags, settings):
        say(line)
    return ok


def _left_to_do(home: Home, flags: Flags, settings: Settings) -> Iterator[str]:
    if flags.no_schedule and settings.schedule.cron:
        yield "That schedule was there before. `openbrain schedule remove` ends it."
    if settings.schedule.wake and system.is_mac() and not wake.is_set(settings):
        yield "Waking the Mac needs an administrator's password: run `openbrain schedule wake`."
    if flags.wake is False and load_state(home).wake:
        yield "Ending the wake needs an administrator's password: `openbrain schedule wake --off`."
    if not settings.sources:
        yield setup.NO_SOURCES
