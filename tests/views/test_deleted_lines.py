"""A generated line that the owner deletes stays away from that page, and from no other."""

import pytest

from tests.views.test_projects import two

__all__ = ["two"]

TOM, PRIYA, FIRM = "people/tom-okafor.md", "people/priya-raman.md", "firms/fernway.md"


def delete(maya, path, words):
    line = next(line for line in maya.page(path).splitlines() if words in line)
    maya.edit(f"{line}\n", "", path)
    maya.at("2026-03-04")
    maya.run()


def test_the_same_line_stays_on_a_colleagues_page(two):
    delete(two, TOM, "Works at: [Fernway]")
    assert "Works at" not in two.page(TOM)
    assert "Works at: [Fernway]" in two.page(PRIYA)


@pytest.mark.parametrize("words", ["Works on: [Atlas]", "- [Priya Raman]", "rollback plan ·"])
def test_a_line_stays_off_a_firms_page(two, words):
    delete(two, FIRM, words)
    assert words not in two.page(FIRM)
    assert "Works on: [Atlas]" in two.page(TOM)
