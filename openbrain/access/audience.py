"""Who a read is for. Every read names its audience, and `Visibility` decides what that may see."""

from dataclasses import dataclass

from openbrain.config.settings import Client, Settings
from openbrain.text.words import fold


@dataclass(frozen=True, kw_only=True)
class Audience:
    """The limits of a reader. `None` means no limit."""

    private: bool = False
    """Whether it may see what is private."""
    secrets: bool = False
    """Whether it may see a key or password that the owner typed into the wiki."""
    sources: tuple[str, ...] | None = None
    """Only their items, and entries that cite nothing else."""
    folders: tuple[str, ...] | None = None
    """Only these folders or pages of the wiki."""
    project: str | None = None
    """No memory that belongs to another project."""
    wiki_only: bool = False

    @property
    def limited(self) -> bool:
        """True if anything may be hidden from it."""
        narrowed = (self.sources, self.folders, self.project) != (None, None, None)
        return narrowed or self.wiki_only or not self.private


OWNER = Audience(private=True, secrets=True)
PUBLIC = Audience()
"""An agent with no limits of its own, a notification, or a published page."""


def client_named(settings: Settings, name: str) -> Client:
    """One that was never limited may read and remember, and sees nothing private."""
    return next((c for c in settings.clients if fold(c.name) == fold(name)), Client(name=name))


def audience_of(client: Client) -> Audience:
    return Audience(private=client.private, sources=client.sources, folders=client.folders)
