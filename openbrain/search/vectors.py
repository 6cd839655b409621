"""Choosing the encoder, and giving vectors to the documents that wait for them."""

import os
import time
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from openbrain.config.keys import key_for
from openbrain.config.settings import Model
from openbrain.errors import OpenBrainError
from openbrain.search.document import Document
from openbrain.search.index import Index
from openbrain.search.models import MODELS, EncoderFiles, NoEncoder
from openbrain.workspace import Workspace

if TYPE_CHECKING:
    from openbrain.search.encoders import Encoder

Progress = Callable[[str], None]

BATCH = 128
"""Chunks in one transaction."""
PROGRESS_SECONDS = 10
RETRY_SECONDS = 3600
"""After a failed download, so that a machine without a network stays quick."""
OPENAI = "https://api.openai.com/v1"


def encoder_name(workspace: Workspace) -> str:
    """What the stored vectors must have been made with."""
    name = workspace.settings.search.encoder
    return f"{name} {MODELS[name].revision}" if name in MODELS else name


def load_encoder(workspace: Workspace, index: Index, progress: Progress | None) -> "Encoder":
    """Raises `NoEncoder`."""
    name = workspace.settings.search.encoder
    if name not in MODELS:
        return _endpoint(workspace)
    if not MODELS[name].cached:
        _download(MODELS[name], index, progress)
    from openbrain.search.encoders import local_encoder

    return local_encoder(MODELS[name])


def encode_waiting(
    workspace: Workspace,
    index: Index,
    *,
    progress: Progress | None = None,
    seconds: float | None = None,
) -> None:
    """Encode them all, or the latest for so many `seconds`. Raises `NoEncoder`."""
    name = encoder_name(workspace)
    if name == "none":
        return
    index.use_encoder(name)
    if not index.unencoded(1):
        return
    encoder = load_encoder(workspace, index, progress)
    start = reported = time.monotonic()
    while documents := index.unencoded(BATCH, latest_first=seconds is not None):
        packed = encode(encoder, documents)
        with index.writing():
            if index.get("encoder") != name:
                return  # the setting has changed, and the process that saw it carries on
            for document, rows in zip(documents, packed, strict=True):
                index.put_vectors(document, rows)
        if seconds is not None and time.monotonic() - start > seconds:
            return
        if progress and time.monotonic() - reported > PROGRESS_SECONDS:
            progress(f"Indexing for search: {index.count_unencoded():,} documents to go.")
            reported = time.monotonic()


def encode(encoder: "Encoder", documents: Sequence[Document]) -> list[bytes]:
    """Each document's vectors, as they are stored."""
    from openbrain.search.corpus import pack

    passages = [document.passages() for document in documents]
    vectors = encoder.passages([text for texts in passages for text in texts])
    bounds = accumulate(map(len, passages), initial=0)
    return [pack(vectors[start:end]) for start, end in pairwise(bounds)]


def _download(model: EncoderFiles, index: Index, progress: Progress | None) -> None:
    hour = str(int(time.time() // RETRY_SECONDS))
    offline = os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "on", "true", "yes")
    if offline or index.get("download failed") == hour:
        raise NoEncoder(
            "The encoder has not been downloaded.",
            "Run `openbrain reindex` when huggingface.co can be reached.",
        )
    if progress:
        progress(f"Downloading the search encoder, once ({model.megabytes} MB).")
    try:
        model.fetch()
    except NoEncoder:
        index.set("download failed", hour)
        raise


def _endpoint(workspace: Workspace) -> "Encoder":
    from openbrain.search.encoders import EndpointEncoder

    search, reader = workspace.settings.search, workspace.settings.model
    readers_url = (reader.base_url or OPENAI) if reader.name.startswith("openai:") else None
    url = search.base_url or readers_url or OPENAI
    try:
        key = key_for(Model(name=search.encoder, base_url=url), workspace.home)
    except OpenBrainError as error:
        raise NoEncoder(error.cause, error.remedy) from None
    return EndpointEncoder(search.encoder.removeprefix("openai:"), url, key)
