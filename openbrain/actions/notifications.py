"""What the background job puts on the desktop. It gives counts and names, and quotes nothing."""

from collections.abc import Sequence

from openbrain.config import clock
from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.health import health
from openbrain.schedule import due
from openbrain.schedule.notify import notify
from openbrain.views.agenda import agenda
from openbrain.workspace import open_workspace


def send_digest(home: Home) -> None:
    """Sum up the day, unless it is empty."""
    with open_workspace(home.path) as workspace:
        today = agenda(workspace, workspace.wiki.read(), private=False)
        due.record_digest(home, workspace.settings)
    counts = (
        (sum(entry.due == today.day for entry in today.due_soon), "due"),
        (len(today.overdue), "overdue"),
        (len(today.bills), "to pay"),
        (len(today.to_answer), "to answer"),
        (len(today.questions), "question" if len(today.questions) == 1 else "questions"),
    )
    text = ", ".join(f"{count} {what}" for count, what in counts if count)
    if not today.health.ok or today.health.running_since:
        text = f"{today.health.summary} {text or 'See `openbrain status`.'}"
    if text:
        notify("OpenBrain", text)


def send_failure(home: Home, sources: Sequence[str]) -> None:
    """Name the sources that failed, or else say that the run did."""
    what = ", ".join(sources) or "The run"
    _once_a_day(home, "OpenBrain missed a night", f"{what} failed. Run `openbrain doctor`.")


def send_problems(home: Home) -> None:
    """Tell of what is wrong after a run that did not fail, such as a limit that stopped it."""
    with open_workspace(home.path) as workspace:
        found = health(workspace, workspace.wiki.read())
    if not found.ok:
        _once_a_day(home, "OpenBrain needs attention", f"{found.summary} See `openbrain status`.")


def _once_a_day(home: Home, title: str, text: str) -> None:
    """Notify, however often the night is tried again, only the first time."""
    stamp = home.logs / "failure-notified"
    today = clock.now().astimezone().date().isoformat().encode()
    if not (stamp.exists() and stamp.read_bytes() == today):
        notify(title, text)
        if home.path.is_dir():
            write_atomically(stamp, today)
