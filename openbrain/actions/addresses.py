"""Adding an address of the owner's."""

import re
from email.utils import parseaddr

from msgspec.structs import replace

from openbrain.config.home import Home
from openbrain.config.settings import Settings, update_settings
from openbrain.errors import UsageError


def add_address(home: Home, typed: str) -> Settings:
    """Save the address. The next run fetches every source again, to see what the owner sent."""
    address = parseaddr(typed)[1].lower()
    if not re.fullmatch(r"[^\s@]+@[^\s@]+", address):
        raise UsageError(f"{typed!r} is not an address.", "Write it as name@example.com.")

    def added(settings: Settings) -> Settings:
        emails = tuple(dict.fromkeys((*settings.owner.emails, address)))
        return replace(settings, owner=replace(settings.owner, emails=emails))

    return update_settings(home, added)
