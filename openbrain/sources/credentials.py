"""A source's stored secret, checked before a client library sees it."""

import re

from openbrain.errors import SourceError
from openbrain.sources.connector import Context

__all__ = ["required_secret", "required_token"]

_PASTED = re.compile(r"""[\s\ufeff"']*(?i:bearer +)?([!#-&(-~]+)[\s"']*""")


def required_secret(context: Context) -> str:
    """The source's secret, or an error that says how to store one."""
    if secret := context.secret.get():
        return secret
    raise SourceError(f"{context.name} is not signed in.", _remedy(context))


def required_token(context: Context) -> str:
    """The source's secret as a bare token, or an error that says how to store one."""
    return bare_token(required_secret(context), context)


def bare_token(pasted: str, context: Context) -> str:
    """A token without the quotation marks or the word Bearer that get copied along with it.

    A client library would refuse anything but a token as a header, and quote it in its error.
    """
    if found := _PASTED.fullmatch(pasted):
        return found[1]
    raise SourceError(
        "The stored secret is not a token: it holds a space or a special character.",
        _remedy(context),
    )


def _remedy(context: Context) -> str:
    return f"Run `openbrain source auth {context.name}`."
