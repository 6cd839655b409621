"""Which readers there are, and what the chosen one can do."""

from openbrain.config.home import Home
from openbrain.config.settings import Model
from openbrain.errors import OpenBrainError
from openbrain.readers import registry


def uses_model(model: Model) -> bool:
    """True if the reader spends tokens, and so has sizes, prices and a connection to test."""
    return registry.reader_kind(model).uses_model


def reader_disclosure(model: Model) -> str:
    """Where a reader that uses no model sends the owner's text, in its author's words."""
    kind = registry.reader_kind(model)
    return kind.disclosure or f"{kind.title} does not say where your text goes."


def readers_without_model() -> dict[str, str]:
    """Each one's name, and its line in a menu."""
    return {
        name: f"{kind.title}: {kind.summary}" if kind.summary else kind.title
        for name, kind in registry.reader_kinds().items()
        if not kind.uses_model
    }


def reader_remedy(name: str) -> str:
    """Nothing if `name` chooses a reader, and otherwise the names that do."""
    kind = registry.reader_kinds().get(name.partition(":")[0])
    return "" if kind and kind.accepts(name) else registry.choices()


def require_able_model(model: Model, home: Home) -> str:
    """Say how the model did on a sample mail, or raise if it cannot do the job."""
    from openbrain.readers.trial import try_model

    if not (trial := try_model(model, home)).found_the_request:
        raise OpenBrainError(str(trial), "Choose a larger model, or the built-in reader.")
    return str(trial)
