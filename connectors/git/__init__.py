"""Commits, branches and unfinished work in local repositories."""

from .connector import GitHistory

__all__ = ["GitHistory"]
