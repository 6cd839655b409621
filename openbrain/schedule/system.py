"""What every job needs from this machine: a name, a command, an environment and a clock."""

import os
import shutil
import subprocess
import sys
import sysconfig
from datetime import timedelta
from pathlib import Path

from openbrain.config.home import Home
from openbrain.config.settings import Settings
from openbrain.errors import OpenBrainError
from openbrain.text.clean import one_line
from openbrain.text.digest import digest

IF_DUE = ["run", "--if-due"]
REINSTALL = "Run `openbrain schedule set`."
TIMEOUT_SECONDS = 120

_INHERITED = ("HF_HOME", "XDG_CACHE_HOME", "PYTHON_KEYRING_BACKEND")


def is_mac() -> bool:
    return shutil.which("launchctl") is not None


def job_id(home: Home) -> str:
    """A name that is the same however the home is spelt, and differs from other homes'."""
    return digest(str(home.path.resolve()), length=8)


def openbrain_command() -> list[str]:
    """How to start this installation, also after an upgrade.

    A package manager may keep each version in a folder of its own, but its link on PATH stays.
    """
    link = shutil.which("openbrain")
    script = Path(sysconfig.get_path("scripts"), "openbrain")
    if link and Path(link).resolve() == script.resolve():
        return [str(Path(link).absolute())]
    # A Mac's Login Items would name a job that starts Python "python".
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "openbrain"]


def environment(home: Home) -> dict[str, str]:
    """What a job needs to find the home, git and the caches. A job's file never holds a key."""
    folders = [folder for folder in os.get_exec_path() if Path(folder).is_absolute()]
    variables = {
        "OPENBRAIN_HOME": str(home.path),
        "PATH": os.pathsep.join(dict.fromkeys([*folders, "/usr/bin", "/bin"])),
        **{name: os.environ[name] for name in _INHERITED if name in os.environ},
    }
    for name, value in variables.items():
        if any(character < " " or "\ud800" <= character <= "\udfff" for character in value):
            raise OpenBrainError(
                f"A job's file cannot hold the control character in {name}: {value!r}.",
                "Rename that folder, or use `openbrain daemon`.",
            )
    return variables


def mac_clock_shift(settings: Settings) -> timedelta:
    """How far this Mac's clock is ahead of the owner's. Another Mac is taken to agree with it."""
    if not is_mac():
        return timedelta()
    now = settings.now()
    return now.astimezone().replace(tzinfo=None) - now.replace(tzinfo=None)


def attempt(*command: str) -> subprocess.CompletedProcess[str]:
    """Run a program. One that is absent or hangs has failed like any other."""
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return subprocess.CompletedProcess(command, 1, "", str(error))


def git_version() -> str:
    """What `git --version` prints. A Mac without developer tools has a `git` that only fails."""
    if (done := attempt("git", "--version")).returncode:
        raise no_git()
    return done.stdout.strip()


def no_git() -> OpenBrainError:
    remedy = "Run `xcode-select --install`." if is_mac() else "Install git."
    return OpenBrainError("The wiki is a git repository, and there is no working git.", remedy)


def succeeds(*command: str) -> bool:
    return attempt(*command).returncode == 0


def require(*command: str, remedy: str) -> str:
    """The output of a program that must succeed."""
    done = attempt(*command)
    if done.returncode:
        reason = one_line(done.stderr or done.stdout).rstrip(".") or f"status {done.returncode}"
        raise OpenBrainError(f"`{' '.join(command)}` failed: {reason}.", remedy)
    return done.stdout
