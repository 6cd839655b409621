"""Carrying out answers, whether they came from flags or from questions."""

import sys
from collections.abc import Iterator

from msgspec.structs import replace

from openbrain.actions import sources
from openbrain.actions.create import create
from openbrain.actions.readers import reader_disclosure, uses_model
from openbrain.cli.wizard.defaults import likely_owner
from openbrain.cli.wizard.flags import Flags, applied, brief_of, naming, sources_of
from openbrain.config import keys
from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.config.presets import AGENTS, address, family, is_local, preset_of
from openbrain.config.secrets import StoredSecret, secret_store
from openbrain.config.settings import Model, Settings, Source, load_settings
from openbrain.install import hosts
from openbrain.install.hosts.catalog import host_named
from openbrain.llm import tracing
from openbrain.schedule import cron, due, jobs, system
from openbrain.workspace import open_workspace

NO_SOURCES = "Next: add a source, such as `openbrain source add notes --set path=~/Notes`."


def begin(home: Home, flags: Flags, *, schedule: bool) -> None:
    """Create or edit the brain as the flags say, once all of them have been checked.

    With `schedule`, a new brain that was given none gets the default one.
    """
    new = not home.settings.exists()
    before = Settings(owner=likely_owner()) if new else load_settings(home)
    settings = applied(flags, before)
    brief, wanted = brief_of(flags), sources_of(flags)
    with naming("connect"):
        for host in flags.connect or ():
            host_named(host)
    with naming("key_stdin"):
        key = keys.checked(sys.stdin.readline()) if flags.key_stdin else None
    if schedule and not flags.no_schedule and (new or flags.wake):
        settings = replace(settings, schedule=replace(settings.schedule, cron=cron.of(settings)))
    if flags.tracing and not settings.tracing.endpoint:
        inherited = tracing.inherited("ENDPOINT")
        settings = replace(settings, tracing=replace(settings.tracing, endpoint=inherited))
    system.git_version()

    create(home, settings)
    if settings.schedule.cron != before.schedule.cron:
        due.record_scheduled(home, settings)
    if brief is not None:
        write_atomically(home.brief, brief.encode())
    if key:
        keys.store_key(settings.model, home, key)
    elif not new and address(settings.model) != address(before.model):
        keys.drop_foreign_key(settings.model, home)
    with naming("source"):
        for source in wanted:
            _add_once(home, source)


def finish(home: Home, *, install: bool) -> Iterator[str]:
    """Make the nights ready, and tell what was done. On a Mac a new job fires at once."""
    settings = load_settings(home)
    if not settings.owner.emails:
        yield "With no address of yours, your own mail cannot be told from other people's."
    model = settings.model
    unpriced = uses_model(model) and model.input_price is model.output_price is None
    if unpriced and settings.limits.monthly_spend is not None:
        yield "The monthly cap cannot hold the model without `--input-price` and `--output-price`."
    if not settings.schedule.cron:
        return
    yield from keep_keys(home, settings)
    paused = " It is paused." if settings.schedule.paused else ""
    yield f"Schedule: {in_words(settings)}.{paused}"
    if install:
        yield install_job(home, settings)


def install_job(home: Home, settings: Settings) -> str:
    if file := jobs.install(home, settings):
        return f"Installed {file}."
    return "There is no launchd or systemd session here: keep `openbrain daemon` running."


def in_words(settings: Settings) -> str:
    return f"{cron.describe(cron.of(settings))}, {settings.owner.timezone} time"


def keep_keys(home: Home, settings: Settings) -> Iterator[str]:
    """Store the keys that only the environment has, and tell of it if there were any."""
    model_key = keys.key_in_environment(settings.model)
    if keep_model := model_key and not keys.stored_key(settings.model, home):
        keys.store_key(settings.model, home, model_key)
    secret, tracing_key = StoredSecret(home, tracing.KEY), tracing.inherited("API_KEY")
    if keep_tracing := settings.tracing.enabled and tracing_key and not secret.get():
        secret.set(tracing_key)
    if keep_model or keep_tracing:
        yield f"The job inherits no environment, so its key is now in {secret_store(home)}."


def connect(home: Home, host: str) -> str:
    changed = ", ".join(str(edit.path) for edit in hosts.connect(home, host))
    return f"Connected {host} in {changed}." if changed else f"{host} is connected already."


def disclosure(model: Model) -> str:
    """Which text goes to whom."""
    if not uses_model(model):
        return reader_disclosure(model)
    preset = preset_of(model)
    if family(model) in AGENTS:
        _, title, maker = AGENTS[family(model)]
        to = f"{maker}, through {title} and under its account"
    elif is_local(url := address(model)):
        to = f"the server on this machine at {url}"
    else:
        to = f"{preset.title} ({url})" if preset else url
    return (
        "The text of new items from your sources, their senders and recipients, your brief and "
        f"the wiki entries that bear on them go to {to}. "
        "Keys, passwords and one-time codes that OpenBrain recognises are taken out first."
        + (f" {preset.caution}" if preset and preset.caution else "")
    )


def _add_once(home: Home, wanted: Source) -> None:
    """The same flag a second time edits the source that the first time added."""
    options = wanted.options
    with open_workspace(home.path) as workspace:
        for old in workspace.settings.sources:
            same = old.name == wanted.name if wanted.name else old.options == options
            if same and old.kind == wanted.kind:
                sources.edit(workspace, old.name, options, goal=wanted.goal or old.goal)
                return
        sources.add(workspace, wanted.kind, options, name=wanted.name, goal=wanted.goal)
