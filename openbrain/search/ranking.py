"""Scoring: keywords and meaning for each chunk, then the best chunk of each document."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from openbrain.search.corpus import Corpus, Ints, loaded
from openbrain.search.document import Document, query_terms, term, tokens
from openbrain.search.encoders import Encoder, Floats
from openbrain.search.index import Index
from openbrain.search.preferences import Filter, Mask, allowed, preferred
from openbrain.search.question import Asked

# The shares of the score: a chunk's meaning, its keywords, and BM25 over the whole document.
MEANING, KEYWORDS, DOCUMENT = 0.6, 0.32, 0.08
# What a term gives a chunk that lacks it: from the next chunk, and from farther away.
NEAR, FAR = 0.5, 0.25
K1, B = 1.2, 0.75
CLOSE = 0.45
"""Cosines are scaled by the best one, or by this: a poor best must not outrank an exact word."""
QUOTED = 0.8
"""Scales a chunk of quoted history, so that a message outranks the replies that repeat it."""

CHANCE = 0.1
"""The spread of cosines between unrelated texts."""
ENOUGH = 0.42
"""Evidence that counts, however many chunks there are."""
RUNNER_UP = 0.6
"""Once something is relevant, so is whatever has this share of its evidence."""
LEAST_COVERAGE = 0.2
"""The least share of the query's terms in a hit that has no vector."""


class Match(NamedTuple):
    document: Document
    chunk: int
    score: float


class Strength(NamedTuple):
    score: float
    own: float
    """That of the best chunk of its own words."""
    quoted: float


class Ranking:
    """The relevant documents, best first. Use it within the transaction that made it."""

    def __init__(
        self, index: Index, corpus: Corpus, relevant: Ints, scores: Floats, by_chunk: Floats
    ) -> None:
        self._index, self._corpus, self._relevant = index, corpus, relevant
        self._scores, self._by_chunk = np.round(scores, 4), by_chunk

    def __iter__(self) -> Iterator[Match]:
        """Ties go to the later day and then by ref, whatever the order of indexing."""
        days, refs = self._corpus.documents["day"], self._corpus.documents["ref"]
        scores = self._scores
        ordered = self._relevant[np.argsort(-scores[self._relevant])]
        for _, tied in groupby(ordered, lambda number: float(scores[number])):
            in_order = sorted(tied, key=lambda number: (-days[number], refs[number]))
            yield from filter(None, map(self._match, in_order))

    def strength(self, ref: str) -> Strength | None:
        """How well any document matches, relevant or not. `None` if a filter keeps it out."""
        number = self._number(ref)
        if number is None or np.isnan(score := self._scores[number]):
            return None
        chunks, own = self._chunks(number), self._corpus.documents["own"][number]
        return Strength(float(score), float(chunks[:own].max()), float(chunks[own:].max(initial=0)))

    def own_words(self, ref: str) -> Match | None:
        """The match of a document at its best chunk that is not quoted, if it has any text."""
        number = self._number(ref)
        if number is None or not (match := self._match(number)):
            return None
        own = self._chunks(number)[: self._corpus.documents["own"][number]]
        return match._replace(chunk=int(own.argmax())) if match.document.text.strip() else match

    def _number(self, ref: str) -> int | None:
        id = self._index.id_of(ref)
        return None if id is None else int(np.searchsorted(self._corpus.ids, id))

    def _chunks(self, number: int) -> Floats:
        corpus = self._corpus
        return self._by_chunk[corpus.heads[number] :][1 : corpus.documents["slots"][number]]

    def _match(self, number: int) -> Match | None:
        document = self._index.document(int(self._corpus.ids[number]))
        score = round(float(self._scores[number]), 4)
        return Match(document, int(self._chunks(number).argmax()), score) if document else None


