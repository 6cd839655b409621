"""A ChatGPT export: conversations, each a tree of messages in which every edit starts a branch."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from openbrain.config.settings import Owner
from openbrain.sources import Item, Skip
from openbrain.transfer import json_files
from openbrain.transfer.chats import AssistantChat, ChatTurn, chat_items

FILE_NAME = re.compile(r"conversations[-_ (\d)]*\.json", re.I)
"""A large export is split into `conversations-000.json` and so on."""
_CITATION = re.compile("【[^【】]{0,200}†[^【】]{0,200}】|\ue200[^\ue200\ue201]{0,500}\ue201")

_Seconds = Annotated[float, Meta(ge=0, lt=10**11)]


class _Author(Struct):
    role: str


class _Content(Struct):
    parts: list[Any] | None = None
    """Text, or objects for images and speech. Code runs, browsing and reasoning have none."""


class _Message(Struct):
    author: _Author
    content: _Content | None = None
    create_time: _Seconds | None = None
    recipient: str | None = None
    metadata: dict[str, Any] | None = None

    @property
    def text(self) -> str:
        """What the conversation showed of it."""
        hidden = (self.metadata or {}).get("is_visually_hidden_from_conversation")
        if hidden or self.content is None or self.recipient not in (None, "all"):
            return ""
        parts = (p.get("text") if isinstance(p, dict) else p for p in self.content.parts or ())
        return _CITATION.sub("", "\n".join(p for p in parts if isinstance(p, str))).strip()


class _Node(Struct):
    message: _Message | None = None
    parent: str | None = None


class _ChatGptConversation(Struct):
    mapping: dict[str, _Node]
    create_time: _Seconds | None = None
    title: str | None = None
    id: str | None = None
    conversation_id: str | None = None
    current_node: str | None = None


def read(file: Path, owner: Owner) -> Iterator[Item | Skip]:
    saved = file.stat().st_mtime
    for number, raw in enumerate(json_files.values(file, "item"), 1):
        try:
            conversation = msgspec.convert(raw, _ChatGptConversation, strict=False)
        except msgspec.ValidationError as error:
            yield Skip(f"{file}, conversation {number}", f"It is not a conversation: {error}.")
        else:
            yield from _items(conversation, owner, file, saved)


def _items(
    conversation: _ChatGptConversation, owner: Owner, file: Path, saved: float
) -> Iterator[Item]:
    name, shown = conversation.conversation_id or conversation.id or "", _shown(conversation)
    turns = []
    for node, (first, *rest) in _turns(conversation.mapping).items():
        own = first.author.role == "user"
        answers = [message.text for message in (rest if own else [first, *rest])]
        seconds = first.create_time or conversation.create_time or saved
        turns.append(
            ChatTurn(node, seconds, first.text if own else None, answers, node not in shown)
        )
    chat = AssistantChat("ChatGPT", name, conversation.title or "", "https://chatgpt.com/c/")
    return chat_items(chat, turns, owner, file)


def _turns(nodes: dict[str, _Node]) -> dict[str, list[_Message]]:
    """Each user message, followed by the assistant's on every branch up to the next one."""
    children = defaultdict[str | None, list[str]](list)
    for name, node in nodes.items():
        children[node.parent if node.parent in nodes else None].append(name)
    turns = defaultdict[str, list[_Message]](list)
    waiting = [(name, name) for name in reversed(children[None])]
    while waiting:
        name, turn = waiting.pop()
        if (message := nodes[name].message) and message.author.role in ("user", "assistant"):
            turn = name if message.author.role == "user" else turn
            turns[turn].append(message)
        waiting += [(child, turn) for child in reversed(children[name])]
    return turns


def _shown(conversation: _ChatGptConversation) -> set[str]:
    """The branch that the owner ended on, or every node if the export does not say."""
    branch: set[str] = set()
    name = conversation.current_node
    while name and name in conversation.mapping and name not in branch:
        branch.add(name)
        name = conversation.mapping[name].parent
    return branch or set(conversation.mapping)
