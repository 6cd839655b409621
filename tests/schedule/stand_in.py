"""One program that plays launchctl, pmset, systemctl and others, by the name it is called with.

It records each call, and keeps what the real one would remember in files beside itself.
"""

import json
import sys
from pathlib import Path

FOLDER = Path(sys.argv[0]).parent
DAYS = {"MTWRFSU": "every day", "MTWRF": "weekdays only", "SU": "weekends only", "U": "Sunday"}


def launchctl(verb, target, plist=None):
    if verb == "bootstrap":
        return bootstrap(Path(plist))
    loaded = FOLDER / f"loaded-{target.rpartition('/')[2]}"
    if verb != "enable" and not loaded.exists():
        return "Could not find service"
    if verb == "print":
        print(loaded.read_text())
    if verb == "bootout":
        loaded.unlink()
    return 0


def bootstrap(plist):
    import plistlib
    import subprocess

    job = plistlib.loads(plist.read_bytes())
    loaded = FOLDER / f"loaded-{job['Label']}"
    if loaded.exists():
        return "Bootstrap failed: 5: Input/output error"
    status = "(never exited)"
    if job["Label"].endswith(".probe") and not (FOLDER / "hang").exists():
        with Path(job["StandardOutPath"]).open("ab") as output:
            command, variables = job["ProgramArguments"], job["EnvironmentVariables"]
            status = subprocess.call(command, env=variables, cwd="/", stdout=output, stderr=output)
    loaded.write_text(f"\tlast exit code = {status}")
    return 0


def pmset(verb, *words):
    repeating = FOLDER / "repeating"
    if verb == "-g":
        if repeating.exists() and repeating.read_text():
            print(f"Repeating power events:\n{repeating.read_text()}", end="")
        print("Scheduled power events:\n [0]  wake at 03/09/2026 07:00:00 by 'com.apple.alarm'")
        return 0
    lines = []
    for kind, days, time in zip(words[::3], words[1::3], words[2::3], strict=False):
        hour = int(time[:2])
        clock = f"{hour - 12 if hour > 12 else hour}:{time[3:5]}{'PM' if hour >= 12 else 'AM'}"
        lines.append(f"  {kind.replace('orp', 'p')} at {clock} {DAYS.get(days, 'Some days')}\n")
    repeating.write_text("".join(lines))
    return 0


def sudo(*words):
    return pmset(*words[words.index("pmset") + 1 :])


def systemctl(_user, verb, *words):
    loaded = FOLDER / f"loaded-{words[-1] if words else ''}"
    if verb == "restart":
        loaded.touch()
    if verb == "disable":
        loaded.unlink(missing_ok=True)
    return 3 if verb.startswith("is-") and not loaded.exists() else 0


def loginctl(*_words):
    print("Linger=no" if (FOLDER / "no-linger").exists() else "Linger=yes")


if __name__ == "__main__":
    name = Path(sys.argv[0]).name
    with (FOLDER / "calls").open("a") as calls:
        print(json.dumps([name, *sys.argv[1:]]), file=calls)
    if (FOLDER / f"refuse-{name}").exists():
        sys.exit(f"{name}: refused")
    sys.exit(globals().get(name, lambda *_words: 0)(*sys.argv[1:]))
