"""The connector kit: what every connector needs.

The modules that have an `__all__` of their own, such as `http` and `mail`, are published too. They
are not imported here, since most commands need only `Item`.
"""

from openbrain.config.settings import Owner
from openbrain.errors import SourceError
from openbrain.sources.connector import (
    Connector,
    Context,
    Dialogue,
    Explorable,
    Found,
    Lead,
    Options,
    Page,
    Secret,
    SignsIn,
    Skip,
)
from openbrain.sources.item import (
    BOOKMARK,
    SAVED_QUERY,
    Event,
    Genre,
    Item,
    Origin,
    Person,
    Task,
    as_person,
)
from openbrain.text.clean import one_line, printable, shorten
from openbrain.text.digest import digest

__all__ = [
    "BOOKMARK",
    "SAVED_QUERY",
    "Connector",
    "Context",
    "Dialogue",
    "Event",
    "Explorable",
    "Found",
    "Genre",
    "Item",
    "Lead",
    "Options",
    "Origin",
    "Owner",
    "Page",
    "Person",
    "Secret",
    "SignsIn",
    "Skip",
    "SourceError",
    "Task",
    "as_person",
    "digest",
    "one_line",
    "printable",
    "shorten",
]
