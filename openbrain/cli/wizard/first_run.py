"""What the first run will take, worked out from the items that it will read."""

import math

from openbrain.actions.first_run import fetch_only, queued_sizes
from openbrain.actions.readers import reader_title, uses_model
from openbrain.cli.wizard.asking import Interview
from openbrain.config.presets import address, is_local
from openbrain.config.settings import Settings
from openbrain.workspace import open_workspace

# Round assumptions, not measurements. The owner is told that the result is rough.
HEADER_TOKENS = 40
BATCH_TOKENS = 3000
INSTRUCTION_TOKENS = 1500
REPLY_SHARE = 0.2
HOSTED_TOKENS_A_MINUTE = 20_000
LOCAL_TOKENS_A_MINUTE = 3000


def wants_first_run(interview: Interview) -> bool:
    settings = interview.settings
    if interview.flags.run is False or all(source.paused for source in settings.sources):
        return False
    if not uses_model(settings.model):
        interview.say(
            f"{reader_title(settings.model)} uses no tokens. Files take seconds or a few minutes, "
            "a service as long as its download, and a run stops after "
            f"{settings.limits.run_minutes:g} minutes."
        )
    else:
        if not interview.confirm("Fetch now, for an estimate? No model is called yet.", True):
            return False
        with open_workspace(interview.home.path) as workspace:
            with interview.progress() as show:
                fetch_only(workspace, show)
            interview.say(estimate(settings, queued_sizes(workspace)))
    return interview.confirm("Do the first run now?", True)


def estimate(settings: Settings, sizes: list[int]) -> str:
    """`sizes` holds each unread item's tokens."""
    model, limits = settings.model, settings.limits
    text = sum(sizes) + HEADER_TOKENS * len(sizes)
    sent = text + INSTRUCTION_TOKENS * math.ceil(text / BATCH_TOKENS)
    received = int(text * REPLY_SHARE)
    tokens = sent + received
    speed = LOCAL_TOKENS_A_MINUTE if is_local(address(model)) else HOSTED_TOKENS_A_MINUTE
    cost = (sent * (model.input_price or 0) + received * (model.output_price or 0)) / 1e6
    runs = math.ceil(max(tokens / limits.run_tokens, tokens / speed / limits.run_minutes))
    money = f", ${max(cost, 0.01):.2f}" if cost else ""
    spread = f" The limits of a run spread that over {runs} runs, newest first." if runs > 1 else ""
    return (
        f"Items to read: {len(sizes):,}. Roughly {round(tokens, -2):,} tokens{money} and "
        f"{math.ceil(tokens / speed):,} min; less if much of it is bulk mail.{spread}"
    )
