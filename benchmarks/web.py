"""How long each page takes on a brain of 5,000 generated mails, against an empty brain.

    python -m benchmarks.web [FOLDER]

The mails go through a real run with the built-in reader. A FOLDER keeps both brains for next time.
Times are the median CPU time of a request over loopback: client, server and git together.
Each of five rounds starts a new server in a new process. The first view is its first request for
that page, after the start-up in which it parses the wiki.
"""

import os
import resource
import socket
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import httpx
import uvicorn

from benchmarks import mailbox
from openbrain import Brain
from openbrain.actions.create import create
from openbrain.config.home import Home
from openbrain.config.settings import Owner, Search, Settings, Source
from openbrain.web.app import create_app, warm_up
from openbrain.web.guard import LOOPBACK, token_of

MAILS, ROUNDS, TRIES = 5000, 5, 3
PAGES = (
    "/",
    "/loops",
    "/questions",
    "/projects",
    "/people",
    "/wiki",
    "/wiki/profile.md",
    "/wiki/commitments.md",
    "/history/commitments.md",
    "/graph",
    "/runs",
    "/search?q=budget",
)


def brain(folder: Path, mails: int) -> Home:
    home = Home(folder / "home")
    if not home.path.exists():
        mailbox.write(folder / "mail", mails, sentences=2)
        source = Source(name="mail", kind="mail", options={"path": str(folder / "mail")})
        owner = Owner(name="Maya Lind", emails=("maya@fernway.example",))
        create(home, Settings(owner=owner, sources=(source,), search=Search(encoder="none")))
        assert Brain(home.path).run().ok
    return home


@contextmanager
def served(home: Home) -> Iterator[httpx.Client]:
    listener = socket.create_server((LOOPBACK, 0))
    port = listener.getsockname()[1]
    server = uvicorn.Server(uvicorn.Config(create_app(home, port), log_level="warning"))
    thread = threading.Thread(target=server.run, args=[[listener]])
    warm_up(home)
    thread.start()
    try:
        with httpx.Client(base_url=f"http://{LOOPBACK}:{port}", timeout=120) as client:
            client.headers["Authorization"] = f"Bearer {token_of(home)}"
            yield client
    finally:
        server.should_exit = True
        thread.join()


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def milliseconds(client: httpx.Client, page: str) -> float:
    start = cpu_seconds()
    client.get(page).raise_for_status()
    return 1000 * (cpu_seconds() - start)


def measure(home: Home) -> dict[str, tuple[float, ...]]:
    """Each page while the brain stays as it is, when a file was just saved, and the first time."""
    found = {}
    with served(home) as client:
        for page in PAGES:
            first, changed = milliseconds(client, page), []
            unchanged = [milliseconds(client, page) for _ in range(TRIES)]
            for _ in range(TRIES):
                (home.wiki / "profile.md").touch()
                changed.append(milliseconds(client, page))
            found[page] = (median(unchanged), median(changed), first)
    return found


def one_round(empty: Home, full: Home) -> list[dict[str, tuple[float, ...]]]:
    measure(empty)  # so that neither pays for imports and templates
    return [measure(empty), measure(full)]


def main(folder: Path) -> None:
    os.environ["OPENBRAIN_NOW"] = mailbox.NOW.isoformat()
    homes = brain(folder / "empty", 0), brain(folder / "full", MAILS)
    pages, loops = list(homes[1].wiki.rglob("*.md")), Brain(homes[1].path).commitments(all=True)
    print(f"{MAILS:,} mails, {len(pages)} pages, {len(loops)} commitments. Empty -> full, in ms.")
    print(f"{'':24}{'unchanged':>24}{'after a change':>24}{'first view':>24}")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        rounds = [pool.submit(one_round, *homes).result() for _ in range(ROUNDS)]
    for page in PAGES:
        empty, full = (
            map(median, zip(*(each[page] for each in side), strict=True))
            for side in zip(*rounds, strict=True)
        )
        pairs = zip(empty, full, strict=True)
        print(f"{page:24}" + "".join(f"{a:8.1f} ->{b:6.1f} {b / a:5.1f}x" for a, b in pairs))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
