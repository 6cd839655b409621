"""Which server to sign in to, and as whom."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from openbrain.sources import Context, Options, SourceError
from openbrain.sources.http import is_loopback

_HOSTS = {
    "imap.gmail.com": ("gmail.com", "googlemail.com"),
    "imap.mail.me.com": ("icloud.com", "me.com", "mac.com"),
    "imap.fastmail.com": ("fastmail.com", "fastmail.fm"),
    "imap.mail.yahoo.com": ("yahoo.com", "ymail.com"),
    "imap.aol.com": ("aol.com",),
    "imap.gmx.net": ("gmx.de", "gmx.net"),
    "imap.mailbox.org": ("mailbox.org",),
    "posteo.de": ("posteo.de", "posteo.net"),
}
APP_PASSWORD_PAGES = {
    "imap.gmail.com": "https://myaccount.google.com/apppasswords",
    "imap.mail.me.com": "https://account.apple.com/account/manage",
    "imap.fastmail.com": "https://app.fastmail.com/settings/security",
    "imap.mail.yahoo.com": "https://login.yahoo.com/account/security",
    "imap.aol.com": "https://login.aol.com/account/security",
}


class ImapOptions(Options, frozen=True):
    user: str = ""
    host: Annotated[str, Meta(pattern=r"^[\w.:-]*$")] = ""
    port: Annotated[int, Meta(gt=0, lt=65536)] = 993
    security: Literal["tls", "starttls", "none"] | None = None
    ca_file: str = ""
    folders: tuple[str, ...] = ()


class ImapAccount(NamedTuple):
    host: str
    port: int
    user: str
    security: str
    ca_file: str


def account_of(options: ImapOptions, context: Context) -> ImapAccount:
    edit = f"openbrain source edit {context.name} --set"
    if not (user := options.user or next(iter(context.owner.emails), "")):
        raise SourceError("There is no user to sign in as.", f"Run `{edit} user=ADDRESS`.")
    domain = user.rpartition("@")[2].lower()
    presets = (host for host, domains in _HOSTS.items() if domain in domains)
    if not (host := options.host or next(presets, "")):
        raise SourceError(
            f"The IMAP server of {user} is not known.",
            f"Run `{edit} host=HOST`. For Google Workspace it is imap.gmail.com.",
        )
    security = options.security or ("starttls" if options.port == 143 else "tls")
    if security == "none" and not is_loopback(host):
        raise SourceError(
            f"The password would travel to {host} unencrypted.", f"Run `{edit} security=tls`."
        )
    return ImapAccount(host, options.port, user, security, options.ca_file)
