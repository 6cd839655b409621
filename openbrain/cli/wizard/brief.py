"""The wizard's steps for the brief, `INSTRUCTIONS.md`."""

import os
import shlex
import subprocess

from openbrain.actions.brief import proposed_brief, save_brief
from openbrain.cli.wizard.asking import Interview
from openbrain.schedule import system
from openbrain.workspace import open_workspace

_VERDICTS = {"keep": "Use it", "edit": "Change it in my editor", "skip": "Write my own later"}


def propose_brief(interview: Interview) -> None:
    """Offer a brief that is drawn from what was read, unless the owner has written one."""
    with open_workspace(interview.home.path) as workspace:
        proposal = proposed_brief(workspace)
    if not proposal:
        return
    interview.say(f"Your brief steers all reading. This one is from what was read:\n\n{proposal}")
    verdict = interview.choose("Is that about right?", _VERDICTS)
    if verdict != "skip":
        save_brief(interview.home, proposal)
    if verdict == "edit":
        edit_brief(interview)


def edit_brief(interview: Interview) -> None:
    brief = interview.home.brief
    fallback = "notepad" if os.name == "nt" else "nano" if system.is_mac() else "vi"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or fallback
    try:
        subprocess.run([*shlex.split(editor, posix=os.name != "nt"), brief], check=True)
    except (OSError, ValueError, subprocess.CalledProcessError):
        interview.say(f"The editor ({editor}) failed. Edit {brief} whenever you like.")
