"""Starting the web page at login, as a LaunchAgent or a systemd user service."""

import os
import plistlib
from pathlib import Path

from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.errors import OpenBrainError
from openbrain.schedule import jobs, launch_agent, systemd
from openbrain.schedule.log import job_log, rotate_job_log

# Standard output holds the link with its token, so it is kept out of every log.
_SERVICE = """\
[Unit]
Description=OpenBrain: the web page

[Service]
ExecStart=/usr/bin/nice -n 0 {command}
{environment}
UMask=0077
StandardOutput=null
StandardError=append:{log}
Restart=on-failure
RestartSec=30

[Install]
WantedBy=default.target
"""


def install(home: Home, port: int) -> Path:
    """Start the page now and at every login. Returns the job's file."""
    scheduler = jobs.usable_scheduler()
    if scheduler is None:
        raise OpenBrainError(
            "There is no launchd or systemd session here.",
            "Add `openbrain web --no-open` to the programs that your desktop starts.",
        )
    arguments = ["web", "--no-open", "--port", str(port)]
    rotate_job_log(home)
    start = _start_agent if scheduler is launch_agent else _start_service
    return start(home, arguments)


def remove(home: Home) -> None:
    """Stop the page that was started at login, and start it no more."""
    if _plist(home).exists():
        launch_agent.stop(_plist(home).stem)
        _plist(home).unlink()
    if _unit(home).exists():
        systemd.stop(_unit(home).name)
        _unit(home).unlink()


def _plist(home: Home) -> Path:
    return launch_agent.files(home)[0].with_suffix(".web.plist")


def _unit(home: Home) -> Path:
    return systemd.files(home)[0].with_suffix(".web.service")


def _start_agent(home: Home, arguments: list[str]) -> Path:
    plist = _plist(home)
    job = launch_agent.untimed_job(home, plist.stem, arguments, job_log(home)) | {
        "KeepAlive": {"SuccessfulExit": False},
        "ThrottleInterval": 30,
        "StandardOutPath": os.devnull,
    }
    write_atomically(plist, plistlib.dumps(job, sort_keys=False))
    launch_agent.start(plist)
    return plist


def _start_service(home: Home, arguments: list[str]) -> Path:
    unit = _unit(home)
    write_atomically(unit, systemd.service(_SERVICE, home, arguments).encode())
    systemd.start(unit.name, remedy="See `systemctl --user status`.")
    return unit
