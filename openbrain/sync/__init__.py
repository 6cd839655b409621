"""Keeping the wiki in step with the owner's other machines."""
