"""Finding connectors by entry point, and giving them their options."""

import sys
import typing
from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoints, entry_points

import msgspec

from openbrain.errors import SourceError, UsageError
from openbrain.sources import imported
from openbrain.sources.connector import Connector, Context, Options

GROUP = "openbrain.connectors"


def kinds() -> list[str]:
    return sorted(_installed(tuple(sys.path)).names)


def connector_class(kind: str) -> type[Connector]:
    if kind == imported.KIND:
        return imported.Imported
    for point in _installed(tuple(sys.path)).select(name=kind):
        try:
            return typing.cast(type[Connector], point.load())
        except Exception as error:  # loading runs the package's own code, which may be anyone's
            raise SourceError(
                f"The {kind} connector cannot be loaded: {error}.", "Install it again."
            ) from error
    raise UsageError(f"There is no kind of source named {kind!r}.", f"Use {', '.join(kinds())}.")


def parse_options(schema: type[Options], given: Mapping[str, str]) -> Options:
    """Turn the strings of `--set key=value` into the connector's typed options."""
    types = {field.name: field.type for field in msgspec.structs.fields(schema)}
    values: dict[str, object] = dict(given)
    for key, value in given.items():
        if typing.get_origin(types.get(key)) is tuple:
            values[key] = [part.strip() for part in value.split(",") if part.strip()]
        elif types.get(key) is bool:
            values[key] = _SWITCHES.get(value.lower(), value)
    try:
        return msgspec.convert(values, schema, strict=False)
    except msgspec.ValidationError as error:
        keys = (f"{key} ({'|'.join(c)})" if (c := _choices(t)) else key for key, t in types.items())
        raise UsageError(
            f"The source's options are not valid: {str(error).removeprefix('Object ')}.",
            f"Give each as `--set key=value`. The keys are {', '.join(keys)}.",
        ) from None


def build(kind: str, options: Mapping[str, str], context: Context) -> Connector:
    connector = connector_class(kind)
    return connector(parse_options(connector.options, options), context)


def _choices(annotation: object) -> list[str]:
    """The values of a `Literal`, also inside a tuple or a union."""
    parts = typing.get_args(annotation)
    if typing.get_origin(annotation) is typing.Literal:
        return list(map(str, parts))
    return [choice for part in parts for choice in _choices(part)]


@cache
def _installed(_search_path: tuple[str, ...]) -> EntryPoints:
    """The connectors' entry points. Cached, since it reads every package's metadata."""
    return entry_points(group=GROUP)


_SWITCHES = {"yes": True, "on": True, "no": False, "off": False}
