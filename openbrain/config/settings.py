"""`onboarding.json`: every setting, and never a secret.

These are msgspec structs because every command loads them, and pydantic alone would double the
start-up time.
"""

from collections.abc import Callable
from datetime import date, datetime
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
from msgspec import Meta

from openbrain.config import clock
from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.errors import OpenBrainError, UsageError
from openbrain.text.addresses import plain_address

FORMAT_VERSION = 1

Positive = Annotated[int, Meta(gt=0)]
Money = Annotated[float, Meta(ge=0)]
Address = Annotated[str, Meta(pattern=r"^[^@\s]+@[^@\s]+$")]
Name = Annotated[str, Meta(pattern=r"^\w[\w.-]{0,63}$")]


class Section(msgspec.Struct, kw_only=True, frozen=True, forbid_unknown_fields=True):
    """A part of the settings. A misspelt key is an error."""


class Owner(Section, kw_only=True, frozen=True):
    name: Annotated[str, Meta(min_length=1)]
    emails: tuple[Address, ...] = ()
    timezone: str = "UTC"

    def __post_init__(self) -> None:
        try:
            ZoneInfo(self.timezone)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(
                f"`timezone` must be a name such as Europe/Berlin, not {self.timezone!r}"
            ) from None

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def has_address(self, address: str) -> bool:
        """Whether mail to it reaches the owner, as it does with a `+tag` after their mailbox."""
        exact, plain = address.casefold(), plain_address(address)
        return any(
            exact == own.casefold() or ("+" not in own and plain == plain_address(own))
            for own in self.emails
        )


class Model(Section, kw_only=True, frozen=True):
    name: Annotated[str, Meta(pattern=r"^\w[\w.-]*(:\S+)?$")] = "builtin"
    """Chooses the reader: see `readers/registry.py`."""
    base_url: Annotated[str, Meta(pattern=r"^https?://\S+$")] | None = None
    context_tokens: Annotated[int, Meta(ge=4096)] = 16_384
    output_tokens: Annotated[int, Meta(ge=256)] = 4096
    reasoning_effort: str | None = None
    input_price: Money | None = None
    """Per million tokens, as is `output_price`."""
    output_price: Money | None = None


class Limits(Section, kw_only=True, frozen=True):
    run_tokens: Positive = 300_000
    run_minutes: Annotated[float, Meta(gt=0)] = 60
    monthly_spend: Money | None = None


class Source(Section, kw_only=True, frozen=True):
    name: Name
    kind: str
    goal: str = ""
    """Empty means the default goal of the kind."""
    options: dict[str, str] = {}
    exclude: tuple[str, ...] = ()
    """Senders, domains and labels that are never stored."""
    paused: bool = False


class Schedule(Section, kw_only=True, frozen=True):
    cron: str | None = None
    paused: bool = False
    wake: bool = False
    digest_hour: Annotated[int, Meta(ge=0, le=23)] | None = None


class Tracing(Section, kw_only=True, frozen=True):
    enabled: bool = False
    project: str = "openbrain"
    endpoint: str | None = None


class Search(Section, kw_only=True, frozen=True):
    encoder: Annotated[str, Meta(pattern=r"^(english|multilingual|none|openai:\S+)$")] = "english"
    base_url: str | None = None


class Private(Section, kw_only=True, frozen=True):
    """What the owner keeps from agents and notifications."""

    people: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()


class Client(Section, kw_only=True, frozen=True):
    """What one MCP client may do. `None` means no limit."""

    name: Name
    read_only: bool = False
    write: bool = False
    """Whether it may also write pages, and add and close loops."""
    private: bool = False
    sources: tuple[str, ...] | None = None
    folders: tuple[str, ...] | None = None


class Settings(Section, kw_only=True, frozen=True):
    version: int = FORMAT_VERSION
    owner: Owner
    language: str = ""
    """What the model writes in. Empty means the language of each item."""
    model: Model = Model()
    limits: Limits = Limits()
    sources: tuple[Source, ...] = ()
    schedule: Schedule = Schedule()
    tracing: Tracing = Tracing()
    search: Search = Search()
    private: Private = Private()
    clients: tuple[Client, ...] = ()

    def __post_init__(self) -> None:
        names = [source.name.casefold() for source in self.sources]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"`sources` has two named {twice!r}")

    def now(self) -> datetime:
        """The time where the owner lives."""
        return clock.now().astimezone(self.owner.zone)

    def today(self) -> date:
        return self.now().date()

    def source(self, name: str) -> Source:
        for source in self.sources:
            if source.name.casefold() == name.casefold():
                return source
        raise UsageError(f"No source is named {name!r}.", "See `openbrain source list`.")


class _SettingsHead(msgspec.Struct):
    version: int = FORMAT_VERSION


def load_settings(home: Home) -> Settings:
    remedy = "Correct the file, or move it away and run `openbrain init`."
    try:
        text = home.settings.read_text(encoding="utf-8-sig")
        if msgspec.json.decode(text, type=_SettingsHead, strict=False).version > FORMAT_VERSION:
            raise OpenBrainError(
                f"{home.settings} has a `version` from a newer OpenBrain.", "Upgrade OpenBrain."
            )
        return msgspec.json.decode(text, type=Settings, strict=False)
    except FileNotFoundError:
        raise OpenBrainError(
            f"There is no brain in {home.path}.", "Run `openbrain init`."
        ) from None
    except UnicodeDecodeError:
        raise OpenBrainError(f"{home.settings} is not UTF-8.", "Save it as UTF-8.") from None
    except msgspec.DecodeError as error:
        cause, at, byte = str(error).removesuffix(")").partition(" (byte ")
        line = text.encode()[: int(byte) if at else 0].count(b"\n") + 1
        cause = f"{cause}, in line {line}" if at else str(error)
        raise OpenBrainError(f"{home.settings} is not valid: {cause}.", remedy) from None


def update_settings(home: Home, change: Callable[[Settings], Settings]) -> Settings:
    """Read, change and store the settings under one lock, and return them as stored.

    `change` gets them as they are now, so that it undoes nothing that another command just set.
    It must be quick, and take no other lock.
    """
    from openbrain.config.locks import locked

    with locked(home, "settings"):
        before = load_settings(home)
        if (after := change(before)) != before:
            save_settings(home, after)
    return after


def save_settings(home: Home, settings: Settings) -> None:
    """Store the settings of a new brain, unless they would not load. See `update_settings`."""
    encoded = msgspec.json.encode(settings)
    try:
        msgspec.json.decode(encoded, type=Settings)
    except msgspec.ValidationError as error:
        raise UsageError(f"That setting is not valid: {error}.", "Nothing was changed.") from None
    home.create()
    write_atomically(home.settings, msgspec.json.format(encoded) + b"\n")
