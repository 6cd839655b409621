"""Setting, pausing and removing the schedule."""

from msgspec.structs import replace

from openbrain.config.home import Home
from openbrain.config.settings import Settings, load_settings, update_settings
from openbrain.schedule import cron, due, jobs


def set_schedule(home: Home, when: str | None) -> Settings:
    """Save a time or cron expression, or with none the one there is. It installs no job."""
    settings = load_settings(home)
    expression = cron.of(settings) if when is None else cron.parse(when)
    settings = change(home, cron=expression, paused=False)
    due.record_scheduled(home, settings)
    return settings


def resume(home: Home) -> Settings:
    """Start the scheduled runs again, if they were paused."""
    settings = load_settings(home)
    if settings.schedule.paused:
        settings = change(home, paused=False)
        due.record_scheduled(home, settings)
    return settings


def remove(home: Home) -> None:
    """Remove the schedule and its job."""
    change(home, cron=None, paused=False, wake=False)
    jobs.remove(home)


def change(home: Home, **fields: object) -> Settings:
    """Save these fields of the schedule's settings."""
    return update_settings(home, lambda s: replace(s, schedule=replace(s.schedule, **fields)))
