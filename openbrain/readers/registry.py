"""Finds the reader that the settings name, and says what it can do.

A package adds a reader with an entry point in the group `openbrain.readers` that names a
`ReaderKind`. Asking about a reader imports none of them, so `status` and a quiet night stay quick.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from openbrain.config.presets import AGENTS, family
from openbrain.config.settings import Model
from openbrain.errors import OpenBrainError

if TYPE_CHECKING:
    from openbrain.llm.budget import Budget
    from openbrain.llm.chat import Chat
    from openbrain.readers.batch import Reader
    from openbrain.workspace import Workspace

GROUP = "openbrain.readers"


@dataclass(frozen=True, kw_only=True)
class ReaderKind:
    """What is known of a reader before it is loaded."""

    title: str
    """How a sentence starts with it: "The built-in reader"."""
    factory: str
    """`module:name` of what builds the `Reader`. With `uses_model` it is given the chat and the
    owner's brief, and otherwise nothing."""
    summary: str = ""
    """For the wizard's menu."""
    disclosure: str = ""
    """Where the owner's text goes. For a model, that is worked out from its address."""
    uses_model: bool = False
    """It spends tokens. The same model then explores, summarises, researches and answers."""
    takes_name: bool = False
    """It is chosen as `kind:NAME`."""
    name_is_optional: bool = False

    def accepts(self, chosen: str) -> bool:
        """True if `chosen` has a `:NAME` of one word where this reader wants one."""
        _, colon, name = chosen.partition(":")
        if colon:
            return self.takes_name and name.split() == [name]
        return self.name_is_optional or not self.takes_name


_MODEL = "openbrain.readers.model:ModelReader"
_BUNDLED = {
    "builtin": ReaderKind(
        title="The built-in reader",
        factory="openbrain.readers.builtin:BuiltinReader",
        summary="a small trained reader of English, with no key and no network",
        disclosure="The built-in reader works on this machine, and sends your text nowhere.",
    ),
    "openai": ReaderKind(title="A model", factory=_MODEL, uses_model=True, takes_name=True),
    "anthropic": ReaderKind(title="A model", factory=_MODEL, uses_model=True, takes_name=True),
    **{
        name: ReaderKind(
            title=title, factory=_MODEL, uses_model=True, takes_name=True, name_is_optional=True
        )
        for name, (_, title, _) in AGENTS.items()
    },
}


def reader_kinds() -> dict[str, ReaderKind]:
    """Every reader by name, ours first. A package cannot take the name of one of ours."""
    added = _installed()
    return _BUNDLED | {name: _load(name, added[name]) for name in sorted(added.keys() - _BUNDLED)}


def reader_kind(model: Model) -> ReaderKind:
    """The reader that `model.name` chooses. A run never falls back on another."""
    name = family(model)
    kind = _BUNDLED.get(name)
    if kind is None and (load := _installed().get(name)):
        kind = _load(name, load)
    if kind is None or not kind.accepts(model.name):
        raise OpenBrainError(f"`model.name` is {model.name!r}, which is no reader.", choices())
    return kind


def choices() -> str:
    """The remedy for a name that chooses no reader."""
    *most, last = (
        name + ("[:NAME]" if kind.name_is_optional else ":NAME" * kind.takes_name)
        for name, kind in reader_kinds().items()
    )
    return f"Use {', '.join(most)} or {last}."


def chat_for(workspace: "Workspace", budget: "Budget") -> "Chat | None":
    """The chat with the owner's model, or None if their reader uses none."""
    model = workspace.settings.model
    if not reader_kind(model).uses_model:
        return None
    from openbrain.llm.chat import Chat
    from openbrain.llm.providers import provider_for

    return Chat(model, lambda: provider_for(model, workspace.home), budget)


def reader_for(workspace: "Workspace", chat: "Chat | None") -> "Reader":
    """Build the reader. `chat` is what `chat_for` gave."""
    build: Callable[..., Reader] = resolve_name(reader_kind(workspace.settings.model).factory)
    return build(chat, workspace.brief()) if chat else build()


def _installed() -> dict[str, Callable[[], object]]:
    from importlib.metadata import entry_points

    return {point.name: point.load for point in entry_points(group=GROUP)}


def _load(name: str, load: Callable[[], object]) -> ReaderKind:
    try:
        kind = load()
    except Exception as error:  # loading runs the package's own code, which may be anyone's
        raise OpenBrainError(
            f"The reader {name} cannot be loaded: {error}.", "Install it again, or remove it."
        ) from error
    if not isinstance(kind, ReaderKind):
        raise OpenBrainError(
            f"The entry point of the reader {name} is not a ReaderKind.", "Tell its author."
        )
    return kind
