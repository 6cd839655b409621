"""The wizard's step for sources: each gets the options that it needs, a sign-in and a test."""

import os
import re
from collections.abc import Container
from contextlib import suppress

from msgspec.structs import fields

from openbrain.actions import sources
from openbrain.cli.wizard import queries, values
from openbrain.cli.wizard.asking import Back, Interview
from openbrain.config.settings import Source
from openbrain.errors import OpenBrainError, UsageError
from openbrain.install.discovery import places
from openbrain.sources import registry
from openbrain.workspace import goal_of, open_workspace

_ASKED = {
    "mail": {"path": "The file or folder of mail"},
    "notes": {"path": "The folder of notes"},
    "git": {"path": "A repository, or a folder of them"},
    "calendar": {"path": "An .ics file or folder (Enter: a private address, or Google)"},
    "feed": {"path": "The feed's address or file"},
    "imap": {"user": "The name to sign in with", "host": "The server (Enter: a known provider)"},
    "mcp": {"command": "The server's command or address", "tools": "Its read-only tools to allow"},
    "hackernews": {"user": "Your Hacker News name (Enter: none)"},
    "slack": {"channels": "Channels to read, with commas between (Enter: none)"},
}
"""The options worth a question. A kind from elsewhere is asked for those that it requires."""
_GMAIL_WAYS = {
    "imap": "An app password: about 2 minutes, if two-step verification is on",
    "gmail": "Your own Google OAuth client: 10 minutes or more, but its access is read-only",
}
_SEARCH_PROVIDERS = {
    "ddgs": "ddgs: public search engines, with no key",
    "tavily": "Tavily: needs a key",
    "searxng": "SearXNG: needs the address of an instance",
}
_ACTIONS = {
    "keep": "Leave it as it is",
    "test": "Test it",
    "auth": "Sign in",
    "edit": "Change its options and goal",
    "remove": "Remove it",
}


def offer_sources(interview: Interview) -> None:
    """Offer what is on this machine, and then the menu if that brought no mail."""
    if interview.settings.sources:
        return
    found = {str(place): place for place in places(interview.home)}
    question = "These are on this machine. Which should it read?"
    for title in interview.tick(question, list(found), ticked=True) if found else ():
        place = found[title]
        with open_workspace(interview.home.path) as workspace:
            source = sources.add(workspace, place.kind, {"path": str(place.path)})
        if not _test(interview, source):
            _tend(interview, source.name)
    if not any(source.kind == "mail" for source in interview.settings.sources):
        ask_sources(interview)


def ask_sources(interview: Interview) -> None:
    kinds = {f"add {kind}": f"Add {kind}: {_summary(kind)}" for kind in registry.kinds()}
    while True:
        present = {f"open {s.name}": f"Test or change {s.name}" for s in interview.settings.sources}
        menu = {"done": "Done" if present else "None for now"} | present | kinds
        verb, _, name = interview.choose("Which sources should it read?", menu).partition(" ")
        if verb == "done":
            return
        try:
            with suppress(Back):
                (_add if verb == "add" else _tend)(interview, name)
        except OpenBrainError as error:
            interview.say(f"Failed: {error}")


def _summary(kind: str) -> str:
    if kind == "gmail":
        return "Gmail, with an app password or your own OAuth client"
    try:
        return registry.connector_class(kind).summary
    except OpenBrainError as error:
        return error.cause


def _add(interview: Interview, kind: str) -> None:
    given = {}
    if kind == "gmail":
        kind = interview.choose("How should it sign in?", _GMAIL_WAYS)
        given = {"host": "imap.gmail.com"} if kind == "imap" else {}
    options = _ask_options(interview, kind, given, skip=given.keys())
    with open_workspace(interview.home.path) as workspace:
        source = sources.add(workspace, kind, {k: v for k, v in options.items() if v})
    signed_in = not sources.signs_in(source) or _sign_in(interview, source)
    if not (signed_in and _test(interview, source)):
        _tend(interview, source.name)


