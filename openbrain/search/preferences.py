"""Which documents a search may give, and which of equally good matches it puts first."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from openbrain.search.contents import BY_OWNER, sender_facet
from openbrain.search.corpus import Corpus, Ints
from openbrain.search.document import facet_term
from openbrain.search.encoders import Floats
from openbrain.search.index import Index
from openbrain.search.question import Asked

Mask = NDArray[np.bool_]

SPEAKER, AROUND = 1.1, 1.2
"""What scales a document by the person, or of the days, that the query names."""
RECENT, LATEST = 0.04, 0.15
"""The most that the newest of the best matches gains, and if the query asks for the latest."""
RIVALS = 10
"""How many of the best matches are put in order of time for that."""


@dataclass(frozen=True)
class Filter:
    facets: Sequence[Sequence[str]] = ()
    """A document needs one facet from each of these groups."""
    since: date | None = None
    until: date | None = None
    as_of: date | None = None
    """Unlike `until`, this keeps documents that have no day."""


def allowed(index: Index, corpus: Corpus, filters: Sequence[Filter]) -> Mask:
    """The documents that pass every filter."""
    days = corpus.documents["day"]
    passed = np.ones(len(days), np.bool_)
    for only in filters:
        if only.since:
            passed &= days >= only.since.toordinal()
        if only.until:
            passed &= (days > 0) & (days <= only.until.toordinal())
        if only.as_of:
            passed &= days <= only.as_of.toordinal()
        for group in only.facets:
            has_one = np.zeros_like(passed)
            for facet in group:
                has_one[corpus.owners[corpus.slots(index, facet_term(facet))]] = True
            passed &= has_one
    return passed


def preferred(index: Index, corpus: Corpus, asked: Asked, scores: Floats, among: Ints) -> Floats:
    """The scores, raised for what the query leans to and for the newer of the best matches."""
    scores = scores * corpus.documents["weight"]
    speakers = [sender_facet(asked.speaker)] * bool(asked.speaker) + [BY_OWNER] * asked.by_owner
    if speakers:
        scores[allowed(index, corpus, [Filter([speakers])])] *= SPEAKER
    if asked.around:
        scores[allowed(index, corpus, [Filter((), *asked.around)])] *= AROUND
    days = corpus.documents["day"]
    best = among[np.argsort(-scores[among], kind="stable")[:RIVALS]]
    dated = np.unique(days[best][days[best] > 0])
    if len(dated) > 1:
        newness = np.where(days > 0, np.interp(days, dated, np.linspace(0, 1, len(dated))), 0.5)
        gain = LATEST if asked.wants_latest else RECENT
        scores *= (1 + gain * newness) / (1 + gain)
    return np.asarray(scores)
