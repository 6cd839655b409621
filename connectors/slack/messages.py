"""Slack's messages as items, with names in place of ids."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cached_property
from itertools import islice
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from openbrain.sources import Genre, Item, Origin, Owner, Person, as_person

from .api import Json, SlackApi

KIND = "slack"
LISTED_USERS = 1000
"""Beyond these, people are looked up one by one as they appear."""

_WRITTEN = (None, "thread_broadcast", "file_share", "me_message", "bot_message")
"""The other subtypes are notices, such as that somebody joined."""
_MARKUP = re.compile(r"<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>")
_MENTION = re.compile(r"<@(\w+)")


@dataclass(frozen=True)
class SlackConversation:
    id: str
    name: str
    direct: bool
    whole: bool
    """Whether all of it is kept, or only what involves the owner."""
    partner: str = ""
    """The other user of a direct message between two."""


class SlackDirectory:
    """The people and channels that messages refer to."""

    def __init__(self, api: SlackApi, owner: Owner) -> None:
        self._api = api
        self._owner = owner
        self.identity = api.optional("auth.test")
        self.channel_names: dict[str, str] = {}

    def involves_owner(self, message: Json) -> bool:
        users = [message.get("user"), *_MENTION.findall(message.get("text") or "")]
        return is_written(message) and self._own_id in users

    def members(self, conversation: SlackConversation) -> list[str]:
        """Those to whom every message of a direct conversation is addressed."""
        if not conversation.direct:
            return []
        if conversation.partner:
            return [self._own_id, conversation.partner]
        listed = self._api.each(
            "conversations.members", "members", needed=False, channel=conversation.id
        )
        return list(listed) or [self._own_id]

    def item(self, message: Json, conversation: SlackConversation, members: Sequence[str]) -> Item:
        user = self._user(message["user"]) if message.get("user") else {}
        is_bot = bool(message.get("bot_id") or user.get("is_bot") or user.get("id") == "USLACKBOT")
        author = self._person(user["id"]) if user else _bot(message)
        own, quoted = self._split(message, is_bot)
        addressed = [*members, *_MENTION.findall(message.get("text") or "")]
        to = tuple(
            person for person in dict.fromkeys(map(self._person, addressed)) if person != author
        )
        thread = f"{conversation.id}:{message.get('thread_ts') or message['ts']}"
        return Item(
            kind=KIND,
            key=key_of(conversation, message),
            at=datetime.fromtimestamp(float(message["ts"]), self._zone(user)),
            title="Direct message" if conversation.direct else f"#{conversation.name}",
            text=own,
            quoted=quoted,
            author=author,
            origin=Origin.OTHER if is_bot else self._origin(user, message),
            genre=Genre.BULK if is_bot else Genre.MESSAGE,
            to=to,
            threads=(conversation.id,) if conversation.direct else (thread,),
            url=self._permalink(conversation, message),
            labels=() if conversation.direct else (conversation.name,),
            attachments=tuple(file["name"] for file in message.get("files", ()) if "name" in file),
        )

    @cached_property
    def _own_id(self) -> str:
        """The token's user, or else the one with the owner's address."""
        own = (key for key, user in self._users.items() if self._owner.has_address(_address(user)))
        return self.identity.get("user_id") or next(own, "")

    @cached_property
    def _users(self) -> dict[str, Json]:
        listed = self._api.each("users.list", "members", needed=False)
        return {user["id"]: user for user in islice(listed, LISTED_USERS)}

    def _user(self, user_id: str) -> Json:
        if user_id not in self._users:
            found = self._api.optional("users.info", user=user_id).get("user") or {}
            self._users[user_id] = {**found, "id": user_id}
        return self._users[user_id]

    def _person(self, user_id: str) -> Person:
        if user_id == self._own_id and self._owner.emails:
            return as_person(self._owner)
        user = self._user(user_id)
        profile = user.get("profile") or {}
        names = (profile.get("real_name"), user.get("real_name"), profile.get("display_name"))
        name = next(filter(None, (*names, user.get("name"))), "")
        return Person(_address(user) or f"slack:{user_id}", name)

    def _origin(self, user: Json, message: Json) -> Origin:
        if user.get("id") == self._own_id:
            return Origin.OWNER
        team = user.get("team_id") or message.get("user_team") or message.get("team")
        company = (user.get("enterprise_user") or {}).get("enterprise_id")
        inside = team in (None, self.identity.get("team_id")) or (
            company and company == self.identity.get("enterprise_id")
        )
        return Origin.COLLEAGUE if user and inside and not user.get("is_stranger") else Origin.OTHER

    def _zone(self, user: Json) -> tzinfo:
        with suppress(KeyError, ZoneInfoNotFoundError, ValueError, TypeError):
            return ZoneInfo(user["tz"])
        if offset := user.get("tz_offset"):
            return timezone(timedelta(seconds=offset))
        return self._owner.zone

    def _split(self, message: Json, is_bot: bool) -> tuple[str, str]:
        """The author's own words, and what they quote or share. A bot speaks in attachments."""
        lines: list[str] = (message.get("text") or "").splitlines()
        own = [line for line in lines if not line.startswith("&gt;")]
        quoted = [line for line in lines if line.startswith("&gt;")]
        for attached in message.get("attachments") or ():
            parts = [attached[key] for key in ("pretext", "title", "text") if attached.get(key)]
            (own if is_bot else quoted).extend(parts or [attached.get("fallback") or ""])
        return self._readable("\n".join(own)), self._readable("\n".join(quoted))

    def _readable(self, text: str) -> str:
        text = _MARKUP.sub(lambda found: self._unmark(*found.groups("")), text)
        return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&").strip()

    def _unmark(self, sign: str, target: str, label: str) -> str:
        match sign:
            case "@":
                return f"@{self._person(target).name or label or 'someone'}"
            case "#":
                return f"#{self.channel_names.get(target) or label or 'private-channel'}"
            case "!":
                return label or f"@{target.partition('^')[0]}"
        if not label or target.endswith(label):
            return target.removeprefix("mailto:").removeprefix("tel:")
        return f"{label} ({target})"

    def _permalink(self, conversation: SlackConversation, message: Json) -> str:
        site = (self.identity.get("url") or "https://slack.com").rstrip("/")
        link = f"{site}/archives/{conversation.id}/p{message['ts'].replace('.', '')}"
        parent = message.get("thread_ts", message["ts"])
        return (
            link if parent == message["ts"] else f"{link}?thread_ts={parent}&cid={conversation.id}"
        )


def key_of(conversation: SlackConversation, message: Json) -> str:
    return f"{conversation.id}:{message['ts']}"


def is_written(message: Json) -> bool:
    return message.get("subtype") in _WRITTEN


def _address(user: Json) -> str:
    return str((user.get("profile") or {}).get("email") or "").lower()


def _bot(message: Json) -> Person:
    name = message.get("username") or (message.get("bot_profile") or {}).get("name") or ""
    return Person(f"slack:{message.get('bot_id') or 'unknown'}", name)