def _tend(interview: Interview, name: str) -> None:
    while True:
        source = interview.settings.source(name)
        offered = {k: v for k, v in _ACTIONS.items() if k != "auth" or sources.signs_in(source)}
        action = interview.choose(f"What about {name}?", offered)
        if action == "keep":
            return None
        if action == "remove":
            with open_workspace(interview.home.path) as workspace:
                return sources.remove(workspace, name)
        if action == "edit":
            options = _ask_options(interview, source.kind, source.options)
            options |= _ask_other_options(interview, source.kind)
            with open_workspace(interview.home.path) as workspace:
                source = sources.edit(workspace, name, options)
            _ask_goal(interview, source)
        if (action != "auth" or _sign_in(interview, source)) and _test(interview, source):
            return None


def _ask_options(
    interview: Interview, kind: str, old: dict[str, str], skip: Container[str] = ()
) -> dict[str, str]:
    known = fields(registry.connector_class(kind).options)
    required = {field.name: field.name for field in known if field.required}
    defaults = {"user": next(iter(interview.settings.owner.emails), "")} if kind == "imap" else {}
    options = dict(old)
    for key, question in (required | _ASKED.get(kind, {})).items():
        if key in skip:
            continue
        either = key in ("path", "command") and any(field.name == "url" for field in known)
        default = old.get(key) or (old.get("url") if either else defaults.get(key))
        answer = interview.value(question, default, _path if key == "path" else str)
        if either:
            is_address = "://" in answer.partition(" ")[0]
            options["url"], answer = (answer, "") if is_address else ("", answer)
        options[key] = answer
    if kind == "web":
        options |= _ask_search_provider(interview, old)
    if kind in ("web", "hackernews"):
        options["queries"] = _ask_queries(interview, old.get("queries", ""))
    return options


def _ask_other_options(interview: Interview, kind: str) -> dict[str, str]:
    known = fields(registry.connector_class(kind).options)
    rest = [field.name for field in known if field.name not in _ASKED.get(kind, {})]
    question = f"Other options, as key=value ({', '.join(rest)})"
    return interview.value(question, "", values.options) if rest else {}


def _path(typed: str) -> str:
    """A terminal quotes or escapes a folder that is dragged into it. An address passes."""
    plain = typed.strip("'\"")
    if not plain or "://" in plain:
        return plain
    for spelling in (typed, plain, re.sub(r"\\(.)", r"\1", plain)):
        if os.path.lexists(values.path(spelling)):
            return spelling
    raise UsageError(f"There is nothing at {plain}.", "Type it again, or press Esc.")


def _ask_search_provider(interview: Interview, old: dict[str, str]) -> dict[str, str]:
    current = old.get("provider") or ("tavily" if old.get("base_url") else None)
    provider = interview.choose("Search with", _SEARCH_PROVIDERS, current)
    url = old.get("base_url") if provider == current else None
    if provider == "searxng":
        url = interview.value("Its address", url, values.url)
    return {"provider": provider, "base_url": url or ""}


def _ask_queries(interview: Interview, old: str) -> str:
    with open_workspace(interview.home.path) as workspace:
        proposed = [query for query in queries.proposed(workspace.brief()) if query not in old]
    question = "These come from your brief. Which may be sent to the search service each night?"
    approved = interview.tick(question, proposed) if proposed else []
    own = interview.text("Queries of your own, with commas between", old)
    return ", ".join(filter(None, [own, *approved]))


def _ask_goal(interview: Interview, source: Source) -> None:
    interview.say(f"Its goal: {goal_of(source)}")
    if goal := interview.text("Another goal, in your own words (Enter keeps this one)"):
        with open_workspace(interview.home.path) as workspace:
            sources.edit(workspace, source.name, {}, goal=goal)


def _sign_in(interview: Interview, source: Source) -> bool:
    try:
        with open_workspace(interview.home.path) as workspace:
            sources.sign_in(workspace, source, interview.dialogue)
    except OpenBrainError as error:
        interview.say(f"Failed: {error}")
        return False
    return True


def _test(interview: Interview, source: Source) -> bool:
    with open_workspace(interview.home.path) as workspace:
        return interview.attempt(f"Testing {source.name}", lambda: sources.test(workspace, source))
