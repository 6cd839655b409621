"""The fitted weights that turn a sentence's acts and its context into a probability."""

import json
import math
from functools import cache

from openbrain.readers.builtin.classifier import WEIGHTS

Features = dict[str, float]


def probability(decision: str, features: Features, shift: float = 0) -> float:
    """`shift` is added to the log-odds."""
    weights = _weights()[decision]
    total = sum(weights.get(name, 0) * value for name, value in (*features.items(), ("bias", 1)))
    return 1 / (1 + math.exp(-max(-30, total + shift)))


def odds(chance: float) -> float:
    """A probability as a feature: its log-odds, cut off where they stop meaning anything."""
    bounded = min(max(chance, 0.005), 0.98)
    return math.log(bounded / (1 - bounded)) / 2


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads((WEIGHTS / "decisions.json").read_bytes())
    return weights
