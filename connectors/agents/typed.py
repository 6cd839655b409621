"""Telling what the owner typed from what a host added to it, and from what they pasted."""

import re
from collections.abc import Sequence

from openbrain.sources import printable

MAX_TYPED = 10_000
"""Nobody types more characters than this in one turn."""

_HOST_TAG = re.compile(
    r"<(/?)(openbrain-context|system-reminder|task-notification|teammate-message|skill"
    r"|(?:local-)?command-[a-z]{1,20}|bash-[a-z]{1,20}|ide_[a-z_]{1,20}|[a-z-]{1,30}-hook"
    r"|environment_context|user_instructions|user_shell_command|turn_aborted|hook_prompt"
    r"|subagent_notification|image)(?:\s[^<>]{0,500})?>",
    re.IGNORECASE,
)
_WRAPPED = re.compile(r"<([a-z]{1,30}[-_][\w-]{1,60})[\s>].*</\1>", re.DOTALL)
_HOST_OPENINGS = (
    "# AGENTS.md instructions",
    "[Request interrupted by user",
    "Another language model started to solve this problem",
    "Base directory for this skill:",
    "Caveat: The messages below were generated",
    "Stop hook feedback:",
    "The user wants to clarify these questions",
    "This session is being continued from a previous conversation",
    "Warning: apply_patch was requested",
)
_AFTER_EDITOR_CONTEXT = "## My request for Codex:"
_REFUSAL = re.compile(
    r"(?:The user doesn't want to proceed with this tool use"
    r"|Permission for this tool use was denied)"
    r"\. The tool use was rejected[^\n]{0,200}?[Tt]he user said:\s"
)
_AFTER_REFUSAL = "\n\nNote: The user's next message"
_MEMORY_TAG = re.compile(r"\A<user-memory-input>|</user-memory-input>\Z")
_FENCE = re.compile(r"`{3,}(?!.*`)|~{3,}")
_OUTPUT = re.compile(r"[$%❯] \S|>>> |\S{1,64}@\S{1,200}[$#] |Traceback \(most recent call last\)")


def without_host_text(blocks: Sequence[str]) -> str:
    """The blocks of one message as one text, less reminders, hook output and other additions."""
    kept = (_MEMORY_TAG.sub("", printable(block).strip()) for block in blocks)
    text = "\n\n".join(b for b in kept if not b.startswith(_HOST_OPENINGS) and not _is_wrapped(b))
    text = (
        _without_host_tags(_without_own_context(text)).rpartition(_AFTER_EDITOR_CONTEXT)[2].strip()
    )
    return "" if text.startswith(_HOST_OPENINGS) else text


def reason_for_refusal(error: str) -> str:
    """What the owner typed, if this error is Claude Code's report that they refused a tool."""
    opening = _REFUSAL.match(error)
    return error[opening.end() :].partition(_AFTER_REFUSAL)[0] if opening else ""


def set_pasted_apart(message: str) -> tuple[str, str]:
    """The prose, and the rest: fenced blocks, quotations, and a terminal's lines up to a gap."""
    typed: list[str] = []
    pasted: list[str] = []
    fence, in_output, length = "", False, 0
    for line in message.split("\n"):
        bare = line.strip()
        in_output = bool(bare and (in_output or _OUTPUT.match(bare)))
        if fence:
            pasted.append(line)
            fence = "" if bare.startswith(fence) and not bare.strip(fence[0]) else fence
        elif opening := _FENCE.match(bare[:200]):
            pasted.append(line)
            fence = opening[0]
        elif in_output or bare.startswith(">") or length + len(line) > MAX_TYPED:
            pasted.append(line)
        else:
            typed.append(line)
            length += len(line)
    return "\n".join(typed).strip(), "\n".join(pasted).strip()


def _is_wrapped(block: str) -> bool:
    """Whether a block is one element with a name like a host's, as hosts keep inventing tags."""
    return not _HOST_TAG.match(block) and bool(_WRAPPED.fullmatch(block))


def _without_own_context(text: str) -> str:
    """Remove our own context, from its first opening tag to its last closing one."""
    before, _, rest = text.partition("<openbrain-context>")
    _, closed, after = rest.rpartition("</openbrain-context>")
    return before + after if closed else before


def _without_host_tags(text: str) -> str:
    """Remove a host's blocks whole, even one that holds a closing tag of its own.

    So one that closes nothing takes back all that was kept since its element first opened.
    """
    kept: list[str] = []
    first_opened: dict[str, int] = {}
    inside, position = "", 0
    for tag in _HOST_TAG.finditer(text):
        closes, name = tag[1], tag[2].lower()
        if inside:
            inside = "" if closes and name == inside else inside
        elif closes:
            del kept[first_opened.get(name, 0) :]
        else:
            kept.append(text[position : tag.start()])
            first_opened.setdefault(name, len(kept))
            inside = name
        position = tag.end()
    return "".join(kept if inside else [*kept, text[position:]])
