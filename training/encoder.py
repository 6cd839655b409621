"""Fine-tuning all-MiniLM-L6-v2 to name the acts of a sentence, and exporting it as int8 ONNX."""

import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from openbrain.readers.builtin.classifier import MAX_TOKENS, Acts
from training.examples import Example

BASE = "sentence-transformers/all-MiniLM-L6-v2"
LAYERS, WIDTH, HEADS = 6, 384, 12
COMMON_TOKENS = 9000
"""The vocabulary is in order of frequency. Past these, it keeps what the examples use."""
BATCH, RATE, HEAD_RATE, DROPOUT = 32, 1.2e-4, 3e-3, 0.1

State = dict[str, Tensor]


class Layer(nn.Module):
    """A BERT layer. `transformers` has one, but pins an older `tokenizers` than we run on."""

    def __init__(self, base: dict[str, Tensor], prefix: str) -> None:
        super().__init__()

        def loaded(module: nn.Module, *names: str) -> nn.Module:
            parts = ("weight", "bias")
            state = {p: torch.cat([base[f"{prefix}.{name}.{p}"] for name in names]) for p in parts}
            module.load_state_dict(state)
            return module

        projections = (f"attention.self.{name}" for name in ("query", "key", "value"))
        self.project = loaded(nn.Linear(WIDTH, 3 * WIDTH), *projections)
        self.merge = loaded(nn.Linear(WIDTH, WIDTH), "attention.output.dense")
        self.first_norm = loaded(nn.LayerNorm(WIDTH, 1e-12), "attention.output.LayerNorm")
        self.widen = loaded(nn.Linear(WIDTH, 4 * WIDTH), "intermediate.dense")
        self.narrow = loaded(nn.Linear(4 * WIDTH, WIDTH), "output.dense")
        self.second_norm = loaded(nn.LayerNorm(WIDTH, 1e-12), "output.LayerNorm")

    def forward(self, states: Tensor) -> Tensor:
        rows = states.shape[0]
        heads = self.project(states).reshape(rows, -1, 3 * HEADS, WIDTH // HEADS).transpose(1, 2)
        attended = functional.scaled_dot_product_attention(*heads.split(HEADS, dim=1))
        attended = self.merge(attended.transpose(1, 2).reshape(rows, -1, WIDTH))
        states = self.first_norm(states + attended)
        change = self.narrow(functional.gelu(self.widen(states)))
        return self.second_norm(states + functional.dropout(change, DROPOUT, self.training))


class Network(nn.Module):
    """It takes sentences of one length, so that nothing is padded or masked."""

    def __init__(self, tokens: list[int]) -> None:
        super().__init__()
        base = load_file(hf_hub_download(BASE, "model.safetensors"))
        # Frozen, so that a word which no example has stays close to those that it resembles.
        self.words = nn.Embedding.from_pretrained(base["embeddings.word_embeddings.weight"][tokens])
        places = base["embeddings.position_embeddings.weight"][:MAX_TOKENS]
        self.places = nn.Parameter(places + base["embeddings.token_type_embeddings.weight"][0])
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.norm.load_state_dict(
            {p: base[f"embeddings.LayerNorm.{p}"] for p in ("weight", "bias")}
        )
        self.layers = nn.Sequential(*(Layer(base, f"encoder.layer.{n}") for n in range(LAYERS)))
        self.head = nn.Linear(WIDTH, len(Acts._fields))
        nn.init.constant_(self.head.bias, -2.0)

    def forward(self, ids: Tensor) -> Tensor:
        states = self.norm(self.words(ids) + self.places[: ids.shape[1]])
        states = self.layers(functional.dropout(states, DROPOUT, self.training))
        logits: Tensor = self.head(states.mean(dim=1))
        return logits


def train(epochs: list[list[Example]], folder: Path, start: Sequence[State] = ()) -> State:
    """Write `tokenizer.json` and `encoder.onnx` into `folder`.

    With `start`, it goes on gently from the mean of those earlier results.
    """
    torch.manual_seed(0)
    folder.mkdir(parents=True, exist_ok=True)
    texts = {example.text for epoch in epochs for example in epoch}
    network = Network(_prune_vocabulary(texts, folder / "tokenizer.json"))
    if start:
        mean = {name: torch.stack([state[name] for state in start]).mean(0) for name in start[0]}
        network.load_state_dict(network.state_dict() | mean)
    tokenizer = Tokenizer.from_file(folder / "tokenizer.json").compile()
    ids = {text: tokenizer.encode(text).ids for text in texts}
    rng = random.Random(0)
    batches = [batch for epoch in epochs for batch in _batches(epoch, ids, rng)]
    body = [p for name, p in network.named_parameters() if not name.startswith(("head", "words"))]
    groups = [{"params": body}, {"params": list(network.head.parameters()), "lr": HEAD_RATE}]
    optimizer = torch.optim.AdamW(groups, lr=RATE, fused=True)
    pace = 0.4 if start else 1
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: pace * min((step + 1) / 40, 1 - step / len(batches))
    )
    for step, pieces in enumerate(batches):
        for piece in pieces:
            known = torch.tensor([[e.known[act] for act in Acts._fields] for e in piece])
            logits = network(torch.tensor([ids[example.text] for example in piece]))
            loss = functional.binary_cross_entropy_with_logits(
                logits, known[..., 0], known[..., 1], reduction="sum"
            )
            (loss / BATCH).backward()
        nn.utils.clip_grad_norm_(body, 2.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        if step % 100 == 0:
            print(f"{folder.name}: step {step} of {len(batches)}", flush=True)
    _export(network, folder / "encoder.onnx")
    return {name: value for name, value in network.state_dict().items() if name != "words.weight"}


def _prune_vocabulary(texts: Iterable[str], path: Path) -> list[int]:
    """Write a tokenizer with fewer words, and return the ids that they had."""
    source = Path(hf_hub_download(BASE, "tokenizer.json"))
    spec = json.loads(source.read_text(encoding="utf-8"))
    spec["padding"] = None
    spec["truncation"]["max_length"] = MAX_TOKENS
    path.write_text(json.dumps(spec), encoding="utf-8")
    whole = Tokenizer.from_file(path).compile()
    uses = Counter(token for text in texts for token in whole.encode(text).ids)
    kept = {
        word: old
        for word, old in sorted(spec["model"]["vocab"].items(), key=lambda pair: pair[1])
        if old <= 103  # The special tokens keep their ids.
        or (word.isascii() and not word.startswith("[unused") and _is_kept(word, old, uses[old]))
    }
    spec["model"]["vocab"] = {word: new for new, word in enumerate(kept)}
    path.write_text(json.dumps(spec, separators=(",", ":")), encoding="utf-8")
    return list(kept.values())


def _is_kept(word: str, old: int, uses: int) -> bool:
    return old < COMMON_TOKENS or uses > 0 or len(word.removeprefix("##")) <= 2


def _batches(
    epoch: list[Example], ids: dict[str, list[int]], rng: random.Random
) -> Iterator[list[list[Example]]]:
    """Each batch is two pieces of sentences of one length, so that no step sees one length only."""
    by_length: dict[int, list[Example]] = {}
    for example in rng.sample(epoch, len(epoch)):
        by_length.setdefault(len(ids[example.text]), []).append(example)
    size = BATCH // 2
    pieces = [g[at : at + size] for g in by_length.values() for at in range(0, len(g), size)]
    rng.shuffle(pieces)
    return (pieces[at : at + 2] for at in range(0, len(pieces), 2))


def _export(network: Network, path: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        exact = Path(scratch, "exact.onnx")
        torch.onnx.export(
            nn.Sequential(network, nn.Sigmoid()).eval(),
            (torch.ones(1, 8, dtype=torch.int64),),
            exact,
            input_names=["ids"],
            dynamic_axes={"ids": {1: "length"}},
            opset_version=17,
            dynamo=False,
        )
        # Seven bits, since eight overflow on processors without VNNI and would read differently.
        quantize_dynamic(
            exact,
            path,
            op_types_to_quantize=["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
