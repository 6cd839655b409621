"""Mail for connectors: a raw message as an item, the messages in a file, and folders' roles."""

from openbrain.sources.mail.files import (
    RawMessage,
    gmail_labels,
    is_withdrawn,
    messages,
    was_delivered,
)
from openbrain.sources.mail.message import parse_message
from openbrain.sources.mail.mime import MAX_BYTES, TOO_LARGE
from openbrain.sources.mail.roles import is_inbox, is_sent_folder, is_sent_label, is_unwanted

__all__ = [
    "MAX_BYTES",
    "TOO_LARGE",
    "RawMessage",
    "gmail_labels",
    "is_inbox",
    "is_sent_folder",
    "is_sent_label",
    "is_unwanted",
    "is_withdrawn",
    "messages",
    "parse_message",
    "was_delivered",
]
