"""Turning a sentence's own words into a line for the wiki."""

import re

from openbrain.readers.builtin.notation import either, pattern, phrases
from openbrain.text.clean import shorten

_WIDTH = 220

_LEAD_IN = pattern(
    r"^((also|and|so|ok|okay|btw|by the way|fyi|for the record|anyway|note|decision|decided"
    r"|[open ]question)(,|:| -) |(also|and|so) )+"
)
_PAY_OR_PERFORMANCE = either(
    """salary, salaries, (pay|a|your|my) (raise|rise), pay cut, compensation, bonus, severance,
    stock options, equity grant, performance (review|evaluation|improvement|rating|issue)s?,
    promotion, promo packet, laid off, layoffs?, disciplinary, harassment, grievance, fired,
    resignation"""
)
_HEALTH = either(
    r"""diagnos(is|ed), therap(y|ist), surgery, medical, medication, prescription, pregnan\w+,
    biopsy, cancer, (blood|lab) (test|result|work)s?, psychiatr\w+, mental health, allerg\w+,
    (sick|parental|maternity|paternity) leave, doctor"""
)
_LEGAL = either(
    """lawsuit, litigation, subpoena, divorce, custody, attorney.client, privileged,
    legal (advice|action|dispute), my (lawyer|attorney|solicitor)"""
)
_PRIVATE = phrases(f"{_PAY_OR_PERFORMANCE}, {_HEALTH}, {_LEGAL}")


def subject(title: str) -> str:
    """A mail's subject without its reply and forward marks."""
    return re.sub(r"(?i)^(?:\s*(?:re|fwd?|aw|wg|tr|sv)\s*:)+", "", title).strip()


def statement(sentence: str) -> str:
    """A sentence as a line of its own, without what tied it to the sentence before."""
    return shorten(capitalised(_LEAD_IN.sub("", sentence).rstrip(" .!")), _WIDTH)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def is_private(text: str) -> bool:
    """Whether it touches pay, performance, health or a legal dispute."""
    return bool(_PRIVATE.search(text))
