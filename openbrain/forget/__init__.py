"""Removing an item, an entry, a page, a person or a source."""
