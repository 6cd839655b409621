"""An index as arrays, loaded once for as long as it does not change."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from openbrain.search.encoders import Floats
from openbrain.search.index import Index, StaleIndex

Ints = NDArray[np.int64]

_CATALOGUE = np.dtype(
    [
        *((name, "i8") for name in ("id", "slots", "own", "day")),
        *(("weight", "f4"), ("ref", "O"), ("whole", "O")),
    ]
)
_BLOCK = 256
"""Rows that are widened to floats at a time: few enough to stay in the processor's cache."""


def pack(vectors: Floats) -> bytes:
    """One byte a dimension and a scale for each vector: a quarter of the size."""
    rows = np.zeros(len(vectors), _row_type(vectors.shape[1]))
    rows["scale"] = np.abs(vectors).max(axis=1).clip(1e-12) / 127
    rows["values"] = np.rint(vectors / rows["scale"][:, None])
    rows["scale"][~vectors.any(axis=1)] = np.nan
    return rows.tobytes()


def _row_type(dimensions: int) -> np.dtype[np.void]:
    return np.dtype([("scale", "<f4"), ("values", "i1", (dimensions,))])


class Corpus:
    """Documents are numbered in order of id, and their slots without the gaps of removed ones."""

    def __init__(self, index: Index) -> None:
        self.stamp = index.get("stamp")
        try:
            self.documents = np.fromiter(index.catalogue(), _CATALOGUE)
            slots = self.documents["slots"]
            self.owners = np.repeat(np.arange(len(slots)), slots)
        except (TypeError, ValueError):
            raise StaleIndex from None
        self.ids = np.ascontiguousarray(self.documents["id"])
        self.size = len(self.owners)
        self.chunks = self.size - len(slots)
        self.heads = np.cumsum(slots) - slots
        positions = np.arange(self.size) - self.heads[self.owners]
        self.quoted = np.flatnonzero(positions > self.documents["own"][self.owners])
        self.wholes = np.arange(len(slots))
        """For each document, the number of the first part of the same text, or its own."""
        parts, first = np.flatnonzero(self.documents["whole"]), dict[str, int]()
        names = self.documents["whole"][parts]
        self.wholes[parts] = list(map(first.setdefault, names, parts.tolist()))
        self._ids = self.documents["id"][self.owners] + positions
        self._vectors: tuple[NDArray[np.void], Ints] | None = None

    def slots(self, index: Index, term: str) -> Ints:
        """Where `term` stands."""
        return self._slots_of(np.fromstring(index.postings(term), np.int64, sep=","))

    def cosines(self, index: Index, vector: Floats) -> Floats:
        """For each slot, or NaN where it has no vector."""
        if self._vectors is None or self._vectors[0].dtype != _row_type(len(vector)):
            self._vectors = self._load(index.vectors(), _row_type(len(vector)))
        rows, slots = self._vectors
        values, products = rows["values"], np.empty(len(rows), np.float32)
        for start in range(0, len(rows), _BLOCK):
            block = slice(start, start + _BLOCK)
            products[block] = values[block].astype(np.float32) @ vector
        cosines = np.full(self.size, np.nan, np.float32)
        cosines[slots] = products * rows["scale"]
        return cosines

    def _load(
        self, stored: Iterable[tuple[int, bytes]], row_type: np.dtype[np.void]
    ) -> tuple[NDArray[np.void], Ints]:
        data, ids, counts = bytearray(), [], []
        for id, rows in stored:
            if not isinstance(rows, bytes) or len(rows) % row_type.itemsize:
                raise StaleIndex
            data += rows
            ids.append(id)
            counts.append(len(rows) // row_type.itemsize)
        count = np.array(counts, np.int64)
        shift = np.array(ids, np.int64) + 1 - (np.cumsum(count) - count)
        row_ids = np.repeat(shift, count) + np.arange(count.sum())
        return np.frombuffer(data, row_type), self._slots_of(row_ids)

    def _slots_of(self, ids: Ints) -> Ints:
        slots = np.searchsorted(self._ids, ids)
        if (slots >= self.size).any() or (self._ids[slots] != ids).any():
            raise StaleIndex
        return slots


_latest: Corpus | None = None


def loaded(index: Index) -> Corpus:
    """The corpus of a transaction on the index, shared by the searches of one process."""
    global _latest
    corpus = _latest
    if corpus is None or corpus.stamp != index.get("stamp"):
        corpus = _latest = None  # free the old vectors before reading the new
        corpus = _latest = Corpus(index)
    return corpus
