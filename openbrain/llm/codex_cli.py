"""Codex as the model.

It has no one switch for its tools. They come from features, from settings and from its catalogue
of models, so all three are emptied, and it gets no environment in which to run anything.
"""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from openbrain.config.settings import Model
from openbrain.llm.installed import AgentProgram, files, instructions, transcript
from openbrain.llm.provider import Completion, Message, Schema

ASKING_SECONDS = 60

_FLAGS = (
    *("--sandbox", "read-only"),
    "--ignore-user-config",
    "--ignore-rules",
    "--skip-git-repo-check",
    # A saved session would come back through the `agents` source as the owner's own words.
    "--ephemeral",
)
_SETTINGS = {
    "web_search": "disabled",
    "agents.enabled": False,
    "tools.update_plan.enabled": False,
    "tools.experimental_request_user_input.enabled": False,
    "skills.include_instructions": False,
    "project_doc_max_bytes": 0,
}
_NO_TOOLS: dict[str, object] = {
    "shell_type": "disabled",
    "apply_patch_tool_type": None,
    "experimental_supported_tools": [],
    "supports_search_tool": False,
    "tool_mode": "direct",
    "multi_agent_version": "disabled",
}
_MUST_BE_OFF = {"shell_tool", "hooks", "apps", "plugins", "view_image", "computer_use"}
"""An administrator can pin a feature, and `--disable` then has no effect."""
_HARMLESS = ("agent_message", "reasoning", "error")


class _Item(msgspec.Struct):
    type: str = ""
    text: str = ""
    message: str = ""


class _CodexUsage(msgspec.Struct):
    input_tokens: int = 0
    output_tokens: int = 0


class _CodexEvent(msgspec.Struct):
    type: str
    item: _Item | None = None
    error: _Item | None = None
    usage: _CodexUsage | None = None


class CodexCli:
    def __init__(self, model: Model) -> None:
        self._program = AgentProgram(model.name, {"CODEX_EXEC_SERVER_URL": "none"})
        home = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()
        if (listed := home / "environments.toml").exists():
            raise self._program.refusal(f"{listed} gives it places to run commands")
        self._disabling = [word for name in self._features() for word in ("--disable", name)]
        if pinned := _MUST_BE_OFF.intersection(self._features(*self._disabling)):
            raise self._program.refusal(f"{', '.join(sorted(pinned))} stays on")
        self._catalogue = self._without_tools()
        effort = model.reasoning_effort
        self._settings = _SETTINGS | ({"model_reasoning_effort": effort} if effort else {})
        if name := model.name.partition(":")[2]:
            self._settings["model"] = name

    def complete(
        self, messages: Sequence[Message], schema: Schema, max_tokens: int, seconds: float
    ) -> Completion:
        texts = {"schema": json.dumps(schema), "system": instructions(messages)}
        with files(catalogue=self._catalogue, **texts) as path:
            settings = self._settings | {
                "model_catalog_json": path["catalogue"],
                "model_instructions_file": path["system"],
            }
            arguments = ["exec", *_FLAGS, *self._disabling]
            for key, value in settings.items():
                arguments += ["--config", f"{key}={json.dumps(value, ensure_ascii=False)}"]
            arguments += ["--json", "--output-schema", path["schema"], "-"]
            done = self._program.run(arguments, seconds, transcript(messages))
        if "unexpected argument" in done.stderr or "unknown configuration field" in done.stderr:
            raise self._program.refusal(done.stderr)
        try:
            events = msgspec.json.Decoder(_CodexEvent).decode_lines(done.stdout)
        except msgspec.DecodeError:
            raise self._program.down(done.stderr or done.stdout) from None
        return self._outcome(events, done.stderr)

    def _outcome(self, events: list[_CodexEvent], complaints: str) -> Completion:
        items = [event.item for event in events if event.item]
        if used := next((item.type for item in items if item.type not in _HARMLESS), None):
            raise self._program.refusal(f"it used {used} although told not to")
        answers = [item.text for item in items if item.type == "agent_message"]
        usage = next((event.usage for event in events if event.type == "turn.completed"), None)
        if not (answers and usage):
            failure = next((event.error.message for event in events if event.error), complaints)
            raise self._program.down(failure)
        return Completion(answers[-1], usage.input_tokens, usage.output_tokens)

    def _features(self, *flags: str) -> list[str]:
        """Those that are on. Each line has a name, a stage and a state."""
        rows = [line.split() for line in self._ask(*flags, "features", "list").splitlines()]
        return [row[0] for row in rows if row[-1:] == ["true"] and "removed" not in row]

    def _without_tools(self) -> str:
        try:
            models = json.loads(self._ask("debug", "models", "--bundled"))["models"]
            return json.dumps({"models": [model | _NO_TOOLS for model in models]})
        except (ValueError, LookupError, TypeError):
            raise self._program.refusal("its catalogue of models cannot be read") from None

    def _ask(self, *arguments: str) -> str:
        done = self._program.run(arguments, ASKING_SECONDS)
        if done.returncode:
            raise self._program.refusal(done.stderr or done.stdout)
        return done.stdout
