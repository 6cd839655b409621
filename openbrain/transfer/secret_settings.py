"""Taking secrets out of the settings. They are not meant to hold any, but an address can be one."""

import re

from msgspec.structs import replace

from openbrain.config.settings import Settings, Source
from openbrain.text.redact import REDACTED, redact

_ADDRESS = re.compile(r"""(?i)\b([a-z][a-z0-9+.-]*://)([^/?#\s]*@)?([^/?#\s"']*)([^\s"']*)""")
_QUERY_VALUE = re.compile(r"(?<==)[^&#]+")
_TOKEN_IN_PATH = re.compile(r"(?<=/)[^/?#]*?(?=[A-Za-z_]*\d)[^\W_]{12,}[^/?#]*|(?<=/)[\da-f-]{36}")
_SECRET_NAME = r"[\w-]*(?:key|token|secret|pass|auth|credential|cookie)[\w-]*"
_IN_COMMAND = re.compile(
    rf"""(?i)((?:(?<!\S)--?{_SECRET_NAME}[= ]|\b{_SECRET_NAME}(?:=|: ?))(?:(?:Bearer|Basic) )?)"""
    r"""("[^"]*"|'[^']*'|[^\s"']+)"""
)


def without_secrets(settings: Settings) -> Settings:
    model, search, tracing = settings.model, settings.search, settings.tracing
    return replace(
        settings,
        sources=tuple(map(_source, settings.sources)),
        model=replace(model, base_url=model.base_url and _addresses(model.base_url)),
        search=replace(search, base_url=search.base_url and _addresses(search.base_url)),
        tracing=replace(tracing, endpoint=tracing.endpoint and _addresses(tracing.endpoint)),
    )


def _source(source: Source) -> Source:
    def cleaned(key: str, value: str) -> str:
        if key == "command":
            value = _IN_COMMAND.sub(rf"\1{REDACTED}", value)
        # Whoever has a calendar's address can read it, however plain the address looks.
        return redact(_addresses(value, whole=(source.kind, key) == ("calendar", "url")))

    return replace(source, options={k: cleaned(k, value) for k, value in source.options.items()})


def _addresses(text: str, *, whole: bool = False) -> str:
    """Keep each address's host and plain path, but no sign-in, token or value of its query."""

    def cleaned(found: re.Match[str]) -> str:
        scheme, sign_in, host, rest = found.groups("")
        path, mark, query = rest.partition("?")
        rest = _TOKEN_IN_PATH.sub(REDACTED, path) + mark + _QUERY_VALUE.sub(REDACTED, query)
        return scheme + f"{REDACTED}@" * bool(sign_in) + host + (f"/{REDACTED}" if whole else rest)

    return _ADDRESS.sub(cleaned, text)
