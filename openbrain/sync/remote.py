"""The git remote. Unlike all other calls of git, fetch and push use the owner's own settings."""

import os
import re
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from openbrain.errors import OpenBrainError, UsageError
from openbrain.text.clean import shorten
from openbrain.text.redact import redact
from openbrain.wiki.git import BRANCH, Git

NAME = "sync"
SECONDS = 300.0

_ENCRYPTED = "gcrypt::"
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


def url_of(git: Git) -> str:
    if not git.store.is_dir():
        return ""
    return git.text("config", "--default=", "--get", f"remote.{NAME}.url").strip()


def set_url(git: Git, url: str) -> None:
    """An empty one turns sync off."""
    if url_of(git):
        git.run("config", "--remove-section", f"remote.{NAME}")
    if url:
        git.run("config", f"remote.{NAME}.url", url)


def checked(typed: str) -> str:
    """The address as it is stored. The nightly job starts in another folder."""
    url = typed.strip().removeprefix(_ENCRYPTED)
    if re.match(r"https?://[^/@]*(:[^/@]*|[^/@]{32})@", url):
        raise UsageError(
            "That address holds a password or token, which would be stored in the clear.",
            "Leave it out, and use an ssh key or a git credential helper.",
        )
    if not url or url.startswith("-") or not url.isprintable():
        raise UsageError(f"{typed!r} is not the address of a git remote.", "Give a URL or a path.")
    if not re.match(r"[^/\\]{2,}:", url):
        url = str(Path(url).expanduser().absolute())
    return _ENCRYPTED + url if typed.strip().startswith(_ENCRYPTED) else url


def fetch(git: Git, *, attended: bool) -> str | None:
    """The remote's head, or None if it is empty."""
    fetched = f"refs/remotes/{NAME}/"
    _call(
        git, "fetch", "--prune", "--no-tags", NAME, f"+refs/heads/*:{fetched}*", attended=attended
    )
    rows = git.text("for-each-ref", "--format=%(refname:lstrip=3) %(objectname)", fetched)
    branches = dict(row.split() for row in rows.splitlines())
    if branches and "main" not in branches:
        raise not_a_wiki()
    return branches.get("main")


def push(git: Git, commit: str, over: str | None, *, attended: bool, purged: bool) -> None:
    """Fails unless the remote's head is still `over`, whose history must go if we have `purged`."""
    if purged and url_of(git).startswith(_ENCRYPTED):
        _replace_encrypted(git, commit, over, attended=attended)
    else:
        lease = f"--force-with-lease={BRANCH}:{over or ''}"
        _call(git, "push", lease, NAME, f"{commit}:{BRANCH}", attended=attended)
        if not over:
            _make_default(git)


def _make_default(git: Git) -> None:
    """A host makes the first branch the default. In a bare folder, a clone would seem empty."""
    folder = Path(url_of(git).removeprefix("file://"))
    if folder.is_absolute() and (folder / "HEAD").is_file():
        unlogged = ("-c", "core.logAllRefUpdates=false")  # a reflog would outlast a purge
        git.run(*unlogged, f"--git-dir={folder}", "symbolic-ref", "HEAD", BRANCH)


def _replace_encrypted(git: Git, commit: str, over: str | None, *, attended: bool) -> None:
    """gcrypt never drops an object, so a new encrypted repository is put in the old one's place."""
    url, _, branch = url_of(git).removeprefix(_ENCRYPTED).partition("#")
    if fetch(git, attended=attended) != over:
        raise OpenBrainError("The remote changed during the sync.", "Try again.")
    with TemporaryDirectory() as folder:
        fresh, carrier = Git(Path(folder)), "refs/openbrain/encrypted"
        fresh.create()
        diverted = (f"remote.{NAME}.pushurl={_ENCRYPTED}{fresh.store}", f"remote.{NAME}.gcrypt-id=")
        _call(git, "push", NAME, f"+{commit}:{BRANCH}", attended=attended, settings=diverted)
        git.run("fetch", "--quiet", str(fresh.store), f"+master:{carrier}")
    _call(git, "push", url, f"+{carrier}:refs/heads/{branch or 'master'}", attended=attended)


def not_a_wiki() -> OpenBrainError:
    return OpenBrainError(
        "The remote holds something other than an OpenBrain wiki.", "Use an empty repository."
    )


def _call(
    git: Git, verb: str, *arguments: str, attended: bool, settings: Sequence[str] = ()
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