def rank(
    index: Index, asked: Asked, encoder: Encoder | None, filters: Sequence[Filter]
) -> Ranking | None:
    """`None` if there is nothing to look for, or nothing to look in."""
    corpus, query = loaded(index), asked.topic
    places = {term: corpus.slots(index, term) for term in query_terms(query)}
    if not places or not corpus.size:
        return None

    def rarity(word: str) -> float:
        found = [places[key] for key in map(term, tokens(word)) if key in places]
        return _idf(len(found[0]), corpus.chunks) / _idf(1, corpus.chunks) if found else 0

    coverage, bm25 = _keywords(corpus, list(places.values()))
    if meaning := encoder and encoder.query(query, rarity):
        cosines = (corpus.cosines(index, meaning.vector) - meaning.baseline) / (
            1 - meaning.baseline
        )
    else:
        cosines = np.full(corpus.size, np.nan, np.float32)
    by_chunk = _fuse(coverage, cosines)
    by_chunk[corpus.quoted] *= QUOTED
    scores = np.maximum.reduceat(by_chunk, corpus.heads) + DOCUMENT * _scaled(bm25)
    wanted = allowed(index, corpus, filters)
    relevant = _relevant(coverage, cosines, wanted[corpus.owners])
    numbers = np.flatnonzero(np.bincount(corpus.owners[relevant]))
    scores = preferred(index, corpus, asked, scores, numbers)
    return Ranking(index, corpus, numbers, np.where(wanted, scores, np.nan), by_chunk)


def newest_first(index: Index, filters: Sequence[Filter]) -> Ranking:
    """Every document that passes the filters, for a query that has no topic."""
    corpus = loaded(index)
    wanted = allowed(index, corpus, filters)
    scores = np.where(wanted, corpus.documents["weight"].clip(max=1), np.nan)
    return Ranking(index, corpus, np.flatnonzero(wanted), scores, np.zeros(corpus.size, np.float32))


def _keywords(corpus: Corpus, places: list[Ints]) -> tuple[Floats, Floats]:
    """Each slot's share of the query's terms, weighed by rarity, and each document's BM25.

    The parts of one text count as one document, but each has its own head.
    """
    wholes = corpus.wholes
    lengths = np.bincount(wholes, corpus.documents["slots"] - 1, len(wholes))
    texts = int(np.count_nonzero(lengths))
    saturation = K1 * (1 - B + B * lengths * texts / lengths.sum())
    by_slot = np.zeros(corpus.size + 1, np.float32)
    by_document, bm25 = np.zeros((2, len(lengths)), np.float32)
    total = 0.0
    for slots in places:
        owners = corpus.owners[slots]
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        holders, counts = owners[starts], np.diff(starts, append=len(slots))
        in_text = np.bincount(wholes[holders], counts, len(wholes))
        rarity = _idf(int(np.count_nonzero(in_text)), texts)
        bm25 += (rarity * in_text / (in_text + saturation))[wholes]
        weight = (rarity + _idf(len(slots), corpus.chunks)) / 2
        total += weight
        in_head = slots[starts] == corpus.heads[holders]
        by_document[in_text[wholes] > 0] += weight * FAR
        by_document[holders[in_head]] += weight * (1 - FAR)
        # A head lies between any two documents, so a neighbour is never another one's chunk.
        in_body = slots[~np.repeat(in_head, counts)]
        gain = np.zeros_like(by_slot)
        gain[in_body - 1] = gain[in_body + 1] = weight * (NEAR - FAR)
        gain[in_body] = weight * (1 - FAR)
        by_slot += gain
    coverage = (by_slot[:-1] + by_document[corpus.owners]) / total
    coverage[corpus.heads] = 0
    return coverage, bm25


def _fuse(coverage: Floats, cosines: Floats) -> Floats:
    closeness = np.fmax(cosines, 0)
    closeness /= closeness.max(initial=CLOSE)
    closeness += FAR * coverage * np.isnan(cosines)
    return KEYWORDS * _scaled(coverage) + MEANING * closeness


def _relevant(coverage: Floats, cosines: Floats, wanted: Mask) -> Mask:
    """The slots that match better than the luckiest of so many unrelated ones would."""
    evidence = (np.fmax(cosines, 0) + 0.6 * coverage * np.sqrt(coverage)) * wanted
    luck = CHANCE * math.sqrt(2 * math.log(np.count_nonzero(wanted) + 10))
    needed = min(luck, ENOUGH)
    if (best := evidence.max()) >= needed:
        needed = min(needed, RUNNER_UP * best)
    by_keywords = wanted & np.isnan(cosines) & (coverage >= LEAST_COVERAGE)
    return np.asarray(by_keywords | (evidence >= needed))


def _idf(holders: int, among: int) -> float:
    """A term that stands nowhere weighs as one that stands once."""
    holders = min(max(holders, 1), among)
    return math.log(1 + (among - holders + 0.5) / (holders + 0.5))


def _scaled(scores: Floats) -> Floats:
    return np.asarray(scores / (scores.max() or 1))
