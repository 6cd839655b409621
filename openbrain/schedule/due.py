"""Whether a night is due. Every scheduler misses and repeats firings, so only this decides.

It is asked every half hour, and imports nothing heavy.
"""

from datetime import datetime, timedelta

from openbrain.config import clock
from openbrain.config.home import Home
from openbrain.config.settings import Settings
from openbrain.schedule import cron
from openbrain.schedule.log import rotate_job_log
from openbrain.schedule.state import ScheduleState, load_state, save_state

CHECK_EVERY = timedelta(minutes=30)
BACK_OFF = tuple(timedelta(minutes=minutes) for minutes in (10, 20, 50, 110, 230))
"""The wait after each failure in a row: a little less than a whole number of checks."""
GRACE = timedelta(hours=6)
CLOCK_DRIFT = timedelta(hours=3)
LIFETIME = timedelta(days=36_500)


def is_due(home: Home, settings: Settings) -> bool:
    """Whether a scheduled time has passed since the last good night, and no back-off holds."""
    if settings.schedule.paused:
        return False
    state = _believable_state(home)
    if state.last_good and not _scheduled_since(state.last_good, settings):
        return False
    if not (state.failures and state.last_attempt):
        return True
    wait = BACK_OFF[min(state.failures, len(BACK_OFF)) - 1]
    return clock.now() - state.last_attempt >= wait or _scheduled_since(
        state.last_attempt, settings
    )


def record_start(home: Home, settings: Settings) -> None:
    """Count the run as failed until it ends well, so that a killed one backs off too."""
    rotate_job_log(home)
    state = _believable_state(home)
    same_night = state.last_attempt and not _scheduled_since(state.last_attempt, settings)
    state.failures = state.failures + 1 if same_night else 1
    state.last_attempt = settings.now()
    state.expected_since = state.expected_since or state.last_attempt
    save_state(home, state)


def record_end(home: Home, settings: Settings, ok: bool) -> None:
    state = _believable_state(home)
    if ok:
        state.last_good = state.last_attempt or settings.now()
        state.failures = 0
    else:
        state.last_attempt = settings.now()
    save_state(home, state)


def record_scheduled(home: Home, settings: Settings) -> None:
    """Note that the schedule was set or resumed just now, so that no earlier night is overdue."""
    state = load_state(home)
    state.expected_since = settings.now()
    save_state(home, state)


def next_run(settings: Settings) -> datetime | None:
    """The next scheduled time in the owner's zone, if a schedule is set and not paused."""
    if not _active(settings):
        return None
    return _next_after(clock.now(), settings).astimezone(settings.owner.zone)


def overdue(home: Home, settings: Settings) -> datetime | None:
    """The first scheduled time since the last good night, once it is more than `GRACE` ago."""
    state = _believable_state(home)
    known = [moment for moment in (state.last_good, state.expected_since) if moment]
    if not (known and _active(settings)):
        return None
    missed = _next_after(max(known), settings)
    return missed.astimezone(settings.owner.zone) if clock.now() - missed > GRACE else None


def digest_due(home: Home, settings: Settings) -> bool:
    """Whether the owner's hour has come and today's summary is still to be sent."""
    hour, now = settings.schedule.digest_hour, settings.now()
    return hour is not None and now.hour >= hour and load_state(home).digest_day != now.date()


def record_digest(home: Home, settings: Settings) -> None:
    state = load_state(home)
    state.digest_day = settings.today()
    save_state(home, state)


def _active(settings: Settings) -> bool:
    return bool(settings.schedule.cron) and not settings.schedule.paused


def _next_after(moment: datetime, settings: Settings) -> datetime:
    return cron.next_after(cron.of(settings), moment, settings.owner.zone)


def _scheduled_since(moment: datetime, settings: Settings) -> bool:
    return _next_after(moment, settings) <= clock.now()


def _believable_state(home: Home) -> ScheduleState:
    """The state without the times of a wrong clock: one far ahead would hold off every night."""
    now = clock.now()

    def believable(moment: datetime | None) -> datetime | None:
        return moment if moment and -CLOCK_DRIFT <= now - moment <= LIFETIME else None

    state = load_state(home)
    state.expected_since = believable(state.expected_since)
    state.last_good = believable(state.last_good)
    state.last_attempt = believable(state.last_attempt)
    return state
