"""A line that says what is under way, and how far it has come."""

from typing import Self


class Counted(str):
    """Progress in words. A callback that draws a bar can also read `done` and `total`."""

    done: int
    total: int

    def __new__(cls, text: str, done: int, total: int) -> Self:
        line = super().__new__(cls, text)
        line.done, line.total = done, total
        return line
