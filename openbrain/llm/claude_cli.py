"""Claude Code as the model. A version that lacks one of the flags stops before it reads."""

import json
from collections.abc import Sequence
from typing import Any

import msgspec

from openbrain.config.settings import Model
from openbrain.llm.installed import AgentProgram, files, instructions, transcript
from openbrain.llm.provider import Completion, Message, ModelFailed, ModelUnwilling, Schema

SMALL_MODEL = "haiku"
"""The host's own default is a large model, which would use up the owner's allowance."""

_DISARMED = (
    *("--tools", ""),
    "--strict-mcp-config",
    "--safe-mode",
    *("--settings", '{"disableAllHooks": true}'),
    "--disable-slash-commands",
    "--no-chrome",
    *("--permission-mode", "dontAsk"),
    # A saved session would come back through the `agents` source as the owner's own words.
    "--no-session-persistence",
)
_ENVIRONMENT = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}
"""Without it, `@/some/file` in a mail puts that file into the prompt, with no tool involved."""


class _ClaudeUsage(msgspec.Struct):
    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    output_tokens: int = 0


class _Result(msgspec.Struct):
    subtype: str = ""
    is_error: bool = False
    stop_reason: str | None = None
    result: str = ""
    structured_output: Any = None
    usage: _ClaudeUsage = msgspec.field(default_factory=_ClaudeUsage)


class ClaudeCli:
    def __init__(self, model: Model) -> None:
        self._program = AgentProgram(model.name, _ENVIRONMENT)
        self._model = ("--model", model.name.partition(":")[2] or SMALL_MODEL)
        self._effort = ("--effort", model.reasoning_effort) if model.reasoning_effort else ()

    def complete(
        self, messages: Sequence[Message], schema: Schema, max_tokens: int, seconds: float
    ) -> Completion:
        with files(system=instructions(messages)) as path:
            arguments = [
                *("--print", "--output-format", "json", "--json-schema", json.dumps(schema)),
                *("--system-prompt-file", path["system"], *self._model, *self._effort, *_DISARMED),
            ]
            done = self._program.run(arguments, seconds, transcript(messages))
        if done.returncode and "unknown option" in done.stderr:
            raise self._program.refusal(done.stderr)
        try:
            reply = _last_result(done.stdout)
        except (msgspec.MsgspecError, IndexError):
            raise self._program.down(done.stderr or done.stdout) from None
        if reply.subtype.startswith("error_max_") or reply.stop_reason == "refusal":
            failure = ModelUnwilling if reply.stop_reason == "refusal" else ModelFailed
            raise failure("Claude Code gave no valid answer to this request.")
        if reply.is_error or done.returncode:
            raise self._program.down(reply.result or done.stderr or reply.subtype)
        usage, answer = reply.usage, reply.structured_output
        cached = usage.cache_creation_input_tokens + usage.cache_read_input_tokens
        return Completion(
            text=reply.result if answer is None else json.dumps(answer),
            sent=usage.input_tokens + cached,
            received=usage.output_tokens,
        )


def _last_result(output: str) -> _Result:
    """With `verbose` in the owner's settings, it prints a list of every message."""
    printed = msgspec.json.decode(output)
    return msgspec.convert(printed[-1] if isinstance(printed, list) else printed, _Result)
