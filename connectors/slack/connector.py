"""Which conversations are read, and how late replies and edits are found."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from urllib.parse import urlencode

from openbrain.sources import Context, Dialogue, Item, Options, Page, Skip, SourceError
from openbrain.sources.http import RequestRefused

from .api import Json, SlackApi
from .messages import KIND, SlackConversation, SlackDirectory, is_written, key_of

LOOK_BACK = timedelta(days=30).total_seconds()
"""Slack announces neither edits nor replies, so this much before the last sync is read again."""
REPLY_EDITS = timedelta(days=7).total_seconds()
"""How long after its last reply a thread is read again for edits."""

SCOPES = [
    *(
        f"{kind}:{right}"
        for kind in ("channels", "groups", "im", "mpim")
        for right in ("read", "history")
    ),
    "users:read",
    "users:read.email",
]
MANIFEST = {
    "display_information": {"name": "OpenBrain", "description": "Reads your messages for you."},
    "oauth_config": {"scopes": {"user": SCOPES}},
    "settings": {"token_rotation_enabled": False},
}


class SlackOptions(Options, frozen=True):
    channels: tuple[str, ...] = ()
    direct: bool = True
    mentions: bool = True
    base_url: str = ""


class Slack:
    """The cursor holds the time of each conversation's last sync, and for each thread its latest
    reply: under `kept:CHANNEL:THREAD`, or `passed:CHANNEL:THREAD` if the owner had no part in it.
    """

    summary = "Slack direct messages, mentions and chosen channels"
    options = SlackOptions
    window_days = 30

    def __init__(self, options: SlackOptions, context: Context) -> None:
        self._options = options
        self._context = context

    def fetch(self, cursor: Mapping[str, str], since: datetime) -> Iterator[Page]:
        conversations, unknown = self._conversations()
        if unknown:
            yield Page(notice=f"Slack has no channel {', '.join(unknown)} that you can see.")
        # The longest unread go first, so that runs which time out still reach them all in turn.
        conversations.sort(key=lambda each: (float(cursor.get(_mark(each), 0)), not each.whole))
        for conversation in conversations:
            try:
                yield from self._read(conversation, cursor, since.timestamp())
            except RequestRefused as refusal:
                if refusal.status in (401, 403):
                    raise
                yield Page([Skip(conversation.name, refusal.cause)])

    def test(self) -> str:
        conversations, unknown = self._conversations()
        if unknown:
            raise SourceError(
                f"Slack has no channel {', '.join(unknown)} that you can see.",
                f"Correct `channels` with `openbrain source edit {self._context.name}`.",
            )
        for conversation in conversations[:1]:
            self._api.call("conversations.history", channel=conversation.id, limit=1)
        identity = self._workspace.identity
        return (
            f"Signed in to {identity.get('team') or 'Slack'} as {identity.get('user') or 'you'}. "
            f"Conversations to read: {len(conversations)}."
        )

    def sign_in(self, dialogue: Dialogue) -> None:
        dialogue.say(
            "Slack gives tokens only to apps, so make a private one that can only read:\n"
            "1. On the page below, pick your workspace and create the app. It is filled in.\n"
            "2. Choose Install to Workspace. An administrator may have to approve it.\n"
            "3. Under OAuth & Permissions, copy the User OAuth Token, which starts with xoxp-."
        )
        query = urlencode({"new_app": 1, "manifest_json": json.dumps(MANIFEST)})
        dialogue.browse(f"https://api.slack.com/apps?{query}")
        token = dialogue.ask("User OAuth Token", hidden=True).strip()
        if not token or token.startswith(("xoxb-", "xapp-")):
            raise SourceError(
                "That is not a user token, and only a user token sees your messages.",
                f"Run `openbrain source auth {self._context.name}` and paste the xoxp- one.",
            )
        self._context.secret.set(token)

    @cached_property
    def _api(self) -> SlackApi:
        return SlackApi(self._options.base_url, self._context)

    @cached_property
    def _workspace(self) -> SlackDirectory:
        return SlackDirectory(self._api, self._context.owner)

    def _conversations(self) -> tuple[list[SlackConversation], list[str]]:
        """What is to be read, and the names in `channels` that match nothing."""
        chosen = {name.lstrip("#").casefold(): name for name in self._options.channels}
        unknown = dict(chosen)
        conversations = []
        types = "public_channel,private_channel,im,mpim"
        names = self._workspace.channel_names
        for each in self._api.each(
            "conversations.list", "channels", types=types, exclude_archived=True
        ):
            name = names[each["id"]] = each.get("name") or each["id"]
            direct = bool(each.get("is_im") or each.get("is_mpim"))
            picked = {name.casefold(), each["id"].casefold()} & chosen.keys()
            for match in picked:
                unknown.pop(match, None)
            by_default = self._options.direct if direct else self._options.mentions
            if picked or (by_default and (direct or each.get("is_member", True))):
                partner = each.get("user", "") if each.get("is_im") else ""
                whole = direct or bool(picked)
                conversations.append(SlackConversation(each["id"], name, direct, whole, partner))
        return conversations, list(unknown.values())

    def _read(
        self, conversation: SlackConversation, cursor: Mapping[str, str], since: float
    ) -> Iterator[Page]:
        synced = float(cursor.get(_mark(conversation), since))
        oldest = max(since, synced - LOOK_BACK, 0)
        history = list(
            self._api.each(
                "conversations.history", "messages", channel=conversation.id, oldest=f"{oldest:.6f}"
            )
        )
        members = self._workspace.members(conversation) if history else []
        keep = conversation.whole
        shown = [each for each in history if keep or self._workspace.involves_owner(each)]
        if shown:
            yield self._page(conversation, shown, members, {})

        known = _threads(conversation, cursor)
        latest = {m["ts"]: m.get("latest_reply", "") for m in history if _starts_thread(m)}
        # A reply does not bring its parent back into the history, so kept threads are asked.
        stale = {ts for ts, (kept, last) in known.items() if not kept or float(last) < oldest}
        for ts in [*latest, *sorted(known.keys() - latest.keys() - stale)]:
            kept, last = known.get(ts, (False, "0"))
            edits_likely = kept and float(last) > synced - REPLY_EDITS
            if latest.get(ts) != last or edits_likely or (conversation.whole and not kept):
                members = members or self._workspace.members(conversation)
                yield self._thread(conversation, ts, members)
        ended = [key for ts in stale - latest.keys() for key in _thread_keys(conversation, ts)]
        now = f"{self._context.now.timestamp():.0f}"
        yield Page(cursor={**dict.fromkeys(ended), _mark(conversation): now})

    def _thread(self, conversation: SlackConversation, ts: str, members: Sequence[str]) -> Page:
        kept, passed = _thread_keys(conversation, ts)
        arguments = {"channel": conversation.id, "ts": ts}
        messages = list(
            self._api.each("conversations.replies", "messages", needed=False, **arguments)
        )
        last = max((message["ts"] for message in messages), key=float, default=None)
        if conversation.whole or any(map(self._workspace.involves_owner, messages)):
            return self._page(conversation, messages, members, {kept: last, passed: None})
        return Page(cursor={kept: None, passed: last})

    def _page(
        self,
        conversation: SlackConversation,
        messages: Sequence[Json],
        members: Sequence[str],
        cursor: Mapping[str, str | None],
    ) -> Page:
        items: list[Item | Skip] = []
        for message in filter(is_written, messages):
            try:
                item = self._workspace.item(message, conversation, members)
            except (KeyError, TypeError, ValueError, AttributeError) as error:
                items.append(Skip(conversation.name, f"a message cannot be read ({error!r})"))
            else:
                if item.text or item.quoted or item.attachments:
                    items.append(item)
        deleted = [message for message in messages if message.get("subtype") == "tombstone"]
        return Page(items, cursor, [(KIND, key_of(conversation, each)) for each in deleted])


def _starts_thread(message: Json) -> bool:
    return bool(message.get("reply_count")) or message.get("thread_ts") == message["ts"]


def _mark(conversation: SlackConversation) -> str:
    """A channel that is newly chosen has not been read as a whole yet."""
    return f"{'read' if conversation.whole else 'skimmed'}:{conversation.id}"


def _thread_keys(conversation: SlackConversation, ts: str) -> tuple[str, str]:
    return f"kept:{conversation.id}:{ts}", f"passed:{conversation.id}:{ts}"


def _threads(
    conversation: SlackConversation, cursor: Mapping[str, str]
) -> dict[str, tuple[bool, str]]:
    """For each known thread, whether it was kept, and its latest reply."""
    prefixes = _thread_keys(conversation, "")
    return {
        key.rpartition(":")[2]: (key.startswith("kept:"), last)
        for key, last in cursor.items()
        if key.startswith(prefixes)
    }
