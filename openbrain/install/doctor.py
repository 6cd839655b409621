"""Checking everything that a night depends on. No check's failure stops another."""

import os
import shlex
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from openbrain.access import audit
from openbrain.actions import sources
from openbrain.archive import Archive
from openbrain.config import keys
from openbrain.config.home import Home
from openbrain.config.secrets import StoredSecret, secret_store
from openbrain.config.settings import Owner, Settings, load_settings
from openbrain.errors import OpenBrainError
from openbrain.install import hosts
from openbrain.llm import tracing
from openbrain.readers.registry import reader_kind
from openbrain.schedule import due, jobs, system
from openbrain.search.models import MODELS
from openbrain.text.clean import shorten
from openbrain.text.redact import redact
from openbrain.wiki.git import WikiGit
from openbrain.wiki.store import Wiki
from openbrain.workspace import Workspace, refuse_emptied_archive, storage_errors

Outcome = str | Sequence[OpenBrainError]
"""What was found in order, or the problems. A check may also raise one."""

AS_JOB = ["doctor", "--as-job"]
_RESTORE = "Run `openbrain restore`."
_GRANT = (
    f"In System Settings, give {Path(sys.executable).resolve()} Full Disk Access and allow it "
    "the Keychain, or move the folder out of Documents, Desktop, Downloads and iCloud Drive."
)


@dataclass(frozen=True)
class Finding:
    check: str
    ok: bool
    detail: str
    remedy: str = ""


def examine(home: Home, *, as_job: bool = False) -> Iterator[Finding]:
    """With `as_job`, only what a background job may be denied: secrets and sources."""

    def check(name: str, look: Callable[[], Outcome]) -> list[Finding]:
        return _findings(name, home, look)

    yield from (loading := check("settings", lambda: _settings(home)))
    if not (os.path.isdir(home.wiki) or os.path.lexists(home.settings)):  # noqa: PTH112
        return
    configured = loading[0].ok
    settings = load_settings(home) if configured else Settings(owner=Owner(name="Owner"))
    yield from check("keyring", lambda: _keyring(home))
    # The checks below need some archive, but none of them what is in it.
    with closing(Archive(Path(":memory:"))) as blank:
        wiki = Wiki(home.wiki, home.locks / "wiki", blank, settings)
        workspace = Workspace(home, settings, blank, wiki)
        failed = set()
        for source in settings.sources:
            test = partial(sources.test, workspace, source)
            for found in check(f"source {source.name}", _paused if source.paused else test):
                failed |= set() if found.ok else {found.check}
                yield found
        if as_job:
            return
        yield from check("permissions", lambda: _permissions(home))
        yield from check("archive", lambda: _archive(home))
        yield from (history := check("git", lambda: _git(home)))
        if history[0].ok:
            yield from check("wiki", lambda: _wiki(workspace))
        yield from check("hosts", lambda: hosts.problems(home) or "No connection is broken.")
        yield from check("audit log", lambda: audit.problems(home) or "Unbroken.")
        if not configured:
            return
        yield from check("search", lambda: _search(workspace))
    yield from check("model", lambda: _model(home, settings))
    if settings.tracing.enabled:
        yield from check("tracing", lambda: _tracing(home, settings))
    yield from check("schedule", lambda: _schedule(home, settings))
    if settings.schedule.cron and system.is_mac():
        yield from check("launchd", lambda: _under_launchd(home, failed))


def _findings(name: str, home: Home, look: Callable[[], Outcome]) -> list[Finding]:
    try:
        with storage_errors(home):
            outcome = look()
    except OpenBrainError as error:
        outcome = [error]
    except Exception as error:  # noqa: BLE001 - reported, and the other checks must still run
        cause = f"The check broke: {type(error).__name__}: {shorten(str(error), 200)}."
        outcome = [OpenBrainError(cause, "Please report this as a fault in OpenBrain.")]
    if isinstance(outcome, str):
        return [Finding(name, True, outcome)]
    fallback = "Correct that, and run `openbrain doctor` again."
    return [Finding(name, False, redact(e.cause), e.remedy or fallback) for e in outcome]


def _settings(home: Home) -> str:
    load_settings(home)
    return str(home.settings)


def _paused() -> str:
    return "Paused, so not tested."


def _keyring(home: Home) -> str:
    StoredSecret(home, keys.KEY).get()
    return f"Secrets go to {secret_store(home)}."


