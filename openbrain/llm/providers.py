"""Choosing the provider that the settings name. Each client takes seconds to import."""

from importlib.util import find_spec

from openbrain.config.home import Home
from openbrain.config.keys import key_for
from openbrain.config.presets import family, preset_of
from openbrain.config.settings import Model
from openbrain.llm.provider import ModelDown, ModelProvider


def provider_for(model: Model, home: Home) -> ModelProvider:
    match family(model):
        case "claude-cli":
            from openbrain.llm.claude_cli import ClaudeCli

            return ClaudeCli(model)
        case "codex-cli":
            from openbrain.llm.codex_cli import CodexCli

            return CodexCli(model)
        case "anthropic":
            if find_spec("langchain_anthropic") is None:
                raise ModelDown(
                    f"{model.name} needs the `anthropic` extra, which is not installed.",
                    "Install OpenBrain again as `openbrain[anthropic]`.",
                )
            from openbrain.llm.anthropic_api import AnthropicApi

            return AnthropicApi(model, _key(model, home))
        case _:
            from openbrain.llm.openai_compatible import OpenAICompatible

            return OpenAICompatible(model, _key(model, home))


def _key(model: Model, home: Home) -> str | None:
    key, preset = key_for(model, home), preset_of(model)
    if not key and preset and preset.hosted:
        raise ModelDown(
            f"There is no key for {preset.title}.",
            f"Set {preset.key_variable}, or run `openbrain init`.",
        )
    return key
