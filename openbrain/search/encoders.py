"""Turning text into vectors, on this machine or through an OpenAI-compatible endpoint."""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple, Protocol

import msgspec
import numpy as np
from numpy.typing import NDArray

from openbrain.config.presets import is_local
from openbrain.config.timeout import within
from openbrain.search.models import EncoderFiles, NoEncoder
from openbrain.text.words import fold

if TYPE_CHECKING:
    import httpx

Floats = NDArray[np.float32]

MAX_TOKENS = 256
FILLER = 0.12
"""The weight in a query of a stop word or a mark."""
THREADS = min(4, os.cpu_count() or 1)
REQUEST_TEXTS = 64
REQUEST_SECONDS = 120.0
QUERY_SECONDS = 20.0

_UNRELATED = (
    "Basalt forms when lava cools quickly.",
    "The sonnet has fourteen lines.",
    "Stir the flour into the melted butter.",
)
_LATIN = re.compile("[a-z]")
_LETTER = re.compile(r"[^\W\d_]")


class Meaning(NamedTuple):
    """A query as a unit vector."""

    vector: Floats
    baseline: float = 0.0
    """The cosine that an unrelated text gets."""


class Encoder(Protocol):
    def passages(self, texts: Sequence[str]) -> Floats:
        """One unit vector for each text, or zeros for one that this encoder cannot read."""

    def query(self, text: str, rarity: Callable[[str], float]) -> Meaning | None:
        """`None` if this encoder cannot read the text. `rarity` is 0 for no term, else up to 1."""


class LocalEncoder:
    def __init__(self, model: EncoderFiles) -> None:
        # ONNX Runtime reports to its maker unless this is set before it loads.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            tokenizer = Tokenizer.from_file(model.folder / "tokenizer.json")
            self._session = onnxruntime.InferenceSession(
                model.folder / model.weights, options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # noqa: BLE001 - both libraries derive theirs from Exception
            raise NoEncoder(
                f"The encoder's files cannot be loaded ({type(error).__name__}).",
                f"Delete {model.folder.parents[1]} and run `openbrain reindex`.",
            ) from None
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]
        self._english = model.english
        self._dimensions = model.dimensions

    def passages(self, texts: Sequence[str]) -> Floats:
        # An int8 model's vector depends on the rest of its batch, so each text goes alone.
        def encode(text: str) -> Floats:
            if self._english and not _is_latin(text):
                return np.zeros(self._dimensions, np.float32)
            return np.asarray(self._states(self._tokenizer.encode(text).ids).mean(axis=0))

        with ThreadPoolExecutor(THREADS) as pool:
            return _unit(np.array(list(pool.map(encode, texts))))

    def query(self, text: str, rarity: Callable[[str], float]) -> Meaning | None:
        """Pool the tokens by rarity, so that a name in every document does not drown the topic."""
        ids = self._tokenizer.encode(text).ids
        words = _words(self._tokenizer.decode_tokens(ids[1:-1]))
        if self._english and (not _is_latin(text) or all(map(_is_code, words))):
            return None
        weights = [FILLER]
        for word in words:
            weights += [rarity("".join(word)) or FILLER] * len(word)
        return Meaning(_unit(np.array([*weights, FILLER], np.float32) @ self._states(ids)))

    def _states(self, ids: list[int]) -> Floats:
        tokens = np.array([ids], np.int64)
        inputs = {
            "input_ids": tokens,
            "attention_mask": np.ones_like(tokens),
            "token_type_ids": np.zeros_like(tokens),
        }
        wanted = {name: inputs[name] for name in self._inputs}
        return np.asarray(self._session.run(None, wanted)[0][0])


@cache
def local_encoder(model: EncoderFiles) -> LocalEncoder:
    """Loaded once in a process."""
    return LocalEncoder(model)


class _Embedding(msgspec.Struct):
    embedding: list[float]
    index: int = 0


class _Embeddings(msgspec.Struct):
    data: list[_Embedding]


class EndpointEncoder:
    def __init__(self, model: str, base_url: str, key: str | None) -> None:
        self._model = model
        self._url = f"{base_url.rstrip('/')}/embeddings"
        self._headers = {"Authorization": f"Bearer {key}"} if key else {}

    def passages(self, texts: Sequence[str]) -> Floats:
        return self._embed(texts, REQUEST_SECONDS)

    def query(self, text: str, rarity: Callable[[str], float]) -> Meaning | None:
        """Some models give any two texts a cosine of 0.7, so measure this one's baseline."""
        vector, *unrelated = self._embed([text, *_UNRELATED], QUERY_SECONDS)
        return Meaning(vector, float(np.clip(np.median(np.array(unrelated) @ vector), 0, 0.95)))

    def _embed(self, texts: Sequence[str], seconds: float) -> Floats:
        import httpx

        def request(batch: Sequence[str]) -> list[list[float]]:
            body = {"model": self._model, "input": batch}
            reply = _client(direct=is_local(self._url)).post(
                self._url, json=body, headers=self._headers, timeout=seconds
            )
            data = msgspec.json.decode(reply.raise_for_status().content, type=_Embeddings).data
            return [row.embedding for row in sorted(data, key=lambda row: row.index)]

        rows: list[list[float]] = []
        try:
            for start in range(0, len(texts), REQUEST_TEXTS):
                rows += within(seconds, partial(request, texts[start : start + REQUEST_TEXTS]))
        except httpx.HTTPStatusError as error:
            raise _endpoint_failure(f"answered HTTP {error.response.status_code}") from None
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError, ValueError) as error:
            raise _endpoint_failure(f"failed ({type(error).__name__})") from None
        if len(rows) != len(texts) or len({len(row) for row in rows}) != 1 or not rows[0]:
            raise _endpoint_failure("did not send one vector for each text")
        return _unit(np.array(rows, np.float32))


@cache
def _client(*, direct: bool) -> "httpx.Client":
    """Text for a server on this machine takes no proxy that the shell may name."""
    import httpx

    return httpx.Client(trust_env=not direct)


def _endpoint_failure(what: str) -> NoEncoder:
    return NoEncoder(
        f"The embedding endpoint {what}.", "Check `search` in onboarding.json, and the key."
    )


def _words(tokens: Sequence[str]) -> list[list[str]]:
    """Tokens by word. WordPiece marks a word's later pieces, and SentencePiece its first."""
    marks_first = any(token.startswith("▁") for token in tokens)
    found: list[list[str]] = []
    for token in tokens:
        starts = token.startswith("▁") if marks_first else not token.startswith("##")
        if starts or not found:
            found.append([])
        found[-1].append(token.lstrip("#▁"))
    return found


def _is_latin(text: str) -> bool:
    """To an English model, all texts in another script are alike."""
    folded = fold(text)
    return folded.isascii() or 2 * len(_LATIN.findall(folded)) > len(_LETTER.findall(folded))


def _is_code(word: list[str]) -> bool:
    """Spelt out in short pieces, and so like any other code to the model."""
    return len(word) > 2 and len("".join(word)) < 2.6 * len(word)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-12))
