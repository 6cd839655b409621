"""Turning a sentence's own words into a line for the wiki."""

from openbrain.readers.builtin.notation import pattern
from openbrain.text.clean import shorten

_WIDTH = 220

_LEAD_IN = pattern(
    r"^((also|and|so|ok|okay|btw|by the way|fyi|for the record|anyway|note|decision|decided"
    r"|[open ]question)(,|:| -) |(also|and|so) )+"
)


def statement(sentence: str) -> str:
    """A sentence as a line of its own, without what tied it to the sentence before."""
    return shorten(capitalised(_LEAD_IN.sub("", sentence).rstrip(" .!")), _WIDTH)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
