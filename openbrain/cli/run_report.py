"""A run's report in words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from openbrain.cli.output import complain, say
from openbrain.run.report import Changed, RunReport, SourceReport
from openbrain.text.clean import shorten
from openbrain.wiki.log import in_words

LINES_SHOWN = 12
REASONS_SHOWN = 5
_ORDER = ("opened", "moved", "reopened", "closed", "dropped", "asked", "answered", "found", "noted")


def tell(report: RunReport) -> None:
    for source in report.sources:
        say(f"{source.name}: {_summary(source)}")
        for skipped in _by_reason(source.skipped):
            say(f"  skipped  {skipped}")
        for notice in source.notices:
            say(f"  {notice}")
    archived = [change for change in report.changes if change.verb == "archived"]
    tell_changes([change for change in report.changes if change.verb != "archived"])
    if archived:
        say(f"  {len(archived):,} old or finished went to archive/; see `openbrain review`")
    for notice in report.notices:
        say(notice)


def tell_failures(report: RunReport) -> None:
    failed: dict[str, list[str]] = {}
    for source in report.sources:
        if source.error and source.error not in report.errors:
            failed.setdefault(source.error, []).append(source.name)
    for error in (*report.errors, *(f"{', '.join(names)}: {e}" for e, names in failed.items())):
        complain(error)


def tell_changes(changes: Sequence[Changed], most: int = LINES_SHOWN) -> None:
    ordered = sorted(
        changes, key=lambda c: _ORDER.index(c.verb) if c.verb in _ORDER else len(_ORDER)
    )
    for change in ordered[:most]:
        details = [shorten(change.text, 80), change.who, change.due and f"due {change.due}"]
        say(f"  {change.verb:<8} {' · '.join(str(part) for part in details if part)}")
    if rest := ordered[most:]:
        say(f"  and {in_words(Counter(change.verb for change in rest))}; see `openbrain log`")


def _by_reason(skipped: Sequence[str]) -> Iterator[str]:
    """Each is `ITEM: REASON`, and one reason, such as a forged sender, often holds for many."""
    items: dict[str, list[str]] = {}
    for item, _, reason in (line.partition(": ") for line in skipped):
        items.setdefault(reason, []).append(item)
    for reason, (first, *others) in list(items.items())[:REASONS_SHOWN]:
        yield f"{first} and {len(others):,} more: {reason}" if others else f"{first}: {reason}"
    if len(items) > REASONS_SHOWN:
        yield "others for other reasons; see `openbrain status`"


def _summary(source: SourceReport) -> str:
    parts = [
        "failed" if source.error else "",
        f"{source.fetched:,} new" if source.fetched else "",
        f"{source.read:,} read" if source.read else "",
        f"{source.pending:,} still unread" if source.pending else "",
        f"{len(source.skipped):,} skipped" if source.skipped else "",
        f"{source.refused:,} refused by the checker" if source.refused else "",
        f"{source.tokens:,} tokens" if source.tokens else "",
        f"${source.cost:.2f}" if source.cost >= 0.005 else "under $0.01" if source.cost else "",
    ]
    return ", ".join(filter(None, parts)) or "nothing new"
