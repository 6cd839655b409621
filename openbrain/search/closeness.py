"""Weighs passages against a question with the index's word counts and its encoder."""

import math
from collections.abc import Sequence

from openbrain.search import vectors
from openbrain.search.document import query_terms
from openbrain.search.index import Index
from openbrain.search.models import NoEncoder
from openbrain.search.opening import with_index
from openbrain.workspace import Workspace


def rarities(workspace: Workspace, question: str) -> dict[str, float]:
    """Each of the question's terms, with a weight that is greater the fewer documents have it."""
    from openbrain.search.corpus import loaded

    def work(index: Index) -> dict[str, float]:
        with index.reading():
            corpus = loaded(index)
            holders = {
                term: len(set(corpus.owners[corpus.slots(index, term)].tolist()))
                for term in query_terms(question)
            }
            count = len(corpus.documents) + 20  # among a handful, no word is common
        return {term: math.log(1 + count / max(found, 1)) for term, found in holders.items()}

    return with_index(workspace, work)


def cosines(workspace: Workspace, question: str, texts: Sequence[str]) -> list[float] | None:
    """How close in meaning each text is to the question. None if there is no encoder."""
    if not texts or workspace.settings.search.encoder == "none":
        return None
    try:
        encoder = with_index(workspace, lambda index: vectors.load_encoder(workspace, index, None))
        meaning = encoder.query(question, lambda _word: 0)
        if meaning is None:
            return None
        found = encoder.passages(texts) @ meaning.vector
    except NoEncoder:
        return None
    return [(float(cosine) - meaning.baseline) / (1 - meaning.baseline) for cosine in found]
