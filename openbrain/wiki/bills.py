"""Which logistics are bills that the owner has to pay."""

import re

from openbrain.wiki.entries import Entry, Kind

_BILL = re.compile(
    r"""(?ix)\b( invoices? | (?-i:bill) | (your|new|water|gas|phone|energy|electricity|tax)\ bill
      | (amount|balance|payment|total|rent|premium)\ (\S+\ ){0,3}(over)?due | pay\ (\S+\ ){0,3}by
      | rechnung | facture | factura
    )\b"""
)
_NOTHING_TO_DO = re.compile(
    r"""(?ix)^paid: | \b( auto-?\ ?pay\w* | direct\ debit | (has\ been|was|already)\ paid
      | automatically\ (be\ )?(charged|paid|debited|deducted|collected)
      | will\ be\ (automatically\ )?(charged|debited|deducted|collected) | no\ action
    )\b"""
)


def is_unpaid_bill(entry: Entry) -> bool:
    """True for an open bill that does not pay itself. Its words decide, whoever wrote them."""
    if entry.kind is not Kind.LOGISTICS or not entry.live:
        return False
    said = " ".join([entry.text, *(cited.quote for cited in entry.evidence)])
    return bool(_BILL.search(said)) and not _NOTHING_TO_DO.search(said)
