"""The vectors that the index holds for items, so that others can compare them by meaning."""

from collections.abc import Sequence

import numpy as np

from openbrain.search.encoders import Floats
from openbrain.search.index import Index
from openbrain.search.models import MODELS
from openbrain.search.opening import with_index
from openbrain.search.vectors import encoder_name
from openbrain.workspace import Workspace


def openings(workspace: Workspace, refs: Sequence[str]) -> dict[str, Floats]:
    """Return a unit vector for the title and first passage of each item that has been encoded.

    An endpoint's are left out: what its cosines mean is not known without asking it.
    """
    model = MODELS.get(workspace.settings.search.encoder)
    if model is None:
        return {}

    def work(index: Index) -> list[tuple[str, bytes]]:
        current = index.get("encoder") == encoder_name(workspace)
        return index.vectors_of(refs) if current else []

    found = {}
    for ref, rows in with_index(workspace, work):
        values = np.frombuffer(rows[4 : 4 + model.dimensions], np.int8).astype(np.float32)
        if len(values) == model.dimensions and values.any():
            found[ref] = values / np.linalg.norm(values)
    return found