def _permissions(home: Home) -> Outcome:
    problems = []
    for path, mode in ((home.path, 0o700), (home.secrets, 0o600)):
        if os.name == "posix" and path.exists() and stat.S_IMODE(path.stat().st_mode) & 0o077:
            remedy = f"Run `chmod {mode:o} {shlex.quote(str(path))}`."
            problems.append(OpenBrainError(f"Other users can get at {path}.", remedy))
    for path in (home.path, home.wiki, home.archive, home.index, home.logs, home.locks):
        if path.exists() and not os.access(path, os.R_OK | os.W_OK):
            remedy = "Make it your own, and writable."
            problems.append(OpenBrainError(f"You cannot write to {path}.", remedy))
    return problems or "Only you can get at the home folder."


def _archive(home: Home) -> str:
    if not home.archive.exists():
        raise OpenBrainError(
            f"{home.archive} is missing.", f"{_RESTORE} Or `openbrain run` fetches anew."
        )
    refuse_emptied_archive(home)
    with closing(Archive(home.archive)) as archive:
        if fault := archive.damage(thorough=True):
            raise OpenBrainError(f"{home.archive} is damaged: {shorten(fault, 200)}.", _RESTORE)
        return f"Intact. Items stored: {archive.items.count():,}."


def _git(home: Home) -> str:
    version = system.git_version()
    if not (git := WikiGit(home.wiki)).store.exists():
        remedy = f"{_RESTORE} Or `openbrain init` starts a new history."
        raise OpenBrainError(f"The wiki's repository is missing from {home.wiki}.", remedy)
    try:
        git.run("fsck", "--no-dangling", "--no-progress")
    except OpenBrainError as error:
        remedy = f"{_RESTORE} Or move {git.store} away: the pages stay, without their history."
        raise OpenBrainError(error.cause, remedy) from None
    return f"The wiki's history is intact ({version})."


def _wiki(workspace: Workspace) -> Outcome:
    workspace.brief()
    return list(workspace.wiki.read().problems.values()) or "Every page can be read."


def _search(workspace: Workspace) -> str:
    from openbrain.search.opening import with_index
    from openbrain.search.vectors import load_encoder

    name = workspace.settings.search.encoder
    if name == "none":
        return "By keyword only, as set."
    if name in MODELS and not MODELS[name].cached:
        return "By keyword, until a run or `openbrain reindex` has downloaded the encoder."
    encoder = with_index(workspace, lambda index: load_encoder(workspace, index, None))
    encoder.passages(["A test."])
    return f"The encoder works ({name})."


def _model(home: Home, settings: Settings) -> str:
    model = settings.model
    if not (reader := reader_kind(model)).uses_model:
        return f"{reader.title} needs nothing."
    from openbrain.readers.trial import try_model

    answered = str(try_model(model, home))
    by_job = settings.schedule.cron and jobs.usable_scheduler()
    if by_job and keys.key_in_environment(model) and not keys.stored_key(model, home):
        raise OpenBrainError(
            "The model's key is only in this shell's environment, which the job does not inherit.",
            "Run `openbrain init --yes`, which stores it.",
        )
    return answered


def _tracing(home: Home, settings: Settings) -> str:
    tracing.tracing_key(home, settings.tracing)
    return f"Traces go to {tracing.endpoint(settings.tracing)}. It was not contacted."


def _schedule(home: Home, settings: Settings) -> Outcome:
    if not settings.schedule.cron:
        return "None is set. `openbrain schedule set 2am` sets one."
    problems, by_job = jobs.problems(home, settings), jobs.usable_scheduler()
    if not problems and (missed := due.overdue(home, settings)):
        look = f"look in {home.logs}" if by_job else "keep `openbrain daemon` running"
        cause = f"No run has succeeded since the one due at {missed:%Y-%m-%d %H:%M}."
        problems.append(OpenBrainError(cause, f"Run `openbrain run`, and {look}."))
    if problems:
        return problems
    upcoming = due.next_run(settings)
    needs = "" if by_job else ", if `openbrain daemon` is running"
    return f"The next run is at {upcoming:%Y-%m-%d %H:%M}{needs}." if upcoming else "Paused."


def _under_launchd(home: Home, failed_here: set[str]) -> Outcome:
    """What works in this terminal but not for a background job."""
    printed = jobs.probe(home, AS_JOB)
    for line in reversed(printed.splitlines()):
        with suppress(msgspec.DecodeError):
            return [
                OpenBrainError(f"For a background job, {found.check} fails: {found.detail}", _GRANT)
                for found in msgspec.json.decode(line, type=list[Finding])
                if not found.ok and found.check not in failed_here
            ] or "A background job reaches the same secrets and sources."
    cause = f"OpenBrain does not start as a background job: {shorten(printed[-300:], 300)}"
    raise OpenBrainError(cause, _GRANT)
