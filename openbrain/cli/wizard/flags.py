"""The answers given as flags, and the settings that follow from them. Nothing is written here."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from openbrain.cli.wizard import values
from openbrain.config.presets import PRESETS, address, family, preset_of
from openbrain.config.settings import Model, Name, Section, Settings, Source
from openbrain.errors import OpenBrainError, UsageError
from openbrain.schedule import cron
from openbrain.sources import registry

S = TypeVar("S", bound=Section)


@dataclass(frozen=True, kw_only=True)
class Flags:
    """Each is named after its flag, and is `None` or empty if that was not given."""

    name: str | None = None
    email: Sequence[str] | None = None
    timezone: str | None = None
    language: str | None = None
    model: str | None = None
    preset: str | None = None
    base_url: str | None = None
    key_stdin: bool = False
    context_tokens: str | None = None
    output_tokens: str | None = None
    reasoning_effort: str | None = None
    input_price: str | None = None
    output_price: str | None = None
    monthly_spend: str | None = None
    run_tokens: str | None = None
    tracing: bool | None = None
    tracing_project: str | None = None
    tracing_endpoint: str | None = None
    brief: Path | None = None
    source: Sequence[str] | None = None
    schedule: str | None = None
    no_schedule: bool = False
    wake: bool | None = None
    digest: str | None = None
    connect: Sequence[str] | None = None
    run: bool | None = None


def applied(flags: Flags, settings: Settings) -> Settings:
    """The settings with what was given changed, and nothing else."""
    if flags.no_schedule and (flags.schedule or flags.wake):
        other = "--schedule" if flags.schedule else "--wake"
        raise UsageError(f"--no-schedule contradicts {other}.", "Give one of them.")

    def edited(section: S, **fields: tuple[str, Callable[[Any], object]]) -> S:
        for field, (flag, parse) in fields.items():
            if (typed := getattr(flags, flag)) is not None:
                with naming(flag):
                    section = replace(section, **{field: parse(typed)})
        return section

    return replace(
        edited(settings, language=("language", values.language)),
        owner=edited(
            settings.owner,
            name=("name", values.name),
            emails=("email", lambda each: values.addresses(", ".join(each))),
            timezone=("timezone", values.zone),
        ),
        model=edited(
            model_of(flags, settings.model),
            context_tokens=("context_tokens", values.tokens(4096)),
            output_tokens=("output_tokens", values.tokens(256)),
            reasoning_effort=("reasoning_effort", values.effort),
            input_price=("input_price", values.money),
            output_price=("output_price", values.money),
        ),
        limits=edited(
            settings.limits,
            monthly_spend=("monthly_spend", values.money),
            run_tokens=("run_tokens", values.tokens(1)),
        ),
        tracing=edited(
            settings.tracing,
            enabled=("tracing", bool),
            project=("tracing_project", values.name),
            endpoint=("tracing_endpoint", values.url),
        ),
        schedule=edited(
            settings.schedule,
            cron=("schedule", cron.parse),
            wake=("wake", bool),
            digest_hour=("digest", values.hour),
        ),
    )


def brief_of(flags: Flags) -> str | None:
    if flags.brief is None:
        return None
    with naming("brief"):
        file = values.path(flags.brief)
    try:
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"--brief: {flags.brief}: {error.strerror}.", "Name a file.") from None
    except UnicodeDecodeError:
        raise UsageError(f"--brief: {flags.brief} is not UTF-8.", "Save it as UTF-8.") from None


def sources_of(flags: Flags) -> list[Source]:
    """Each `--source 'KIND key=value ...'`. One that was given no name has an empty one."""
    with naming("source"):
        return [_source(typed) for typed in flags.source or ()]


def switched(old: Model, name: str, base_url: str | None) -> Model:
    """Sizes and prices last while the provider stays. Another starts from its preset's sizes."""
    new = Model(name=name, base_url=base_url)
    preset = preset_of(new)
    if (family(new), preset) == (family(old), preset_of(old)):
        return replace(old, name=name, base_url=base_url)
    sized = preset or (PRESETS["anthropic"] if family(new) == "anthropic" else None)
    return replace(sized.suggestion(), name=name, base_url=base_url) if sized else new


@contextmanager
def naming(flag: str) -> Iterator[None]:
    try:
        yield
    except OpenBrainError as error:
        raise UsageError(f"--{flag.replace('_', '-')}: {error.cause}", error.remedy) from None


def model_of(flags: Flags, old: Model) -> Model:
    """The model that the flags choose, without their sizes and prices."""
    with naming("model"):
        name = old.name if flags.model is None else values.model(flags.model)
    base_url = old.base_url if name.startswith(f"{family(old)}:") else None
    if flags.preset is not None:
        with naming("preset"):
            preset = values.preset(flags.preset)
            if flags.model is None and preset is not preset_of(old):
                name = preset.suggestion().name
            if name.partition(":")[0] != preset.family or name.endswith(":"):
                raise UsageError(
                    f"{preset.title} needs one of its models.",
                    f"Give `--model {preset.family}:NAME`.",
                )
        base_url = preset.suggestion().base_url
    if flags.base_url is not None:
        with naming("base_url"):
            base_url = values.url(flags.base_url)
    new = switched(old, name, base_url)
    if flags.key_stdin and not address(new):
        raise UsageError(f"--key-stdin: {name} takes no key.", "Give `--model` too.")
    return new


def _source(typed: str) -> Source:
    kind, _, pairs = typed.strip().partition(" ")
    options = values.options(pairs)
    name, goal = options.pop("name", ""), options.pop("goal", "")
    try:
        msgspec.convert(name or "unnamed", Name)
    except msgspec.ValidationError:
        raise UsageError(f"{name!r} is not a name.", "Use letters, digits and hyphens.") from None
    if path := options.get("path"):
        options["path"] = str(values.path(path).resolve())
    registry.parse_options(registry.connector_class(kind.lower()).options, options)
    return Source(name=name, kind=kind.lower(), goal=goal, options=options)
