"""Turning bytes into text."""

import logging
from collections.abc import Iterator

import webencodings

__all__ = ["decode"]

_PASS_FOR_UTF_8 = ("iso-2022", "iso2022", "csiso2022", "hz", "utf-7", "unicode", "utf-16", "utf-32")
"""Charsets whose bytes are often valid UTF-8 too, so that only the label can tell."""
_JAPANESE_MAIL = ("iso-2022-jp", "csiso2022jp", "cp50220", "cp50221")
"""Outlook writes signs such as ① in it, which Python lacks. They must not cost the whole text."""
_WESTERN = b"fr"
"""The detector takes its prior from a country's domain. With none, it reads £500 as Ł500."""
_NOT_FOR_MAIL = ("IBM866", "ISO-8859-5")
"""Rare charsets in which a Western …… or °° looks like a Russian word."""

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of each replaced byte


def decode(data: bytes, charset: str | None = None) -> str:
    """The text in the first charset that fits: UTF-8, its label's, or what Firefox would detect.

    A byte-order mark is believed, and a label means what it means to a browser. UTF-8 comes first
    because other text almost never passes for it, while its label is often wrong. ASCII and
    Latin-1 count as no label, since programs write them by default.
    """
    from bs4 import UnicodeDammit

    if (charset or "").lower() in _JAPANESE_MAIL and data.isascii():
        return data.decode("iso2022_jp_ext", "replace")
    return UnicodeDammit(data, user_encodings=_charsets(data, charset)).unicode_markup or ""


def _charsets(data: bytes, charset: str | None) -> Iterator[str]:
    label = (charset or "utf-8").lower()
    if label.startswith(_PASS_FOR_UTF_8):
        yield from _codecs(label)
    yield "utf-8"
    if _codecs(label)[0] != "cp1252":
        yield from _codecs(label)
    import chardetng_py

    detected = chardetng_py.detect(data, tld=_WESTERN)
    yield from _codecs("windows-1252" if detected in _NOT_FOR_MAIL else detected)


def _codecs(label: str) -> list[str]:
    known = webencodings.lookup(label)
    return [known.codec_info.name, label] if known else [label.removeprefix("x-")]
