"""The spellings of one mail address."""


def plain_address(address: str) -> str:
    """The mailbox that an address reaches: without its `+tag`, and without dots at Gmail."""
    mailbox, at, domain = address.casefold().rpartition("@")
    if not at:
        return domain
    mailbox = mailbox.partition("+")[0] or mailbox
    if domain in ("gmail.com", "googlemail.com"):
        return f"{mailbox.replace('.', '')}@gmail.com"
    return f"{mailbox}@{domain}"
