"""Who wrote a message, where the From line is not the whole truth."""

import re
from email.message import Message

from openbrain.config.settings import Owner
from openbrain.sources.item import Person
from openbrain.sources.mail.genres import list_address
from openbrain.sources.mail.people import people

_ASIDE = re.compile(r'"[^"]*"|\([^()]*\)')
_RESULT = re.compile(r"(?:^|;)\s*(dmarc|spf|dkim|compauth)\s*=\s*(\w+)")
_VIA = re.compile(r"'? \(?(?i:via) .*|' [^\WA-Z]{1,12} .*")
"""Google Groups puts the name in quotes, and translates the "via"."""
_ENCODED_SENDER = re.compile(
    r"([^=@]+)=([^=@]+\.[^=@]+)@groups\.io|([^=@]+)=40([^=@]+)@dmarc\.[^@]+"
    r"|([^@]+)@([^@]+\.[^@]+)\.invalid"
)
"""How groups.io, the IETF and Apache wrap the author's address."""
_LISTSERV = re.compile(r"[0-9a-f]+-dmarc-request@.+")
_ORIGINAL = ("X-Original-From", "Original-From", "X-Original-Sender", "X-MailFrom")


def writer(message: Message, sender: Person, owner: Owner, *, sent: bool) -> Person:
    """The person behind `sender`, if that is a shared mailbox or a list that rewrote From."""
    if owner.has_address(sender.address):
        return sender
    if sent:
        delegates = (p for p in people(message, "Sender") if owner.has_address(p.address))
        return next((Person(p.address, p.name or owner.name) for p in delegates), sender)
    name = _VIA.sub("", sender.name)
    rewritten = name != sender.name
    if encoded := _ENCODED_SENDER.fullmatch(sender.address):
        named = [Person("@".join(filter(None, encoded.groups())))]
    elif (
        list_address(message, [sender])
        or _LISTSERV.fullmatch(sender.address)
        or (rewritten and "List-Id" in message)
    ):
        named = [p for header in _ORIGINAL for p in people(message, header)]
        named += (p for p in people(message, "Reply-To") if rewritten or p.name == name != "")
        named += (p for p in people(message, "Cc") if p.name == name != "")
        named = [p for p in named if p.address not in ("", sender.address)]
        named = [p for p in named if not list_address(message, [p])]
    else:
        return sender
    if not named or owner.has_address(named[0].address):  # the sent folder has the owner's post
        return sender
    return Person(named[0].address, named[0].name or name)


def fails_authentication(message: Message) -> bool:
    """Whether the receiving server found From forged. Only the topmost verdict is that server's."""
    verdict = _ASIDE.sub("", message.get("Authentication-Results", "")).lower()
    results = set(_RESULT.findall(verdict))
    if ("compauth", "pass") in results:  # Microsoft's last word, as after a trusted gateway
        return False
    if ("dmarc", "fail") in results:
        return True
    both_failed = {("spf", "fail"), ("dkim", "fail")} <= results
    return both_failed and results.isdisjoint({("dkim", "pass"), ("dmarc", "pass")})
