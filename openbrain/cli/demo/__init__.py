"""An invented mailbox and notes, replayed night by night through the real pipeline."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time, timedelta
from pathlib import Path

from openbrain import nightly
from openbrain.access import audience
from openbrain.actions.create import create
from openbrain.actions.projects import project
from openbrain.config.home import Home
from openbrain.config.settings import Owner, Search, Settings, Source
from openbrain.run.report import RunReport
from openbrain.workspace import open_workspace

SAMPLE = Path(__file__).with_name("sample")
OWNER = Owner(name="Maya Lind", emails=("maya@fernway.example",), timezone="Europe/Berlin")


def replay(folder: Path) -> Iterator[tuple[datetime, RunReport]]:
    """Build a brain in `folder / "home"`. Each folder of the sample is one day's arrivals."""
    home, kinds = Home(folder / "home"), ("mail", "notes")
    sources = tuple(Source(name=k, kind=k, options={"path": str(folder / k)}) for k in kinds)
    for kind in kinds:
        (folder / kind).mkdir(parents=True)
    for day in sorted(SAMPLE.iterdir()):
        written = datetime.combine(date.fromisoformat(day.name), time(12), OWNER.zone)
        for file in filter(Path.is_file, day.rglob("*")):
            _deliver(file, folder / file.relative_to(day), written)
        night = written + timedelta(hours=14)
        with _clock_at(night):
            if not home.settings.exists():
                create(home, Settings(owner=OWNER, sources=sources, search=Search(encoder="none")))
            with open_workspace(home.path) as workspace:
                report = nightly.run(workspace)
        yield night, report


def project_page(folder: Path, name: str, moment: datetime) -> str:
    with _clock_at(moment), open_workspace(folder / "home") as workspace:
        return project(workspace, name, audience.OWNER).text


def _deliver(file: Path, target: Path, written: datetime) -> None:
    target.parent.mkdir(exist_ok=True)
    target.write_bytes(file.read_bytes())
    os.utime(target, (written.timestamp(), written.timestamp()))


@contextmanager
def _clock_at(moment: datetime) -> Iterator[None]:
    before = os.environ.get("OPENBRAIN_NOW", "")
    os.environ["OPENBRAIN_NOW"] = moment.isoformat()
    try:
        yield
    finally:
        os.environ["OPENBRAIN_NOW"] = before
