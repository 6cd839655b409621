import shutil
import socket
import threading

import httpx
import pytest
import uvicorn

from openbrain.web.app import create_app
from openbrain.web.guard import LOOPBACK, link, token_of
from tests.web.morning import add_projects, fill


class Served:
    """A real server on loopback, which can be stopped and started again on its port."""

    def __init__(self, home):
        self.home, self.port = home, 0
        self.start()

    def start(self):
        listener = socket.create_server((LOOPBACK, self.port))
        self.port = listener.getsockname()[1]
        config = uvicorn.Config(
            create_app(self.home, self.port), log_config=None, ws="none", lifespan="off"
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]])
        self._thread.start()

    def stop(self):
        self._server.should_exit = self._server.force_exit = True
        self._thread.join()


@pytest.fixture
def server(maya):
    served = Served(maya.home)
    yield served
    served.stop()


@pytest.fixture
def address(maya, server):
    """The link to Maya's page."""
    return link(maya.home, server.port)


@pytest.fixture
def visitor(address):
    """A client that has not opened the link."""
    base = address.partition("/?")[0]
    with httpx.Client(base_url=base, follow_redirects=True, timeout=60) as client:
        yield client


@pytest.fixture
def web(maya, visitor):
    """A client with the token, and no script."""
    visitor.headers["Authorization"] = f"Bearer {token_of(maya.home)}"
    return visitor


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Where the first test that needs the morning's brain leaves a copy for the others."""
    return tmp_path_factory.mktemp("morning") / "home"


@pytest.fixture
def morning(maya, built):
    """Maya's brain with loops, a question, projects and a model's summary."""
    if not built.exists():
        fill(maya)
        add_projects(maya)
        own = shutil.ignore_patterns("onboarding.json", "web-token", "locks")
        shutil.copytree(maya.home.path, built, ignore=own)
    shutil.rmtree(maya.wiki)
    shutil.copytree(built, maya.home.path, dirs_exist_ok=True)
    return maya
