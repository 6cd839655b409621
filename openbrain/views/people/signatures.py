"""Reading a role, a firm, a team and phone numbers from the lines under a person's name."""

import re
from collections.abc import Iterator

from openbrain.sources.mail.signatures import is_prose
from openbrain.text.clean import one_line
from openbrain.text.words import bare_words
from openbrain.views.people.names import spells

ROLE, FIRM, TEAM, PHONE = "role", "firm", "team", "phone"
MOST_LINES = 10
LONGEST = 70

ROLES = "|".join(
    r"""account\sexec\w* accountant administrator advis[eo]r agent analyst architect assistant
    associate attorney auditor banker broker buyer c[eftiorm]o chair(?:man|woman)? chief clerk coach
    consultant contractor controller coordinator counsel(?:or)? dean designer developer director
    economist editor engineer executive fellow (?:co-?)?founder head(?=\sof|,) intern lawyer
    lead(?:er)? lecturer manager marketer mgr nurse officer originator owner paralegal partner
    physician planner president principal producer professor realtor recruiter rep(?:resentative)?
    researcher scheduler scientist secretary solicitor specialist strategist supervisor teacher
    technician trader treasurer underwriter [se]?v\.?p writer \w*leiter(?:in)? geschäftsführer\w*
    direct(?:eur|rice|ora) gerente responsable ingénieure?""".split()  # noqa: SIM905
)

_ROLE = re.compile(rf"(?i)\b(?:{ROLES})\b")
_COMPANY = re.compile(
    r"(?i)\b(?:inc|corp|corporation|company|co|l\.?l\.?[cp]|l\.?p|ltd|limited|gmbh|ag|plc|s\.a|b\.v"
    r"|p\.c|university|institute|associates|partners|bank|city of)\b"
)
_NUMBER = re.compile(r"(?<![\w/=-])(?:\+\d{1,3}[ .-]?)?\(?\d{1,4}\)?(?:[ ./-]{1,2}\d{2,4}){2,4}\b")
_FAX = re.compile(r"(?i)fax|facsimile|\bf\b|\bfx\b")
_NO_TITLE = re.compile(
    r"(?i)[\d@:<>=*\"]|www\.|\.(?:com|org|net)\b|\b(?:street|avenue|ave|road|suite|floor|plaza"
    r"|box|tower|building|sent|thanks?|regards|he/him|she/her|they/them"
    r"|phone|fax|tel|attachment|file)\b"
)
_PLACE = re.compile(
    r"[A-Z][\w. ]+, (?:[A-Z]{2}|[A-Z]\w+(?: [A-Z]\w+)?)\.?|Home|Office|Work|Mobile|Cell|Direct"
)
_DIVIDER = re.compile(r"\s+[|•·/–—]\s+|\s*[|•·]\s*|\t+| {3,}")
_AT = re.compile(r", | at | @ | - ")


def signed(text: str, name: str, domain: str) -> Iterator[tuple[str, str]]:
    """Yield what the block under the last line with this name says, as pairs of what and value."""
    lines = [line.strip(" \t>*_-") for line in text.split("\n")[-60:]]
    cells = [one_line(cell) for line in lines if len(line) < 200 for cell in _DIVIDER.split(line)]
    cells = [cell for cell in cells if cell]
    starts = [n for n, cell in enumerate(cells) if _is_name(cell.partition(", ")[0], name)]
    if not starts:
        return
    head, *below = cells[starts[-1] : starts[-1] + MOST_LINES]
    found: dict[str, str] = {}
    titles = True
    for cell in filter(None, (head.partition(", ")[2], *below)):
        numbers = [n for n in _NUMBER.findall(cell) if 9 <= sum(map(str.isdigit, n)) <= 15]
        if numbers and not (_FAX.search(cell) and len(numbers) == 1):
            found.setdefault(PHONE, numbers[0])
        if is_prose(cell) and not numbers and not _is_title(cell):
            break
        if _NO_TITLE.search(cell) or len(cell) > LONGEST or not cell[0].isupper():
            titles = False
        elif titles:
            for what, value in _classified(cell.rstrip(","), domain):
                found.setdefault(what, value)
    if found.keys() - {TEAM} or len(cells) - starts[-1] == 2:
        yield from found.items()


def is_role(text: str) -> bool:
    return bool(_ROLE.search(text))


def is_company(text: str) -> bool:
    return bool(_COMPANY.search(text))


def _is_title(cell: str) -> bool:
    """As in "Assistant to the Director"."""
    return is_role(cell) and _is_heading(cell)


def _is_name(cell: str, name: str) -> bool:
    said, full = bare_words(cell), bare_words(name)
    if not (said and full) or len(said) > 4 or cell.endswith((":", "?", "!")):
        return False
    surname = full[-1] in said[1:] and (said[0][0] == full[0][0] or len(said) == 2)
    return surname or said == full[:1] or said == full


def _classified(cell: str, domain: str) -> Iterator[tuple[str, str]]:
    def is_firm(text: str) -> bool:
        return bool(_COMPANY.search(text)) or bool(domain and spells(text, domain, loosely=True))

    for mark in _AT.finditer(cell):
        before, after = cell[: mark.start()], cell[mark.end() :]
        if not _COMPANY.fullmatch(after.rstrip(".")) and is_firm(after) and not is_firm(before):
            yield ROLE if is_role(before) else TEAM, before
            yield FIRM, after
            return
    if is_role(cell):
        yield ROLE, cell
    elif is_firm(cell):
        name, _, rest = cell.partition(", ")
        yield FIRM, name if is_firm(name) and not _COMPANY.search(rest) else cell
    elif _is_heading(cell) and len(cell.split()) <= 5 and not _PLACE.fullmatch(cell):
        yield TEAM, cell


def _is_heading(cell: str) -> bool:
    capitals = all(word[0].isupper() or len(word) < 4 for word in cell.split())
    return capitals and len(cell) > 2 and cell[-1] not in ".!?"
