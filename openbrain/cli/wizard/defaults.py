"""What this machine already knows about its owner."""

import getpass
import warnings
from contextlib import suppress

from openbrain.cli.wizard import values
from openbrain.config.settings import Owner
from openbrain.errors import UsageError
from openbrain.schedule.system import attempt


def likely_owner() -> Owner:
    emails: tuple[str, ...] = ()
    with suppress(UsageError):  # git takes any text for an address
        emails = values.addresses(_from_git("user.email"))
    return Owner(name=_from_git("user.name") or _login(), emails=emails, timezone=_system_zone())


def _from_git(key: str) -> str:
    return attempt("git", "config", "--get", key).stdout.strip()


def _login() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return "Owner"


def _system_zone() -> str:
    from tzlocal import get_localzone_name

    try:
        with warnings.catch_warnings(action="ignore"):
            return values.zone(get_localzone_name() or "UTC")
    except (LookupError, ValueError, OSError, UsageError):
        return "UTC"
