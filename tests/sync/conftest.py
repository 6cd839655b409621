import pytest

from tests.rig import PRIYA, TOM
from tests.sync.machines import NOTE, bare, cli, second_machine


@pytest.fixture
def host(tmp_path):
    return bare(tmp_path / "host.git")


@pytest.fixture
def laptop(request, maya, host, tmp_path):
    """A second machine with no sources, which has joined. Its parameter holds flags of `sync`."""
    maya.mail(PRIYA, "Could you send me the zanzibar dossier by Friday?", subject="Dossier")
    maya.mail(TOM, "Could you send me the travel budget by Friday?", subject="Budget")
    maya.write(NOTE, "One.\nTwo.\nThree.\n")
    maya.run()
    cli(maya, "sync", host, *getattr(request, "param", ()))
    rig = second_machine(maya, tmp_path / "laptop")
    cli(rig, "sync", host)
    return rig
