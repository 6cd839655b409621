"""The wizard's first run, and the estimate that comes before one with a model."""

import math

from openbrain.actions import first_run
from openbrain.actions.readers import uses_model
from openbrain.cli import run_report
from openbrain.cli.wizard.asking import Back, Interview
from openbrain.config.presets import address, is_local
from openbrain.config.settings import Settings
from openbrain.run.report import RunReport
from openbrain.workspace import open_workspace

# Round assumptions, not measurements. The owner is told that the result is rough.
HEADER_TOKENS = 40
BATCH_TOKENS = 3000
INSTRUCTION_TOKENS = 1500
REPLY_SHARE = 0.2
HOSTED_TOKENS_A_MINUTE = 20_000
LOCAL_TOKENS_A_MINUTE = 3000


def first_look(interview: Interview) -> RunReport | None:
    """Read the last two weeks, unless there is no source or the owner declines the cost."""
    settings = interview.settings
    if interview.flags.run is False or all(source.paused for source in settings.sources):
        return None
    if uses_model(settings.model) and not _accepts_the_cost(interview):
        return None
    interview.say("Reading the last two weeks first.")
    with interview.progress() as show, open_workspace(interview.home.path) as workspace:
        report = first_run.first_look(workspace, show)
    run_report.tell_failures(report)
    read, left = (sum(getattr(s, count) for s in report.sources) for count in ("read", "pending"))
    rest = f" The next run reads the other {left:,}." if left else ""
    interview.say(f"Items read: {read:,}.{rest}")
    return report


def _accepts_the_cost(interview: Interview) -> bool:
    with open_workspace(interview.home.path) as workspace:
        with interview.progress() as show:
            first_run.fetch_only(workspace, show)
        interview.say(estimate(interview.settings, first_run.queued_sizes(workspace)))
    try:
        return interview.confirm("Start now, with the last two weeks?", True)
    except Back:
        return False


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
