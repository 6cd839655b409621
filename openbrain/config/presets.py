"""The providers that OpenBrain knows by name. Any other compatible address works without a row."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from openbrain.config.settings import Model
from openbrain.errors import OpenBrainError

LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True, kw_only=True)
class Preset:
    name: str
    title: str
    url: str
    family: str = "openai"
    """What stands before the colon in a model's name."""
    model: str = ""
    """The suggestion. A local server has none, since it has what its owner installed."""
    key_variable: str = ""
    key_prefixes: tuple[str, ...] = ()
    context_tokens: int = 16_384
    output_tokens: int = 4096
    """A reasoning model's thoughts count against this, so the hosted rows allow more."""
    cap_field: str = "max_tokens"
    """OpenAI's reasoning models refuse this name of the cap, and Ollama ignores their new one."""
    body: dict[str, object] = field(default_factory=dict)
    """More fields for every request."""
    caution: str = ""
    """What the owner must know and agree to before their mail goes there."""

    @property
    def hosted(self) -> bool:
        return not is_local(self.url)

    def suggestion(self) -> Model:
        return Model(
            name=f"{self.family}:{self.model}",
            base_url=None if self.name == self.family else self.url,
            context_tokens=self.context_tokens,
            output_tokens=self.output_tokens,
        )


_ROWS = (
    Preset(
        name="openai",
        title="OpenAI",
        url="https://api.openai.com/v1",
        model="gpt-5.4-mini",
        key_variable="OPENAI_API_KEY",
        key_prefixes=("sk-proj-", "sk-svcacct-"),
        context_tokens=128_000,
        output_tokens=16_000,
        cap_field="max_completion_tokens",
    ),
    Preset(
        name="anthropic",
        title="Anthropic",
        url="https://api.anthropic.com",
        family="anthropic",
        model="claude-haiku-4-5",
        key_variable="ANTHROPIC_API_KEY",
        key_prefixes=("sk-ant-",),
        context_tokens=128_000,
        output_tokens=16_000,
    ),
    Preset(
        name="openrouter",
        title="OpenRouter",
        url="https://openrouter.ai/api/v1",
        model="openai/gpt-5.4-mini",
        key_variable="OPENROUTER_API_KEY",
        key_prefixes=("sk-or-",),
        context_tokens=64_000,
        output_tokens=16_000,
        body={"provider": {"require_parameters": True}},
    ),
    Preset(
        name="gemini",
        title="Google Gemini",
        url="https://generativelanguage.googleapis.com/v1beta/openai",
        model="gemini-flash-latest",
        key_variable="GEMINI_API_KEY",
        key_prefixes=("AIza", "AQ."),
        context_tokens=128_000,
        output_tokens=16_000,
        caution="On Gemini's free tier, Google trains on what it is sent, and people may read it. "
        "With billing turned on for the key's project, Google does not train on it.",
    ),
    Preset(name="ollama", title="Ollama", url="http://localhost:11434/v1"),
    Preset(
        name="lmstudio",
        title="LM Studio",
        url="http://localhost:1234/v1",
        context_tokens=8192,
        output_tokens=2048,
    ),
    Preset(
        name="llama.cpp",
        title="llama.cpp",
        url="http://localhost:8080/v1",
        key_variable="LLAMA_API_KEY",
        context_tokens=8192,
        output_tokens=2048,
    ),
)
PRESETS = {row.name: row for row in _ROWS}

AGENTS = {
    "claude-cli": ("claude", "Claude Code", "Anthropic"),
    "codex-cli": ("codex", "Codex", "OpenAI"),
}
"""The installed agents that can be the model: each one's program, title and maker."""


def family(model: Model) -> str:
    return model.name.partition(":")[0]


def address(model: Model) -> str:
    """Where requests go. Empty for the built-in reader and for an installed agent."""
    default = PRESETS.get(family(model))
    return (model.base_url or default.url) if default else ""


def origin(url: str) -> str:
    """The scheme, host and port of an address, spelt one way."""
    try:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError as error:
        raise OpenBrainError(
            f"`model.base_url` in onboarding.json is not an address: {error}.", "Correct it."
        ) from None
    return f"{parts.scheme}://{'localhost' if is_local(url) else parts.hostname}:{port}"


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in LOOPBACK


def preset_of(model: Model) -> Preset | None:
    """The row for the model's address, however that was set."""
    url = address(model)
    return next((row for row in _ROWS if url and origin(row.url) == origin(url)), None)
