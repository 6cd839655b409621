"""Which of an export's settings are taken over. None that runs a command or sends data is."""

from msgspec.structs import replace

from openbrain.config.settings import Client, Limits, Private, Search, Settings, Source
from openbrain.sources import imported
from openbrain.text.redact import REDACTED

LEFT_ALONE = ("model", "search", "tracing", "schedule")


def first(theirs: Settings) -> Settings:
    """The settings of a brain that the import creates."""
    local = not theirs.search.encoder.startswith("openai:")
    return Settings(
        owner=theirs.owner, search=Search(encoder=theirs.search.encoder) if local else Search()
    )


def merged(ours: Settings, theirs: Settings) -> Settings:
    """Ours win. Their sources arrive paused, and what either keeps private stays so."""
    names = {source.name.casefold() for source in ours.sources}
    added = (
        replace(source, paused=source.paused or source.kind != imported.KIND)
        for source in theirs.sources
        if source.name.casefold() not in names
    )
    return replace(
        ours,
        language=ours.language or theirs.language,
        limits=theirs.limits if ours.limits == Limits() else ours.limits,
        sources=(*ours.sources, *added),
        private=_private_in_either(ours, theirs),
        clients=_limits_of_both(ours, theirs),
    )


def with_limits_of(old: Settings, now: Settings) -> Settings:
    """Return a backup's settings with all that is private, excluded or denied `now`."""
    excluded = {source.name: source.exclude for source in now.sources}
    sources = tuple(
        replace(s, exclude=tuple(dict.fromkeys((*s.exclude, *excluded.get(s.name, ())))))
        for s in old.sources
    )
    private, clients = _private_in_either(now, old), _limits_of_both(now, old)
    return replace(old, sources=sources, private=private, clients=clients)


def _private_in_either(ours: Settings, theirs: Settings) -> Private:
    lists = {
        part: tuple(dict.fromkeys(getattr(ours.private, part) + getattr(theirs.private, part)))
        for part in Private.__struct_fields__
    }
    return Private(**lists)


def _limits_of_both(ours: Settings, theirs: Settings) -> tuple[Client, ...]:
    """A client that only they know keeps its limits, but gains no sight of what is private."""
    known = {client.name.casefold() for client in ours.clients}
    others = (replace(c, private=False) for c in theirs.clients if c.name.casefold() not in known)
    return (*ours.clients, *(client for client in others if client != Client(name=client.name)))


def notices(ours: Settings, theirs: Settings) -> list[str]:
    """What the owner has still to decide."""
    added = merged(ours, theirs).sources[len(ours.sources) :]
    said = [_paused(source) for source in added if source.kind != imported.KIND]
    usual = Settings(owner=theirs.owner)
    if differing := [
        part
        for part in LEFT_ALONE
        if getattr(theirs, part) not in (getattr(ours, part), getattr(usual, part))
    ]:
        said.append(
            f"These settings were not taken over: {', '.join(differing)}. "
            "Set them with `openbrain init`, or in onboarding.json."
        )
    if unknown := [mail for mail in theirs.owner.emails if not ours.owner.has_address(mail)]:
        said.append(f"The export's owner also has {', '.join(unknown)}, which this brain has not.")
    return said


def _paused(source: Source) -> str:
    options = "".join(f", {key}={value}" for key, value in source.options.items())
    left_out = " ".join(
        f"--set {k}=..." for k, value in source.options.items() if REDACTED in value
    )
    edit = f"put its secret back with `openbrain source edit {source.name} {left_out}` and "
    return (
        f"The source {source.name} ({source.kind}{options}) is paused. "
        f"If that is right, {edit if left_out else ''}run `openbrain source resume {source.name}`."
    )
