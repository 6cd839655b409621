"""When a change of the settings, by command or by hand, makes a source's cursor worthless."""

import json

from openbrain.text.digest import digest
from openbrain.workspace import Workspace


def follow_settings(workspace: Workspace) -> None:
    """Fetch a source afresh if what it selects has changed.

    Only a source can vouch for mail, so all are fetched again when the owner adds an address.
    """
    archive, settings = workspace.archive, workspace.settings
    addresses = [digest(address.lower()) for address in settings.owner.emails]
    known = archive.note("addresses")
    added = known is None or not set(addresses) <= set(known.split())
    with archive.transaction():
        if added:
            archive.set_note("addresses", " ".join(addresses))
        for source in settings.sources:
            key = f"selection {source.name}"
            before = archive.note(key)
            now = digest(json.dumps([source.kind, source.options, source.exclude], sort_keys=True))
            if before != now:
                archive.set_note(key, now)
            if (added and known is not None) or before not in (None, now):
                archive.sources.restart(source.name, archive.sources.since(source.name))
