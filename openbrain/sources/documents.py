"""The text of PDF and Word files, within limits."""

import gc
import io
import logging
import zipfile
from collections.abc import Iterator

__all__ = ["MAX_BYTES", "SUFFIXES", "DocumentError", "document_text"]

SUFFIXES = (".pdf", ".docx")
MAX_BYTES = 25_000_000
MAX_CHARACTERS = 500_000
MAX_PAGES = 300
MAX_MARKUP = 10_000_000
"""Unpacked bytes of PDF drawing commands or Word XML, which is what takes the time."""
_MAX_UNPACKED = 100_000_000
_LARGE = 1_000_000


class DocumentError(Exception):
    """A document cannot be read. The message is the cause, as a sentence."""


def document_text(name: str, data: bytes) -> str:
    """The text of a file whose name ends in one of `SUFFIXES`. A long one gives its beginning."""
    if len(data) > MAX_BYTES:
        raise DocumentError(f"It is larger than {MAX_BYTES // 1_000_000} MB.")
    if len(data) > _LARGE:
        gc.collect()  # both libraries keep a file in a cycle, so that earlier ones would pile up
    kind, read = ("PDF", _pages) if name.lower().endswith(".pdf") else ("Word", _paragraphs)
    pieces, room = [], MAX_CHARACTERS
    try:
        for piece in filter(str.strip, read(data)):
            pieces.append(piece.strip()[:room])
            if (room := room - len(piece)) <= 0:
                break
    except DocumentError:
        raise
    except Exception as error:  # on a damaged file, both libraries raise almost any type
        raise DocumentError(f"It is not a readable {kind} file: {error}.") from error
    if not pieces:
        raise DocumentError("It holds no text; a scan needs OCR first.")
    return "\n\n".join(pieces)


def _pages(data: bytes) -> Iterator[str]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it logs every flaw that it repairs
    reader = pypdf.PdfReader(io.BytesIO(data))
    if reader.is_encrypted and not reader.decrypt(""):
        raise DocumentError("It is protected by a password.")
    markup = 0
    for page in reader.pages[:MAX_PAGES]:
        contents = page.get_contents()
        markup += 0 if contents is None else len(contents.get_data())
        if markup > MAX_MARKUP:
            return
        yield page.extract_text()


def _paragraphs(data: bytes) -> Iterator[str]:
    import docx
    from docx.table import Table

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        sizes = [(part.filename, part.file_size) for part in archive.infolist()]
    markup = sum(size for name, size in sizes if "/media/" not in name)
    if markup > MAX_MARKUP or sum(size for _, size in sizes) > _MAX_UNPACKED:
        raise DocumentError("It unpacks to more than can be read safely.")
    for block in docx.Document(io.BytesIO(data)).iter_inner_content():
        if isinstance(block, Table):
            yield from (" | ".join(cell.text for cell in row.cells) for row in block.rows)
        else:
            yield block.text
