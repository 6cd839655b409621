"""Hybrid search over the wiki and the archive. NumPy and the encoder load only when needed."""

from openbrain.search.finding import Hit, search
from openbrain.search.indexing import purge, rebuild, update

__all__ = ["Hit", "purge", "rebuild", "search", "update"]
