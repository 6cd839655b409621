"""Taking out all that OpenBrain put outside its home, and the secrets. The wiki stays."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from openbrain.config.home import Home
from openbrain.config.secrets import delete_secrets
from openbrain.config.settings import update_settings
from openbrain.errors import OpenBrainError
from openbrain.install import hosts
from openbrain.install.hosts.catalog import all_hosts
from openbrain.schedule import jobs, login
from openbrain.workspace import storage_errors


def uninstall(home: Home) -> list[OpenBrainError]:
    """Remove all that can be removed, and return what stood in the way of the rest."""
    steps: list[Callable[[Home], object]] = [
        jobs.remove,
        login.remove,
        *(partial(hosts.disconnect, host=host.name) for host in all_hosts()),
        _delete_secrets,
        _end_schedule,
    ]
    failures = []
    for step in steps:
        try:
            with storage_errors(home):
                step(home)
        except OpenBrainError as error:
            failures.append(error)
    return failures


def _delete_secrets(home: Home) -> None:
    (home.path / "web-token").unlink(missing_ok=True)
    delete_secrets(home)


def _end_schedule(home: Home) -> None:
    """So that `status` expects no more nights."""
    ended = {"cron": None, "paused": False, "wake": False, "digest_hour": None}
    if home.settings.exists():
        with suppress(OpenBrainError):  # nothing runs on settings that do not load
            update_settings(home, lambda s: replace(s, schedule=replace(s.schedule, **ended)))
