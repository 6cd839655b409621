"""A purge reaches the names of pages that were merged or dismissed before it."""

import pytest

from tests.access.test_no_leak import DANA, matter
from tests.forget.traces import traces
from tests.sync.machines import cli
from tests.views.test_projects import ATLAS, listed, two

__all__ = ["two"]


@pytest.mark.parametrize("verb", [(), ("merge", "Wombat", "Atlas"), ("dismiss", "Wombat")])
def test_no_name_of_a_forgotten_persons_project_is_left(two, verb):
    matter(two, DANA, "Wombat", "kumquat")
    two.run()
    if verb:
        cli(two, "project", *verb)
    cli(two, "forget", "--person", "dana@lab.zorblat.example", "--purge", "--yes")
    assert traces(two.home, "wombat", "zorblat", "quillfeather", "kumquat") == []
    assert "launch Atlas in Germany" in two.page(ATLAS) and len(listed(two)["Atlas"]["items"]) == 5
