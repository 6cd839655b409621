"""The connector in docs/connectors.md, installed as its author would and held to the contract."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from openbrain import sources
from openbrain.sources.registry import kinds
from tests.connectors.contract import Contract, Rig, connect, sync

PAGE = Path(__file__).parents[2] / "docs" / "connectors.md"
FILES = dict(re.findall(r"^`([\w.]+)`:\n\n```\w+\n(.*?)^```", PAGE.read_text("utf-8"), re.M | re.S))


@pytest.fixture(scope="module", autouse=True)
def installed(tmp_path_factory):
    project, site = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("site")
    for name, text in FILES.items():
        (project / name).write_text(text, "utf-8")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-cache-dir", *offline]
    subprocess.run([*pip, "--target", site, project], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        yield


@pytest.fixture
def journal(tmp_path):
    path = tmp_path / "journal.txt"
    path.write_text("2026-03-01 One\n2026-03-02 Two\n\n2026-03-03 Three\n")
    return path


class TestContract(Contract):
    @pytest.fixture
    def rig(self, journal):
        return Rig(
            connect=lambda: connect("journal", {"path": journal}),
            add=lambda text: journal.write_text(f"{journal.read_text()}2026-03-04 {text}\n"),
            lose=journal.unlink,
        )


def test_it_is_a_kind_of_source_in_under_eighty_lines():
    assert "journal" in kinds()
    assert sum(text.count("\n") for text in FILES.values()) < 80


def test_the_page_lists_exactly_the_stable_names():
    section = (
        PAGE.read_text("utf-8").partition("## What to import")[2].partition("These modules")[0]
    )
    assert set(re.findall(r"`(\w+)`", section)) == set(sources.__all__)


def test_a_broken_package_hides_no_other_kind(maya, tmp_path, monkeypatch):
    (metadata := tmp_path / "broken-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[openbrain.connectors]\nbroken = json:Absent\n")
    monkeypatch.syspath_prepend(tmp_path)
    result = maya.cli("source", "kinds")
    assert (result.code, "journal" in result.out) == (0, True)
    assert "The broken connector cannot be loaded" in result.err


def test_a_bad_line_fails_alone(journal):
    journal.write_text("Someday soon\n2026-03-01 One\n")
    skip, item = sync(connect("journal", {"path": journal}), {})
    assert (skip.where, item.text) == ("line 1", "One")
