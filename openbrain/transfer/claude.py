"""An export of claude.ai: conversations, each a list of messages."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from openbrain.config.settings import Owner
from openbrain.sources import Item, Skip
from openbrain.transfer import json_files
from openbrain.transfer.chats import AssistantChat, ChatTurn, chat_items

KEY = "item.chat_messages"
_UNSHOWN = ("thinking", "tool_use", "tool_result")


class _ClaudeBlock(Struct):
    type: str = ""
    text: str | None = None


class _ClaudeAttachment(Struct):
    extracted_content: str | None = None


class _ClaudeMessage(Struct):
    uuid: str
    sender: str
    created_at: datetime
    text: str | None = None
    content: list[_ClaudeBlock] | None = None
    attachments: list[_ClaudeAttachment] | None = None

    @property
    def shown(self) -> str:
        """The blocks of text. `text` stands in for them in old exports, but has reasoning too."""
        blocks = [block.text or "" for block in self.content or () if block.type not in _UNSHOWN]
        return "\n".join(filter(None, blocks) if self.content else [self.text or ""]).strip()


class _ClaudeConversation(Struct):
    uuid: str
    chat_messages: list[_ClaudeMessage]
    name: str | None = None


def read(file: Path, owner: Owner) -> Iterator[Item | Skip]:
    for number, raw in enumerate(json_files.values(file, "item"), 1):
        try:
            found = msgspec.convert(raw, _ClaudeConversation, strict=False)
        except msgspec.ValidationError as error:
            yield Skip(f"{file}, conversation {number}", f"It is not a conversation: {error}.")
        else:
            chat = AssistantChat("Claude", found.uuid, found.name or "", "https://claude.ai/chat/")
            yield from chat_items(chat, _turns(found.chat_messages), owner, file)


def _turns(messages: list[_ClaudeMessage]) -> list[ChatTurn]:
    turns: list[ChatTurn] = []
    for message in messages:
        own = message.sender in ("human", "user")
        if own or not turns:
            asked = message.shown if own else None
            turns.append(ChatTurn(message.uuid, message.created_at.timestamp(), asked, []))
        attached = (each.extracted_content or "" for each in message.attachments or ())
        turns[-1].others.extend(attached if own else [message.shown])
    return turns
