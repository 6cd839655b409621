"""Noticing that the mail is to and from an address that the owner did not give."""

import re
from dataclasses import dataclass

from openbrain.workspace import Workspace

SAMPLE = 200
FEWEST, CERTAIN = 2, 5
"""How many mails must name an address before it is offered, and before that is a failure."""
OWNERS_SHARE, OTHERS_SHARE = 0.1, 0.5
_SAFE_TO_PASTE = re.compile(r"\w[\w.+-]*@[\w.-]+")


@dataclass(frozen=True)
class LikelyAddress:
    address: str
    mails: int
    owners: int
    """How many of the sample name an address of the owner's."""
    sample: int
    certain: bool
    """It both sends and receives, which a list's address or an alias does not."""

    def __str__(self) -> str:
        return (
            f"Of the latest {self.sample} mails, {self.mails} are to or from {self.address} and "
            f"{self.owners or 'none'} to or from you, so your commitments in them are not found. "
            f"If that address is yours, run `openbrain address {self.address}`."
        )


def likely_address(workspace: Workspace) -> LikelyAddress | None:
    """The address in most of the latest mail, if the owner's own are in hardly any."""
    sample, named = workspace.archive.people.in_latest_mail(SAMPLE)
    owners = 0
    for address, mails, _ in named:
        owners += mails * workspace.settings.owner.has_address(address)
        if owners >= sample * OWNERS_SHARE:
            return None
    if not named:
        return None
    address, mails, sent = named[0]
    if mails < max(FEWEST, sample * OTHERS_SHARE) or not _SAFE_TO_PASTE.fullmatch(address):
        return None
    return LikelyAddress(address, mails, owners, sample, mails >= CERTAIN and 0 < sent < mails)
