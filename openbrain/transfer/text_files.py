"""The text and time of one file in an import."""

from datetime import datetime

from openbrain.config.settings import Owner
from openbrain.errors import OpenBrainError
from openbrain.sources.charsets import decode
from openbrain.sources.folders import File
from openbrain.text.clean import printable

MAX_BYTES = 20_000_000


def read_text(file: File) -> str:
    if file.size > MAX_BYTES:
        raise OpenBrainError(f"It is larger than {MAX_BYTES // 10**6} MB.")
    if "\0" in (text := decode(file.path.read_bytes())):
        raise OpenBrainError("It holds NUL bytes, as UTF-16 does.", "Save it as UTF-8.")
    return printable(text)


def modified(file: File, owner: Owner) -> datetime:
    return datetime.fromtimestamp(file.mtime_ns // 10**9, owner.zone)
