"""A mail's subject without the marks that replying and forwarding add."""

import re

_MARKS = re.compile(
    r"(?i)^(?:\s*(?:(?:re|fwd?|aw|wg|sv|vs|vb|tr|rv|res|enc|antw|odp|ynt|回复|答复|回覆|转发)"
    r"(?:\[\d+\])? ?[:：]|\[(?:ext|external)\]))+"
)


def bare_subject(title: str) -> str:
    return _MARKS.sub("", title).strip()
