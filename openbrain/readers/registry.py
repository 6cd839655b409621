"""Choosing the reader that the settings name. A run never falls back on another."""

from openbrain.llm.budget import Budget
from openbrain.llm.chat import Chat
from openbrain.llm.providers import provider_for
from openbrain.readers.batch import Reader
from openbrain.readers.builtin import BuiltinReader
from openbrain.readers.model.reader import ModelReader
from openbrain.workspace import Workspace


def chat_for(workspace: Workspace, budget: Budget) -> Chat | None:
    model = workspace.settings.model
    if model.name == "builtin":
        return None
    return Chat(model, lambda: provider_for(model, workspace.home), budget)


def reader_for(workspace: Workspace, chat: Chat | None) -> Reader:
    return ModelReader(chat, workspace.brief()) if chat else BuiltinReader()
