"""Adding, changing, testing and removing sources."""

import dataclasses
import logging
import os
import time
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from msgspec.structs import replace

from openbrain.access.exclusions import Exclusions
from openbrain.actions.editing import editing
from openbrain.config.settings import Settings, Source, update_settings
from openbrain.errors import UsageError
from openbrain.run.gather import connector_errors
from openbrain.search.contents import own_text
from openbrain.sources import Connector, Dialogue, SignsIn, registry
from openbrain.wiki.hiding import hide
from openbrain.wiki.layout import source_page
from openbrain.workspace import Workspace

TEST_SECONDS = 60
SIGN_IN_SECONDS = 1800

log = logging.getLogger(__name__)


def add(
    workspace: Workspace,
    kind: str,
    options: Mapping[str, str],
    *,
    name: str = "",
    goal: str = "",
    exclude: Sequence[str] = (),
) -> Source:
    """A source with no name is called after its kind: `mail`, then `mail-2`."""
    registry.connector_class(kind)
    sources = workspace.settings.sources
    pages = {source_page(source.name) for source in sources}
    if name and source_page(name) in pages:
        raise UsageError(f"A source named {name!r} exists.", "Choose another `--name`, or edit it.")
    names = (f"{kind}-{number}" if number > 1 else kind for number in count(1))
    name = name or next(free for free in names if source_page(free) not in pages)
    source = Source(
        name=name, kind=kind, goal=goal, options=_absolute(options), exclude=tuple(exclude)
    )
    _connect(workspace, source)
    _warn_of_twins(source, sources)
    update_settings(workspace.home, lambda now: replace(now, sources=(*now.sources, source)))
    return source


def edit(workspace: Workspace, name: str, options: Mapping[str, str], **changes: Any) -> Source:
    """An option set to nothing goes back to its default. `changes` are fields of `Source`."""
    old = workspace.settings.source(name)

    def edited(source: Source) -> Source:
        merged = source.options | _absolute(options)
        return replace(source, options={key: v for key, v in merged.items() if v}, **changes)

    def change(now: Settings) -> Settings:
        return replace(
            now, sources=tuple(edited(s) if s.name == old.name else s for s in now.sources)
        )

    if (new := edited(old)).options != old.options:
        _connect(workspace, new)
        _warn_of_twins(new, workspace.settings.sources)
    return update_settings(workspace.home, change).source(new.name)


def remove(workspace: Workspace, name: str) -> None:
    """What it brought stays in the archive and the wiki, until `forget --source`."""
    source = workspace.settings.source(name)
    _hide_excluded(workspace, source)
    workspace.secret(source).delete()
    workspace.archive.sources.remove(source.name)
    settings = update_settings(
        workspace.home,
        lambda now: replace(now, sources=tuple(s for s in now.sources if s.name != source.name)),
    )
    if _has_empty_page(workspace, source):
        without = dataclasses.replace(workspace, settings=settings)
        with editing(without, "Remove an unused source's page") as draft:
            draft.delete_page(source_page(source.name))


def _hide_excluded(workspace: Workspace, source: Source) -> None:
    """What was stored before it was excluded must not show once the exclusion is gone."""
    items, exclusions = workspace.archive.items, Exclusions(source.exclude)
    covered = (one for one in (items.all() if source.exclude else ()) if exclusions.hide(one.item))
    if own := [one for one in covered if source.name in items.sources_of(one.id)]:
        with editing(workspace, "Keep excluded items private") as draft:
            hide(draft.ledger, own)


def test(workspace: Workspace, source: Source) -> str:
    with connector_errors(source.name):
        return _connect(workspace, source).test()


def signs_in(source: Source) -> bool:
    return not _place(source) and issubclass(registry.connector_class(source.kind), SignsIn)


def sign_in(workspace: Workspace, source: Source, dialogue: Dialogue) -> None:
    connector = _connect(workspace, source, SIGN_IN_SECONDS)
    if not isinstance(connector, SignsIn):
        raise UsageError(f"{source.name} needs no sign-in.", "Try `openbrain source test`.")
    connector.sign_in(dialogue)


def _connect(workspace: Workspace, source: Source, seconds: float = TEST_SECONDS) -> Connector:
    return workspace.connector(source, time.monotonic() + seconds)


def _warn_of_twins(source: Source, sources: Sequence[Source]) -> None:
    """It is allowed, since each may have its own goal or filter."""
    place = _place(source)
    others = (other for other in sources if other.kind == source.kind and other.name != source.name)
    if twins := [other.name for other in others if place and _place(other) == place]:
        remedy = f"If one is enough, run `openbrain source remove {source.name}`."
        log.warning("%s already reads the same place. %s", twins[0], remedy)


def _place(source: Source) -> str | None:
    return source.options.get("path") or source.options.get("url")


def _has_empty_page(workspace: Workspace, source: Source) -> bool:
    """The source brought nothing, and the owner wrote nothing on its page."""
    path, draft = source_page(source.name), workspace.wiki.read()
    if not draft.has_page(path) or path in draft.problems:
        return False
    page = draft.page(path)
    return not (page.entries or own_text(page) or workspace.archive.sources.item_count(source.name))


def _absolute(options: Mapping[str, str]) -> dict[str, str]:
    """The nightly job starts in another folder than the command that added the source."""
    if not (path := options.get("path")):
        return dict(options)
    # Path.expanduser raises on a name such as ~Notes.
    return {**options, "path": os.path.realpath(os.path.expanduser(path))}  # noqa: PTH111
