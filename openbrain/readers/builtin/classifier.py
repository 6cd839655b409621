"""What a sentence does, as judged by a small fine-tuned encoder that ships with the package."""

import os
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

WEIGHTS = Path(__file__).with_name("weights")
MAX_TOKENS = 56


class Acts(NamedTuple):
    """The probability of each thing that a sentence can do. It may do several."""

    promise: float = 0
    request: float = 0
    firm: float = 0
    """The promise or request is one that a careful assistant would certainly list."""
    question: float = 0
    wanted: float = 0
    """It would be rude or costly to leave the question unanswered."""
    accept: float = 0
    postpone: float = 0
    pending: float = 0
    chase: float = 0
    deliver: float = 0
    receive: float = 0
    decline: float = 0
    cancel: float = 0
    closes: float = 0
    """It is the kind of sentence with which a commitment ends."""


class Classifier:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
        self._session = onnxruntime.InferenceSession(
            folder / "encoder.onnx", options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, sentence: str) -> Acts:
        # An int8 model's output depends on the rest of its batch, so each sentence goes alone.
        ids = self._tokenizer.encode(sentence).ids
        return Acts(*self._session.run(None, {"ids": [ids]})[0][0].tolist())


@cache
def _shipped() -> Classifier:
    return Classifier(WEIGHTS)


@lru_cache(maxsize=8192)
def classify(sentence: str) -> Acts:
    return _shipped()(sentence)
