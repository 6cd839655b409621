"""What a run may spend: tokens, time and money."""

import math
import time

from openbrain.archive.runs import Runs, Usage
from openbrain.config.settings import Settings


class Spent(Exception):
    """A limit is reached. This is no failure: what is unread stays queued."""


def estimate_tokens(text: str) -> int:
    """A little above what common tokenizers give."""
    return len(text.encode()) * 2 // 7 + 1


class Budget:
    def __init__(self, settings: Settings, runs: Runs, run: int) -> None:
        self._settings, self._runs, self._run = settings, runs, run
        self.deadline = time.monotonic() + settings.limits.run_minutes * 60
        self._tokens = 0
        self._source = ""
        self._turn_ends = (math.inf, math.inf)

    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def tokens_left(self) -> int:
        return self._settings.limits.run_tokens - self._tokens

    def start_turn(self, source: str, sharing: int) -> None:
        """Charge `source` from now on. Its even share keeps one backlog from starving the rest."""
        self._source = source
        share = 1 / sharing if sharing > 1 else math.inf
        self._turn_ends = (
            self._tokens + max(1, self.tokens_left()) * share,
            time.monotonic() + max(1, self.seconds_left()) * share,
        )

    def tokens_left_in_turn(self) -> int:
        return int(min(self.tokens_left(), self._turn_ends[0] - self._tokens))

    def turn_is_over(self) -> bool:
        return self._tokens >= self._turn_ends[0] or time.monotonic() >= self._turn_ends[1]

    def require(self, sent: int = 0, received: int = 0) -> None:
        """Raise `Spent` unless there is time left, and room for a call of this size."""
        limits = self._settings.limits
        if self.seconds_left() <= 0:
            raise Spent(f"the time limit of {limits.run_minutes:g} minutes (limits.run_minutes)")
        if sent + received > self.tokens_left():
            raise Spent(f"the budget of {limits.run_tokens:,} tokens (limits.run_tokens)")
        if (price := self._price(sent, received)) and limits.monthly_spend is not None:
            spent = self._runs.spent_in_month(self._settings.now())
            if spent + price > limits.monthly_spend:
                raise Spent(
                    f"the monthly cap of ${limits.monthly_spend:.2f} (limits.monthly_spend)"
                )

    def charge(self, sent: int, received: int) -> None:
        self._tokens += sent + received
        usage = Usage(sent + received, self._price(sent, received))
        self._runs.spend(self._run, self._source, usage)

    def _price(self, sent: int, received: int) -> float:
        model = self._settings.model
        return (sent * (model.input_price or 0) + received * (model.output_price or 0)) / 1e6
