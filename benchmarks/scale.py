"""Time, memory and disk of the installed command, on generated mail.

    python -m benchmarks.scale [growth] [first_read] [mbox] [disk]

Times are CPU time of the command and its children, the least of several tries where they are short.
`first_read` needs the encoder in the cache; the others run with keyword search.
"""

import base64
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from benchmarks import mailbox
from benchmarks.timing import openbrain, python, start_up
from openbrain.actions.create import create
from openbrain.config.home import Home
from openbrain.config.settings import Limits, Owner, Search, Settings, Source
from openbrain.workspace import open_workspace

BARE_READ = """
import email, email.policy, pathlib, sys
from openbrain.search.encoders import local_encoder
from openbrain.search.models import MODELS
from openbrain.search.document import Document
passages = []
for file in pathlib.Path(sys.argv[1]).rglob("*.eml"):
    mail = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
    document = Document(ref="", title=mail["Subject"], text=mail.get_body().get_content())
    passages += document.passages()
local_encoder(MODELS["english"]).passages(passages)
"""


@contextmanager
def brain(encoder: str = "none") -> Iterator[Path]:
    """The mail folder of a new brain, which the command then uses."""
    with tempfile.TemporaryDirectory() as scratch:
        home, mail = Home(Path(scratch, "home")), Path(scratch, "mail")
        mail.mkdir()
        os.environ.update(OPENBRAIN_HOME=str(home.path), OPENBRAIN_NOW=mailbox.NOW.isoformat())
        settings = Settings(
            owner=Owner(name="Maya Lind", emails=("maya@fernway.example",)),
            sources=(Source(name="mail", kind="mail", options={"path": str(mail)}),),
            search=Search(encoder=encoder),
            limits=Limits(run_minutes=600),
        )
        create(home, settings)
        yield mail


def growth() -> None:
    for number in (500, 5000, 15_000):
        with brain() as mail:
            mailbox.write(mail, number)
            first = openbrain("run")
            print(f"{number:,} mails: first run {first.seconds:.1f} s, {first.megabytes:.0f} MB")
            if number == 5000:
                start_up()
            nights = []
            for seed in (2, 3, 4):
                mailbox.write(mail, 10, seed=seed, forward=True)
                os.environ["OPENBRAIN_NOW"] = mailbox.NOW.replace(day=9 + seed).isoformat()
                nights.append(openbrain("run").seconds)
            print(f"  a night with ten new mails: {min(nights):.2f} s")


def first_read() -> None:
    for number in (1000, 5000):
        with brain("english") as mail:
            mailbox.write(mail, number)
            bare, ours = python("-c", BARE_READ, mail).seconds, openbrain("run").seconds
        ratio = f"{ours / bare:.2f} x bare parsing and encoding"
        print(f"first read of {number:,} mails: {ours:.1f} s, {ratio}")


def mbox() -> None:
    attachment = base64.encodebytes(random.Random(1).randbytes(750_000)).decode()
    with brain() as mail:
        with (mail / "all.mbox").open("w") as file:
            for _, text in islice(mailbox.mails(8), 2000):
                headers, _, body = text.partition("\n\n")
                file.write(
                    f"From x Mon Mar  2 09:00:00 2026\n{headers}\n"
                    f"Content-Type: multipart/mixed; boundary=b\n\n--b\n\n{body}--b\n"
                    "Content-Type: image/png\nContent-Transfer-Encoding: base64\n\n"
                    f"{attachment}--b--\n\n"
                )
        size, cost = (mail / "all.mbox").stat().st_size, openbrain("run")
    print(f"an mbox of {size / 1e9:.1f} GB: {cost.seconds:.0f} s, {cost.megabytes:.0f} MB")


def disk() -> None:
    with brain() as mail:
        mailbox.write(mail, 20_000, sentences=2)
        openbrain("run")
        with open_workspace() as workspace:
            text = sum(len(s.item.title + s.item.text) for s in workspace.archive.items.all())
        home = Home()
        sizes = (
            f"{p.name} {_bytes(p) / 1e6:.1f} MB"
            for p in (home.archive, home.wiki, home.index, home.backups)
        )
        print(f"20,000 short mails: text {text / 1e6:.1f} MB;", ", ".join(sizes))


def _bytes(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


if __name__ == "__main__":
    figures = {figure.__name__: figure for figure in (growth, first_read, mbox, disk)}
    for name in sys.argv[1:] or figures:
        figures[name]()
