"""Counting in working days, Monday to Friday."""

from datetime import date


def working_day(day: date) -> int:
    """The day's number among working days. A weekend has the number of the Friday before it."""
    weeks, weekday = divmod(day.toordinal() - 1, 7)
    return weeks * 5 + min(weekday, 4)


def working_days(since: date, until: date) -> int:
    """How many working days have begun after `since`, up to and with `until`."""
    return working_day(until) - working_day(since)
