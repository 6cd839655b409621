"""Turning bytes into text."""

import logging

import webencodings

__all__ = ["decode"]

_PASS_FOR_UTF_8 = ("iso-2022", "iso2022", "csiso2022", "hz", "utf-7", "unicode", "utf-16", "utf-32")
"""Charsets whose bytes are often valid UTF-8 too, so that only the label can tell."""

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of each replaced byte


def decode(data: bytes, charset: str | None = None) -> str:
    """The text in the first charset that fits: UTF-8, the one it is labelled with, Windows-1252.

    A byte-order mark is believed, and a label means what it means to a browser. UTF-8 comes first
    because other text almost never passes for it, while its label is often wrong.
    """
    from bs4 import UnicodeDammit

    label = (charset or "utf-8").lower()
    known = webencodings.lookup(label)
    labelled = [known.codec_info.name, label] if known else [label.removeprefix("x-")]
    first = labelled if label.startswith(_PASS_FOR_UTF_8) else []
    found = UnicodeDammit(data, user_encodings=[*first, "utf-8", *labelled, "windows-1252"])
    return found.unicode_markup or ""
