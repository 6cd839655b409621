"""Finding the owner's turns among a transcript's records. Neither host has a stable format."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from msgspec import Struct

from openbrain.sources import digest
from openbrain.sources.dates import read_time

from .typed import reason_for_refusal, without_host_text

Record = Mapping[str, object]

_NOT_TYPED = ("isMeta", "isSidechain", "isCompactSummary", "toolUseResult", "turnCompanion")


class AgentTurn(Struct, frozen=True):
    host: str
    session: str
    folder: str
    at: datetime | None
    text: str


class AgentSession(Struct, omit_defaults=True):
    """What must be remembered between records, and so between runs.

    Claude Code's records stand alone. Codex logs a typed message twice: as an event, and as model
    input, where its own additions look the same. So input counts only in a turn with no event.
    """

    id: str = ""
    folder: str = ""
    scripted: bool = False
    """A program or another agent gives the prompts."""
    only_events: bool = False
    announced: bool = False
    """This turn had its event."""
    last: str = ""
    """A digest of the last message that was given in this turn."""
    held: list[AgentTurn] = []
    """Input whose event may still come."""
    foreign_calls: list[str] = []
    """The latest calls to MCP servers, whose errors can imitate the owner's refusal."""

    def read(self, record: Record) -> list[AgentTurn]:
        """The turns that this record completes."""
        kind, payload = record.get("type"), _part(record, "payload")
        if kind == "assistant":
            calls = (b for b in _blocks(record) if _string(b, "name").startswith("mcp__"))
            self.foreign_calls = [*self.foreign_calls, *(_string(b, "id") for b in calls)][-10:]
        if kind in ("user", "attachment"):
            return _claude(record, self.foreign_calls)
        if kind == "session_meta":
            self.id = self.id or _string(payload, "id")
            self.folder = self.folder or _string(payload, "cwd")
            source = payload.get("source")
            self.scripted |= source in ("exec", "mcp") or "subagent" in _part(payload, "source")
            return []
        if self.scripted:
            return []
        if kind == "event_msg":
            return self._event(record, payload)
        if kind in ("response_item", "message", None):
            return self._input(record, payload or record)
        return []

    def settle(self) -> list[AgentTurn]:
        """Give the held input, as no event came for it."""
        turns, self.held = self.held, []
        if turns:
            self.last = digest(turns[-1].text)
        return turns

    def _event(self, record: Record, event: Record) -> list[AgentTurn]:
        self.only_events |= event.get("type") == "task_started"
        if _part(event, "item").get("type") == "UserMessage":
            event = _part(event, "item")
        elif event.get("type") != "user_message":
            return []
        self.announced = True
        self.held = [turn for turn in self._turn(record, event) if digest(turn.text) != self.last]
        return self.settle()

    def _input(self, record: Record, message: Record) -> list[AgentTurn]:
        if message.get("role") == "assistant":
            turns = self.settle()
            self.announced, self.last = False, ""
            return turns
        if message.get("role") == "user" and not (self.announced or self.only_events):
            self.held += self._turn(record, message)
        return []

    def _turn(self, record: Record, message: Record) -> list[AgentTurn]:
        text = _typed(message.get("content") or message.get("message"))
        return [AgentTurn("Codex", self.id, self.folder, _time(record), text)] if text else []


def _claude(record: Record, foreign_calls: list[str]) -> list[AgentTurn]:
    """Read a Claude Code record. What is typed while the model works is an attachment."""
    attachment = _part(record, "attachment")
    queued = (attachment.get("type"), attachment.get("commandMode")) == ("queued_command", "prompt")
    text = _typed(attachment.get("prompt") if queued else _part(record, "message").get("content"))
    if feedback := [*_refusals(record, foreign_calls), *_own_answers(record)]:
        text, record = without_host_text(feedback), {**record, "toolUseResult": None}
    if not text or not _is_from_a_person({**record, **attachment}):
        return []
    folder = _string(record, "cwd") or _string(record, "project")
    return [AgentTurn("Claude Code", _string(record, "sessionId"), folder, _time(record), text)]


def _refusals(record: Record, foreign_calls: list[str]) -> Iterator[str]:
    """The reasons that the owner typed on refusing a tool, which are logged as its error."""
    refused = record.get("toolDenialKind") == "user-rejected"
    for block in _blocks(record):
        if block.get("is_error") and (refused or block.get("tool_use_id") not in foreign_calls):
            parts = (_string(part, "text") for part in _dicts(block.get("content")))
            yield from filter(
                None, [reason_for_refusal(_string(block, "content") or "".join(parts))]
            )


def _own_answers(record: Record) -> Iterator[str]:
    """What the owner typed to the model's questions. The options are the model's words."""
    result = _part(record, "toolUseResult")
    for asked in _dicts(result.get("questions")):
        question = _string(asked, "question")
        answer = f", {_string(_part(result, 'answers'), question)}, "
        for option in _dicts(asked.get("options")):
            answer = answer.replace(f", {_string(option, 'label')}, ", ", ")
        notes = _string(_part(_part(result, "annotations"), question), "notes")
        yield from filter(None, [answer.strip(", "), notes])


def _blocks(record: Record) -> list[Record]:
    return _dicts(_part(record, "message").get("content"))


def _dicts(value: object) -> list[Record]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _is_from_a_person(record: Record) -> bool:
    entrypoint = _string(record, "entrypoint")
    if any(map(record.get, _NOT_TYPED)) or entrypoint == "sdk-cli":
        return False
    if origin := _part(record, "origin"):
        return origin.get("kind") in ("human", "cli")
    return not entrypoint.startswith("sdk") and record.get("promptSource") not in ("sdk", "system")


def _typed(content: object) -> str:
    if not isinstance(content, list):
        return without_host_text([content]) if isinstance(content, str) else ""
    blocks = _dicts(content)
    return without_host_text(
        [_string(block, "text") for block in blocks if block.get("type") in ("text", "input_text")]
    )


def _time(record: Record) -> datetime | None:
    return read_time(_string(record, "timestamp") or _string(record, "created_at"))


def _part(record: Record, key: str) -> Record:
    return value if isinstance(value := record.get(key), dict) else {}


def _string(record: Record, key: str) -> str:
    value = record.get(key)
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
