"""The names of months, weekdays and small numbers in English, German, French and Spanish."""

from datetime import date


def in_words(day: date) -> str:
    """Return a day as "Tuesday 3 March"."""
    return f"{day:%A} {day.day} {day:%B}"


def _numbered(first: int, *spellings: str) -> dict[str, int]:
    return {word: n for n, words in enumerate(spellings, first) for word in words.split()}


MONTHS = _numbered(
    1,
    "january jan januar janvier enero",
    "february feb februar février fevrier febrero",
    "march mar märz maerz mars marzo",
    "april apr avril abril",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet julio",
    "august aug août aout agosto",
    "september sept sep septembre septiembre",
    "october oct oktober okt octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember dez décembre decembre diciembre",
)

WEEKDAYS = _numbered(
    0,
    "monday mon montag lundi lunes",
    "tuesday tues tue dienstag mardi martes",
    "wednesday weds wed mittwoch mercredi miércoles miercoles",
    "thursday thurs thur thu donnerstag jeudi jueves",
    "friday fri freitag vendredi viernes",
    "saturday sat samstag samedi sábado sabado",
    "sunday sun sonntag dimanche domingo",
)

NUMBERS = _numbered(
    1,
    "one a an einer einem un une una",
    "two zwei deux dos",
    "three drei trois tres",
    "four vier quatre cuatro",
    "five fünf cinq cinco",
    "six",
    "seven",
    "eight",
    "nine",
    "ten zehn dix diez",
)


def any_of(names: dict[str, int]) -> str:
    """A pattern for any one of the names, as a whole word."""
    return rf"(?:{'|'.join(sorted(names, key=len, reverse=True))})(?![^\W\d])"
