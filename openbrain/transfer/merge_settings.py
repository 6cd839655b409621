"""Which of an export's settings are taken over. None that runs a command or sends data is."""

from msgspec.structs import replace

from openbrain.config.settings import Limits, Private, Search, Settings, Source
from openbrain.sources import imported

_LEFT_ALONE = ("model", "search", "tracing", "schedule", "clients")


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
    private = {
        part: tuple(dict.fromkeys(getattr(ours.private, part) + getattr(theirs.private, part)))
        for part in Private.__struct_fields__
    }
    return replace(
        ours,
        language=ours.language or theirs.language,
        limits=theirs.limits if ours.limits == Limits() else ours.limits,
        sources=(*ours.sources, *added),
        private=Private(**private),
    )


def notices(ours: Settings, theirs: Settings) -> list[str]:
    """What the owner has still to decide."""
    added = merged(ours, theirs).sources[len(ours.sources) :]
    said = [_paused(source) for source in added if source.kind != imported.KIND]
    usual = Settings(owner=theirs.owner)
    if differing := [
        part
        for part in _LEFT_ALONE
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
    return (
        f"The source {source.name} ({source.kind}{options}) is paused. "
        f"If that is right, run `openbrain source resume {source.name}`."
    )
