"""The local encoders' files: fetched once into the Hugging Face cache, then only read."""

import logging
import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from openbrain.config.timeout import within
from openbrain.errors import OpenBrainError

CONNECT_SECONDS = 15.0
SECONDS_PER_MEGABYTE = 10.0


class NoEncoder(OpenBrainError):
    """There are no vectors to be had just now. Keyword search goes on."""


@dataclass(frozen=True)
class EncoderFiles:
    repository: str
    revision: str
    weights: str
    megabytes: int
    english: bool
    dimensions: int = 384

    @property
    def folder(self) -> Path:
        name = "--".join(["models", *self.repository.split("/")])
        return _cache() / name / "snapshots" / self.revision

    @property
    def files(self) -> tuple[str, str]:
        return "tokenizer.json", self.weights

    @property
    def cached(self) -> bool:
        return all((self.folder / name).is_file() for name in self.files)

    def fetch(self) -> None:
        """Download the files, with a progress bar on a terminal."""
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        import huggingface_hub as hub

        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        address = hub.hf_hub_url(self.repository, self.weights, revision=self.revision)
        download = partial(
            hub.hf_hub_download,
            self.repository,
            revision=self.revision,
            cache_dir=_cache(),
            token=False,
        )
        try:
            # The download retries for minutes, so one quick request first shows a dead network.
            within(CONNECT_SECONDS, lambda: hub.get_hf_file_metadata(address, token=False))
            within(self.megabytes * SECONDS_PER_MEGABYTE, lambda: list(map(download, self.files)))
        except Exception as error:  # noqa: BLE001 - the hub's transports share no base class
            raise NoEncoder(
                f"The encoder could not be downloaded ({type(error).__name__}).",
                "Run `openbrain reindex` when huggingface.co can be reached.",
            ) from None


MODELS = {
    "english": EncoderFiles(
        "Xenova/all-MiniLM-L6-v2",
        "751bff37182d3f1213fa05d7196b954e230abad9",
        "onnx/model_quantized.onnx",
        megabytes=24,
        english=True,
    ),
    "multilingual": EncoderFiles(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "onnx/model_quint8_avx2.onnx",
        megabytes=128,
        english=False,
    ),
}


def _cache() -> Path:
    """Where huggingface_hub keeps models. Importing it to ask would slow every search."""
    user = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache")
    home = Path(os.environ.get("HF_HOME") or user / "huggingface")
    return Path(os.environ.get("HF_HUB_CACHE") or home / "hub").expanduser()
