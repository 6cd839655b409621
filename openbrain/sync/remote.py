"""The git remote. Unlike all other calls of git, fetch and push use the owner's own settings."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from openbrain.errors import OpenBrainError, UsageError
from openbrain.text.clean import shorten
from openbrain.text.redact import redact
from openbrain.wiki.git import BRANCH, WikiGit

NAME, MAIN = "sync", "main"
URL, KEY_ID, PLAIN = "url", "openbrainkey", "openbrainplain"
"""What git's settings hold: the address, the id of its key, and whether none is wanted."""
SECONDS = 300.0

_GCRYPT = "gcrypt::"
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "gc.auto=0",
    "maintenance.auto=false",
    "push.followTags=false",
    "push.gpgSign=false",
)
_OWN_VARIABLES = re.compile(r"GIT_(SSH|SSL|ASKPASS|CONFIG_|PROXY|HTTP|EXEC_PATH)")
_CHATTER = re.compile(r"hint:|gpg: +(Sig|using|Good)|(remote: )?\w+ (objects|deltas):")
_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}


def option(git: WikiGit, name: str) -> str:
    if not git.store.is_dir():
        return ""
    return git.text("config", "--default=", "--get", f"remote.{NAME}.{name}").strip()


def set_option(git: WikiGit, name: str, value: str) -> None:
    if option(git, name) != value:
        git.run("config", f"remote.{NAME}.{name}", value)


def url_of(git: WikiGit) -> str:
    return option(git, URL)


def uses_gcrypt(git: WikiGit) -> bool:
    """Tell whether git-remote-gcrypt encrypts the remote, so that we need not."""
    return url_of(git).startswith(_GCRYPT)


def options_of(git: WikiGit) -> dict[str, str]:
    return {name: value for name in (URL, KEY_ID, PLAIN) if (value := option(git, name))}


def configure(git: WikiGit, options: Mapping[str, str]) -> None:
    """Replace all that is known of the remote. With no options, sync is off."""
    if url_of(git):
        git.run("config", "--remove-section", f"remote.{NAME}")
    for name, value in options.items():
        set_option(git, name, value)


def checked(typed: str) -> str:
    """Return the address as it is stored. The nightly job starts in another folder."""
    url = typed.strip().removeprefix(_GCRYPT)
    if re.match(r"https?://[^/@]*(:[^/@]*|[^/@]{32})@", url):
        raise UsageError(
            "That address holds a password or token, which would be stored in the clear.",
            "Leave it out, and use an ssh key or a git credential helper.",
        )
    if not url or url.startswith("-") or not url.isprintable():
        raise UsageError(f"{typed!r} is not the address of a git remote.", "Give a URL or a path.")
    if not re.match(r"[^/\\]{2,}:", url):
        url = str(Path(url).expanduser().absolute())
    return _GCRYPT + url if typed.strip().startswith(_GCRYPT) else url


def fetch(git: WikiGit, *, attended: bool) -> dict[str, str]:
    """Return the head of each of the remote's branches."""
    fetched = f"refs/remotes/{NAME}/"
    _call(
        git, "fetch", "--prune", "--no-tags", NAME, f"+refs/heads/*:{fetched}*", attended=attended
    )
    rows = git.text("for-each-ref", "--format=%(refname:lstrip=3) %(objectname)", fetched)
    branches = dict(row.split() for row in rows.splitlines())
    if branches and MAIN not in branches:
        raise not_a_wiki()
    return branches


def push(
    git: WikiGit,
    wanted: Mapping[str, str | None],
    over: Mapping[str, str],
    *,
    attended: bool,
    afresh: bool,
) -> None:
    """Set or delete branches, if they are still as in `over`. `afresh` drops what they held."""
    refspecs = [f"{commit or ''}:refs/heads/{branch}" for branch, commit in wanted.items()]
    if afresh and uses_gcrypt(git):
        if fetch(git, attended=attended) != over:
            raise OpenBrainError("The remote changed during the sync.", "Try again.")
        _replace_gcrypt(git, refspecs, attended=attended)
        return
    leases = (f"--force-with-lease=refs/heads/{b}:{over.get(b, '')}" for b in wanted)
    _call(git, "push", *leases, NAME, *refspecs, attended=attended)
    if folder := bare_folder(git):
        there = ("-c", "core.logAllRefUpdates=false", f"--git-dir={folder}")
        if not over:  # a host makes the first branch the default; here a clone would seem empty
            git.run(*there, "symbolic-ref", "HEAD", BRANCH)
        if afresh:
            with suppress(OpenBrainError):  # it may be another user's, and then is like a host
                git.run(*there, "reflog", "expire", "--expire=now", "--all")
                git.run(*there, "gc", "--quiet", "--prune=now")


def bare_folder(git: WikiGit) -> Path | None:
    """Return the remote's folder, if it is a bare repository on this machine."""
    folder = Path(url_of(git).removeprefix("file://"))
    return folder if folder.is_absolute() and (folder / "HEAD").is_file() else None


def _replace_gcrypt(git: WikiGit, refspecs: Sequence[str], *, attended: bool) -> None:
    """Put a new gcrypt repository in the old one's place, since gcrypt never drops an object."""
    url, _, branch = url_of(git).removeprefix(_GCRYPT).partition("#")
    with TemporaryDirectory() as folder:
        fresh, carrier = WikiGit(Path(folder)), "refs/openbrain/encrypted"
        fresh.create()
        diverted = (f"remote.{NAME}.pushurl={_GCRYPT}{fresh.store}", f"remote.{NAME}.gcrypt-id=")
        _call(
            git,
            "push",
            NAME,
            *(f"+{spec}" for spec in refspecs),
            attended=attended,
            settings=diverted,
        )
        git.run("fetch", "--quiet", str(fresh.store), f"+master:{carrier}")
    _call(git, "push", url, f"+{carrier}:refs/heads/{branch or 'master'}", attended=attended)


def not_a_wiki() -> OpenBrainError:
    return OpenBrainError(
        "The remote holds something other than an OpenBrain wiki.", "Use an empty repository."
    )


def _call(
    git: WikiGit, verb: str, *arguments: str, attended: bool, settings: Sequence[str] = ()
) -> None:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or _OWN_VARIABLES.match(name)
    }
    environment = inherited | ({} if attended else _UNATTENDED)
    options = (word for setting in (*_SETTINGS, *settings) for word in ("-c", setting))
    # A file, not a pipe: ssh may leave a master connection behind that holds it open.
    with TemporaryFile() as output:
        process = subprocess.Popen(
            ["git", *options, verb, "--quiet", *arguments],
            cwd=git.folder,
            env=environment | {"GIT_DIR": str(git.store)},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=not attended,  # then ssh finds no terminal to ask on
        )
        try:
            failed = process.wait(SECONDS)
        except subprocess.TimeoutExpired:
            raise OpenBrainError(
                f"The remote did not answer within {SECONDS:.0f} seconds.", "Try again later."
            ) from None
        finally:
            _end(process, group=not attended)
        output.seek(0)
        lines = output.read().decode(errors="replace").splitlines()
    if failed:
        said = redact(shorten(" ".join(line for line in lines if not _CHATTER.match(line)), 400))
        raise OpenBrainError(
            f"git {verb} failed: {said}",
            "Install git-remote-gcrypt."
            if "remote-gcrypt' is not" in said
            else "Check the address and your keys with git itself. Nothing is lost.",
        )


def _end(process: subprocess.Popen[bytes], *, group: bool) -> None:
    if process.poll() is None:
        if group and sys.platform != "win32":
            os.killpg(process.pid, signal.SIGTERM)
        else:
            process.terminate()
        process.wait()
