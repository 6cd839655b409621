"""Reading a JSON file piece by piece, so that its size costs no memory."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import ijson

from openbrain.errors import OpenBrainError
from openbrain.text.clean import shorten

MAX_DEPTH = 100


def outline(file: Path) -> set[str]:
    """The keys of the top object, or of the objects in the top list, as `item.KEY`.

    It reads to the end, so that a damaged file is refused before any of it is used.
    """
    keys: set[str] = set()
    inside: list[str] = []
    with _opened(file) as stream:
        for event, value in ijson.basic_parse(stream):
            if event == "map_key":
                if len(inside) == 1:
                    keys.add(value)
                elif len(inside) == 2 and inside[0] == "start_array":
                    keys.add(f"item.{value}")
            elif event in ("start_map", "start_array"):
                inside.append(event)
                if len(inside) > MAX_DEPTH:
                    raise OpenBrainError(f"{file.name} nests more than {MAX_DEPTH} levels deep.")
            elif event in ("end_map", "end_array"):
                inside.pop()
    return keys


def values(file: Path, place: str) -> Iterator[Any]:
    """Each value at a dotted place, in which `item` stands for the elements of a list."""
    with _opened(file) as stream:
        yield from ijson.items(stream, place, use_float=True)


@contextmanager
def _opened(file: Path) -> Iterator[BinaryIO]:
    with file.open("rb") as stream:
        if stream.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            stream.seek(0)
        try:
            yield stream
        except (ijson.JSONError, UnicodeDecodeError) as error:
            cause = shorten(str(error).removeprefix("b'").splitlines()[0].split("\\n")[0], 100)
            raise OpenBrainError(
                f"{file.name} is not complete JSON in UTF-8: {cause.rstrip('.')}.",
                "Export or download it again, and import it unchanged.",
            ) from None
